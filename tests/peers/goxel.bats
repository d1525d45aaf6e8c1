#!/usr/bin/env bats
# Against Goxel, an editor with a .vox reader and writer of its own.
load ../support/cli

@test "Goxel reads the same voxels from a tiled file" {
    soup start.npy 3 270 521
    wwsim start.npy -o tiled.vox
    xvfb-run -a goxel tiled.vox --export voxels.txt
    python -c "
import numpy
rows = [line.split() for line in open('voxels.txt') if line[0] != '#']
places = numpy.array([row[2::-1] for row in rows], int)
cells = numpy.zeros((3, 270, 521), 'uint8')
cells[tuple((places - places.min(0)).T)] = [['0000ff', 'ff0000', 'ffff00'].index(row[3]) + 1 for row in rows]
assert (cells == numpy.load('start.npy')).all()"
}

@test "the starter circuit keeps its wire when Goxel saves it again" {
    xvfb-run -a goxel "$PATTERNS/starter.vox" --export again.vox
    succeeds_silently wwsim diff --align again.vox "$PATTERNS/starter.vox"
}
