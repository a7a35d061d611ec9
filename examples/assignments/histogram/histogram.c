// Histogram: count in h[b] how many of the n entries of x are b.
#pragma clbatch size n 1..1000000 timed 32000000
#pragma clbatch size bins 1..256
#pragma clbatch in uint x[n] 0..bins-1
#pragma clbatch out uint h[bins] = 0
#pragma clbatch launch histogram(n, bins, x, h) over n
#pragma clbatch speed 20ms 400us

void reference(uint n, uint bins, const uint *x, uint *h) {
    (void)bins;
    for (uint i = 0; i < n; i++)
        h[x[i]]++;
}
