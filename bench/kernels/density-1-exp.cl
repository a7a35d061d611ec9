// A loop of exp, in few groups.

kernel void density(uint n, uint m, global const float *places, global const float *samples,
                    global float *sums) {
    const uint i = get_global_id(0);
    if (i >= n)
        return;
    float sum = 0;
    for (uint j = 0; j < m; j++) {
        const float gap = places[i] - samples[j];
        sum += exp(-gap * gap);
    }
    sums[i] = sum;
}
