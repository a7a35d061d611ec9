// A group keeps a tile of the taps and its window of x in local memory.

kernel __attribute__((reqd_work_group_size(128, 1, 1))) void
filter(uint n, uint m, global const float *x, global const float *taps, global float *y) {
    local float tile[128], window[256];
    const uint i = get_global_id(0), item = get_local_id(0);
    float sum = 0;
    for (uint first = 0; first < m; first += 128) {
        tile[item] = first + item < m ? taps[first + item] : 0;
        window[item] = x[min(i + first, n + m - 1)];
        window[item + 128] = x[min(i + first + 128, n + m - 1)];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint k = 0; k < 128; k++)
            sum += tile[k] * window[item + k];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (i < n)
        y[i] = sum;
}
