// Each work-item reads all the others from global memory.

kernel void hamming(uint n, uint m, global const uint *codes, global const uint *others,
                    global uint *fewest) {
    const uint i = get_global_id(0);
    if (i >= n)
        return;
    uint best = 32;
    for (uint j = 0; j < m; j++)
        best = min(best, popcount(codes[i] ^ others[j]));
    fewest[i] = best;
}
