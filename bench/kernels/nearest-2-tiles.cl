// A group shares tiles of the others.

kernel __attribute__((reqd_work_group_size(256, 1, 1))) void nearest(uint n, uint m,
                                                                     global const float2 *points,
                                                                     global const float2 *others,
                                                                     global float *least) {
    local float2 tile[256];
    const uint i = get_global_id(0), item = get_local_id(0);
    const float2 mine = points[min(i, n - 1)];
    float best = 1e30f;
    for (uint first = 0; first < m; first += 256) {
        tile[item] = others[min(first + item, m - 1)];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint j = 0; j < 256; j++)
            best = fmin(best, dot(tile[j] - mine, tile[j] - mine));
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (i < n)
        least[i] = best;
}
