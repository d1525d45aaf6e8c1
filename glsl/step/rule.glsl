// The WireWorld rule on 128 cells at once. A texel holds one bit for each of 128 cells along x.
//
// Wire never moves and the tails are the previous heads, so
//     next = wire & ~heads & ~tails & (the heads around number 1 or 2).
// The count saturates at 3, which fits two bit planes, and it is separable: along x, z, then y.
// A cell may count itself, since a head cannot fire.
//
// The including shader declares the images `wire`, `heads` and `tails`, and defines store_next.
// Loads outside an image give 0, which is the empty border.

// Sizes are uniforms and not constants, so that a driver's cache has the shader for any circuit.
uniform int height;
uniform int rows; // of a column

struct Count {
    uvec4 low, high;
};

const uvec4 NONE = uvec4(0u);

uvec4 majority(uvec4 a, uvec4 b, uvec4 c)
{
    return (a & b) | (c & (a ^ b));
}

Count count_bits(uvec4 a, uvec4 b, uvec4 c)
{
    return Count(a ^ b ^ c, majority(a, b, c));
}

Count add(Count a, Count b, Count c)
{
    Count ones = count_bits(a.low, b.low, c.low);
    uvec4 any_two = a.high | b.high | c.high;
    uvec4 over_three = majority(a.high, b.high, c.high) | (ones.high & any_two);
    return Count(ones.low | over_three, ones.high | any_two);
}

// What the cells at one y add to the count of a cell at the same y, and of one before or after it.
struct Section {
    Count same, adjacent;
    uvec4 heads;
};

// Loads are the cost, so LAYERS layers share theirs.
void sum_row(ivec3 texel, out Section sections[LAYERS])
{
    uvec4 cells[LAYERS + 2];
    Count lines[LAYERS + 2];
    for (int i = 0; i < LAYERS + 2; i++) {
        ivec3 at = texel + ivec3(0, 0, i - 1);
        uvec4 centre = imageLoad(heads, at);
        uint before = imageLoad(heads, at - ivec3(1, 0, 0)).w;
        uint after = imageLoad(heads, at + ivec3(1, 0, 0)).x;
        cells[i] = centre;
        lines[i] = count_bits(centre << 1 | uvec4(before, centre.xyz) >> 31, centre,
                              centre >> 1 | uvec4(centre.yzw, after) << 31);
    }
    for (int i = 0; i < LAYERS; i++) {
        Count square = add(lines[i], lines[i + 1], lines[i + 2]);
        Count plus = add(Count(cells[i], NONE), lines[i + 1], Count(cells[i + 2], NONE));
#if NEIGHBORS == 26
        sections[i] = Section(square, square, cells[i + 1]);
#elif NEIGHBORS == 18
        sections[i] = Section(square, plus, cells[i + 1]);
#else
        sections[i] = Section(plus, Count(cells[i + 1], NONE), cells[i + 1]);
#endif
    }
}

// Steps LAYERS texels along z, and returns the bits at which any of them holds an electron afterwards.
uvec4 step_row(ivec3 first, Section before[LAYERS], Section here[LAYERS], Section after[LAYERS])
{
    uvec4 electrons = NONE;
    for (int i = 0; i < LAYERS; i++) {
        ivec3 texel = first + ivec3(0, 0, i);
        Count count = add(before[i].adjacent, here[i].same, after[i].adjacent);
        uvec4 conductors = imageLoad(wire, texel) & ~(here[i].heads | imageLoad(tails, texel));
        uvec4 next = conductors & (count.low ^ count.high);
        store_next(texel, next);
        electrons |= next | here[i].heads;
    }
    return electrons;
}

// Steps a column of `rows` texels along y by LAYERS along z, and keeps the sums from row to row.
// Rows follow each other in memory, so a CPU's prefetcher sees a few long streams.
// Returns whether the column holds an electron afterwards.
bool step_column(ivec3 column)
{
    ivec3 origin = column * ivec3(1, rows, LAYERS);
    int end = min(origin.y + rows, height);
    Section before[LAYERS], here[LAYERS], after[LAYERS];
    for (int i = 0; i < LAYERS; i++)
        before[i] = here[i] = Section(Count(NONE, NONE), Count(NONE, NONE), NONE);

    // The first two turns only sum. Calls of their own would double the time that a driver compiles for.
    uvec4 electrons = NONE;
    for (int y = origin.y - 2; y < end; y++) {
        sum_row(ivec3(origin.x, y + 1, origin.z), after);
        if (y >= origin.y)
            electrons |= step_row(ivec3(origin.x, y, origin.z), before, here, after);
        before = here;
        here = after;
    }
    return electrons != NONE;
}
