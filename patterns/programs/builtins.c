// The compiler calls these for what RV32I has no instruction for. Debian has no build of its own
// library for this processor.
#include <stddef.h>
#include <stdint.h>

uint32_t __mulsi3(uint32_t a, uint32_t b);
uint32_t __udivsi3(uint32_t a, uint32_t b);
uint32_t __umodsi3(uint32_t a, uint32_t b);
int32_t __divsi3(int32_t a, int32_t b);
int32_t __modsi3(int32_t a, int32_t b);
void *memset(void *to, int byte, size_t size);
void *memcpy(void *to, const void *from, size_t size);

uint32_t __mulsi3(uint32_t a, uint32_t b)
{
    uint32_t product = 0;
    for (; b; a <<= 1, b >>= 1)
        if (b & 1)
            product += a;
    return product;
}

typedef struct {
    uint32_t quotient, remainder;
} Division;

// Long division, from the quotient's highest bit, so that a small one is quick.
static Division divide(uint32_t a, uint32_t b)
{
    uint32_t bit = 1, quotient = 0;
    for (; b && b <= a >> 1; b <<= 1)
        bit <<= 1;
    for (; bit; b >>= 1, bit >>= 1) {
        if (a >= b) {
            a -= b;
            quotient |= bit;
        }
    }
    return (Division){quotient, a};
}

uint32_t __udivsi3(uint32_t a, uint32_t b)
{
    return divide(a, b).quotient;
}

uint32_t __umodsi3(uint32_t a, uint32_t b)
{
    return divide(a, b).remainder;
}

static uint32_t magnitude(int32_t number)
{
    return number < 0 ? -(uint32_t)number : (uint32_t)number;
}

int32_t __divsi3(int32_t a, int32_t b)
{
    const uint32_t quotient = divide(magnitude(a), magnitude(b)).quotient;
    return (int32_t)((a < 0) != (b < 0) ? -quotient : quotient);
}

int32_t __modsi3(int32_t a, int32_t b)
{
    const uint32_t remainder = divide(magnitude(a), magnitude(b)).remainder;
    return (int32_t)(a < 0 ? -remainder : remainder);
}

void *memset(void *to, int byte, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((uint8_t *)to)[i] = (uint8_t)byte;
    return to;
}

void *memcpy(void *to, const void *from, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((uint8_t *)to)[i] = ((const uint8_t *)from)[i];
    return to;
}
