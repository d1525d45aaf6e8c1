#!/bin/sh
# Usage: deb.sh FOLDER OUTPUT_FOLDER
# Makes a Debian package of the files that are installed under FOLDER/debian/wwsim.
set -eu
umask 022
output=$(realpath "$2")
cd "$1"
root=debian/wwsim

strip --remove-section=.comment $root/usr/bin/wwsim $root/usr/lib/libwwsim.so.0
gzip -9n $root/usr/share/man/man1/wwsim.1

# dpkg-shlibdeps works only in a source package.
echo 'Source: wwsim' >debian/control
linked=$(dpkg-shlibdeps -O $root/usr/bin/wwsim $root/usr/lib/libwwsim.so.0 2>/dev/null)

# libepoxy opens the GL libraries at run time, so no tool finds them.
mkdir -p $root/DEBIAN
cat >$root/DEBIAN/control <<END
Package: wwsim
Version: $($root/usr/bin/wwsim --version | cut -d' ' -f2)
Architecture: $(dpkg --print-architecture)
Maintainer: ${DEBFULLNAME:-wwsim} <${DEBEMAIL:-root@localhost}>
Installed-Size: $(du -sk $root/usr | cut -f1)
Depends: ${linked#*=}, libglfw3, libegl1, libopengl0, libgles2, libgl1-mesa-dri
Recommends: yosys, iverilog, berkeley-abc, python3-numpy
Section: science
Priority: optional
Description: 3D WireWorld simulator and circuit tester
 Steps WireWorld circuits from MagicaVoxel, Golly and other programs on the
 CPU or a GPU, draws them, and runs regression tests on them. It builds
 circuits from parts and from Verilog, and has a C library and a Python module.
END
echo 'activate-noawait ldconfig' >$root/DEBIAN/triggers
# Python's caches would keep the module's folder from going.
printf '#!/bin/sh\nrm -rf /usr/lib/python3/dist-packages/wwsim/__pycache__\n' >$root/DEBIAN/prerm
chmod +x $root/DEBIAN/prerm
chmod -R go+rX,go-w $root
dpkg-deb --root-owner-group --build $root "$output"
