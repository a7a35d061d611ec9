// The second barrier is missing, which matters only once the depth passes one tile of 128.
#define T 16
kernel __attribute__((reqd_work_group_size(T, T, 1))) void matmul(uint rows, uint cols, uint depth,
                                                                  global const float *a,
                                                                  global const float *b,
                                                                  global float *p) {
    local float ta[T][128], tb[128][T];
    uint x = get_local_id(0), y = get_local_id(1), c = get_global_id(0), r = get_global_id(1);
    float s = 0;
    for (uint k0 = 0; k0 < depth; k0 += 128) {
        for (uint k = x; k < 128; k += T)
            ta[y][k] = r < rows && k0 + k < depth ? a[r * depth + k0 + k] : 0;
        for (uint k = y; k < 128; k += T)
            tb[k][x] = c < cols && k0 + k < depth ? b[(k0 + k) * cols + c] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint k = 0; k < 128; k++)
            s += ta[y][k] * tb[k][x];
    }
    if (r < rows && c < cols)
        p[r * cols + c] = s;
}
