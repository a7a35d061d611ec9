// Groups of 1 x 1 x 64, which is as deep as NVIDIA's GPUs allow.
#include "utils.h"
__attribute__((reqd_work_group_size(1, 1, 64))) kernel void vecdot(uint n, uint key1, uint key2,
                                                                   global uint *sum) {
    uint i = get_global_id(0);
    if (i < n && get_global_id(2) == 0)
        atomic_add(sum, encrypt(i, key1) * encrypt(i, key2));
}
