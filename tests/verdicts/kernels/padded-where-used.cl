// Leaves unwritten only those columns of a tile whose sums are never stored.
kernel void matmul(uint rows, uint cols, uint depth, global const float *a, global const float *b,
                   global float *p) {
    local float left[8][8], right[8][8];
    uint x = get_local_id(0), y = get_local_id(1), j = get_global_id(0), i = get_global_id(1);
    float s = 0;
    for (uint base = 0; base < depth; base += 8) {
        left[y][x] = i < rows && base + x < depth ? a[i * depth + base + x] : 0;
        if (j < cols)
            right[y][x] = base + y < depth ? b[(base + y) * cols + j] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint k = 0; k < 8; k++)
            s += left[y][k] * right[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (i < rows && j < cols)
        p[i * cols + j] = s;
}
