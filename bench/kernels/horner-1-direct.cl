// Each work-item reads the coefficients from global memory, and a unit has only one group.

kernel void horner(uint n, uint m, global const uint *x, global const uint *c, global uint *y) {
    const uint i = get_global_id(0);
    if (i >= n)
        return;
    uint sum = 0;
    for (uint k = 0; k < m; k++)
        sum = sum * x[i] + c[k];
    y[i] = sum;
}
