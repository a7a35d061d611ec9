// It has no edge guard, so its stray writes race as well.
__attribute__((reqd_work_group_size(16, 16, 1))) kernel void escape(uint w, uint h,
                                                                    global float *p) {
    uint i = get_global_id(1) * w + get_global_id(0);
    float cr = -0.75f + 0.01f * (float)get_global_id(0) / (float)w,
          ci = 0.11f + 0.01f * (float)get_global_id(1) / (float)h, r = 0, m = 0;
    int n = 0;
    for (; n < 256 && r * r + m * m < 4; n++) {
        float t = r * r - m * m + cr;
        m = 2 * r * m + ci;
        r = t;
    }
    p[i] = (float)n / 256;
}
