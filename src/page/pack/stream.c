#include "page/pack/stream.h"

enum {
    GROUP_BITS = 7,
    MORE_FOLLOWS = 1 << GROUP_BITS,
};

typedef union {
    double real;
    uint64_t bits;
} RealBits;

void pack_number(Packer *packer, uint64_t number)
{
    for (; number >= MORE_FOLLOWS; number >>= GROUP_BITS)
        fputc((int)(number % MORE_FOLLOWS | MORE_FOLLOWS), packer->stream);
    fputc((int)number, packer->stream);
}

uint64_t unpack_number(Unpacker *unpacker)
{
    uint64_t number = 0;
    for (uint32_t shift = 0;; shift += GROUP_BITS) {
        const uint8_t byte = *unpacker->next++;
        number |= (uint64_t)(byte % MORE_FOLLOWS) << shift;
        if (byte < MORE_FOLLOWS)
            return number;
    }
}

// The sign is the lowest bit.
void pack_signed(Packer *packer, int64_t number)
{
    pack_number(packer, number < 0 ? ~((uint64_t)number << 1) : (uint64_t)number << 1);
}

int64_t unpack_signed(Unpacker *unpacker)
{
    const uint64_t number = unpack_number(unpacker);
    return (int64_t)(number & 1 ? ~(number >> 1) : number >> 1);
}

void pack_real(Packer *packer, double number)
{
    pack_number(packer, (RealBits){.real = number}.bits);
}

double unpack_real(Unpacker *unpacker)
{
    return (RealBits){.bits = unpack_number(unpacker)}.real;
}

void pack_cell(Packer *packer, Vec3 at)
{
    for (int axis = 0; axis < AXES; axis++)
        pack_signed(packer, at.on[axis] - packer->cell.on[axis]);
    packer->cell = at;
}

Vec3 unpack_cell(Unpacker *unpacker)
{
    for (int axis = 0; axis < AXES; axis++)
        unpacker->cell.on[axis] += (int32_t)unpack_signed(unpacker);
    return unpacker->cell;
}

void pack_box(Packer *packer, Box box)
{
    pack_cell(packer, box.low);
    pack_cell(packer, box.high);
}

Box unpack_box(Unpacker *unpacker)
{
    const Vec3 low = unpack_cell(unpacker);
    return (Box){low, unpack_cell(unpacker)};
}

void pack_text(Packer *packer, const char *text)
{
    fwrite(text, 1, strlen(text) + 1, packer->stream);
}

const char *unpack_text(Unpacker *unpacker)
{
    const char *text = (const char *)unpacker->next;
    unpacker->next += strlen(text) + 1;
    return text;
}
