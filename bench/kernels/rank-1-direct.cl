// A whole warp reads one word of global memory in each round.

kernel void rank(uint n, global const uint *x, global uint *ranks) {
    const uint i = get_global_id(0);
    if (i >= n)
        return;
    const uint mine = x[i];
    uint below = 0;
    for (uint j = 0; j < n; j++)
        below += x[j] < mine;
    ranks[i] = below;
}
