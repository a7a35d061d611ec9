// It keeps its best so far in global memory.

kernel void hamming(uint n, uint m, global const uint *codes, global const uint *others,
                    global uint *fewest) {
    const uint i = get_global_id(0);
    if (i >= n)
        return;
    fewest[i] = 32;
    for (uint j = 0; j < m; j++)
        fewest[i] = min(fewest[i], popcount(codes[i] ^ others[j]));
}
