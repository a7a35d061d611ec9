// A group forms one frequency, so the chip is full.
#pragma clbatch launch fourier(n, x, y) over 64 * n group 64

kernel void fourier(uint n, global const float *x, global float2 *y) {
    local float2 parts[64];
    const uint k = get_group_id(0), item = get_local_id(0);
    float2 sum = 0;
    for (uint j = item; j < n; j += 64) {
        const float angle = -2 * M_PI_F / n * (k * j % n);
        sum += x[j] * (float2)(cos(angle), sin(angle));
    }
    parts[item] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint other = 1; other < 64 && item == 0; other++)
        sum += parts[other];
    if (item == 0)
        y[k] = sum;
}
