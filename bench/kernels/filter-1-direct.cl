// Both arrays are read from global memory.

kernel void filter(uint n, uint m, global const float *x, global const float *taps,
                   global float *y) {
    const uint i = get_global_id(0);
    float sum = 0;
    for (uint k = 0; k < m && i < n; k++)
        sum += taps[k] * x[i + k];
    if (i < n)
        y[i] = sum;
}
