// Scales the old output by 0 instead of ignoring it. The output starts as garbage, and 0 times NaN
// is NaN.
kernel void matmul(uint rows, uint cols, uint depth, global const float *a, global const float *b,
                   global float *p) {
    uint j = get_global_id(0), i = get_global_id(1);
    if (i >= rows || j >= cols)
        return;
    float s = 0;
    for (uint k = 0; k < depth; k++) {
        float x = a[i * depth + k], y = b[k * cols + j];
        s += x * y;
    }
    p[i * cols + j] = s + 0.0f * p[i * cols + j];
}
