#!/bin/sh
# Usage: pkg-config.sh VERSION LIBRARY_FOLDER HEADER_FOLDER
# Prints wwsim.pc. Its paths start from its own folder, so an installation can be moved.
set -eu
cat <<END
libdir=\${pcfiledir}/..
includedir=\${libdir}/$(realpath -m --relative-to="$2" "$3")

Name: wwsim
Description: 3D WireWorld simulator
Version: $1
Cflags: -I\${includedir}
Libs: -L\${libdir} -lwwsim
END
