"""Builds .vox files chunk by chunk, as other programs write them."""

import struct

CONDUCTOR, HEAD, TAIL, SCENERY = 1, 2, 3, 4


def ints(*values):
    return struct.pack(f"<{len(values)}i", *values)


def chunk(name, content, children=b""):
    return name.encode() + ints(len(content), len(children)) + content + children


def dictionary(**entries):
    texts = [str(text).encode() for entry in entries.items() for text in entry]
    return ints(len(entries)) + b"".join(ints(len(text)) + text for text in texts)


def model(size, *voxels):
    return (chunk("SIZE", ints(*size))
            + chunk("XYZI", ints(len(voxels)) + b"".join(map(bytes, voxels))))


def transform(node, child, layer=-1, key=None, **attributes):
    return chunk("nTRN", ints(node) + dictionary(**attributes) + ints(child, -1, layer, 1)
                 + dictionary(**(key or {})))


def group(node, *children):
    return chunk("nGRP", ints(node) + dictionary() + ints(len(children), *children))


def shape(node, number):
    return chunk("nSHP", ints(node) + dictionary() + ints(1, number) + dictionary())


def palette(*colors):
    colors = colors or ("ffff00", "0000ff", "ff0000", "336633")
    return chunk("RGBA", bytes.fromhex("".join(color + "ff" for color in colors)).ljust(1024, b"x"))


def scene(*objects):
    """Each object is a model's number, and the other arguments of its transform."""
    nodes = range(2, 2 + 2 * len(objects), 2)
    return transform(0, 1) + group(1, *nodes) + b"".join(
        transform(node, node + 1, **arguments) + shape(node + 1, number)
        for node, (number, arguments) in zip(nodes, objects))


def save(path, *chunks, version=150):
    with open(path, "wb") as file:
        file.write(b"VOX " + ints(version) + chunk("MAIN", b"", b"".join(chunks)))
