// Multiplies full 32-bit values with a built-in that is defined only for operands of 24 bits.
#include "utils.h"
kernel void vecdot(uint n, uint key1, uint key2, global uint *sum) {
    uint i = get_global_id(0);
    if (i < n)
        atomic_add(sum, mul24(encrypt(i, key1), encrypt(i, key2)));
}
