// A group shares tiles of the coefficients.

kernel void horner(uint n, uint m, global const uint *x, global const uint *c, global uint *y) {
    local uint tile[64];
    const uint i = get_global_id(0), item = get_local_id(0), mine = x[min(i, n - 1)];
    uint sum = 0;
    for (uint first = 0; first < m; first += 64) {
        const uint count = min(64u, m - first);
        tile[item] = item < count ? c[first + item] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint k = 0; k < count; k++)
            sum = sum * mine + tile[k];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (i < n)
        y[i] = sum;
}
