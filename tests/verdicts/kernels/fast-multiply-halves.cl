// Forms each product from 16-bit halves, so every factor of mul24 and mad24 is in range. The addend
// may have 32 bits.
#include "utils.h"
kernel void vecdot(uint n, uint key1, uint key2, global uint *sum) {
    uint i = get_global_id(0);
    if (i >= n)
        return;
    uint x = encrypt(i, key1), y = encrypt(i, key2);
    uint cross = mad24(x >> 16, y & 0xffffu, mul24(x & 0xffffu, y >> 16));
    atomic_add(sum, mad24(x & 0xffffu, y & 0xffffu, cross << 16));
}
