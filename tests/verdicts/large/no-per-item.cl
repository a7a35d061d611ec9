// Each work-item forms 4 x 4 results, and the per-item line is missing.
__attribute__((reqd_work_group_size(16, 16, 1))) kernel void
mm(global const float *a, global const float *b, global float *c, uint w, uint h, uint k) {
    local float ta[64][17], tb[16][64];
    uint lx = get_local_id(0), ly = get_local_id(1);
    uint x0 = get_group_id(0) * 64, y0 = get_group_id(1) * 64;
    float s[4][4] = {{0}};
    for (uint t = 0; t < k; t += 16) {
        for (int i = 0; i < 4; i++) {
            uint y = y0 + ly + 16 * i, x = x0 + lx + 16 * i;
            ta[ly + 16 * i][lx] = y < h ? a[y * k + t + lx] : 0;
            tb[ly][lx + 16 * i] = x < w ? b[(t + ly) * w + x] : 0;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int z = 0; z < 16; z++)
            for (int i = 0; i < 4; i++)
                for (int j = 0; j < 4; j++)
                    s[i][j] += ta[ly + 16 * i][z] * tb[z][lx + 16 * j];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++) {
            uint y = y0 + ly + 16 * i, x = x0 + lx + 16 * j;
            if (y < h && x < w)
                c[y * w + x] = s[i][j];
        }
}
