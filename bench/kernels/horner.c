// A polynomial with m coefficients at each of n points, mod 2^32.
#pragma clbatch size n 1..2000 timed 8192
#pragma clbatch size m 1..1000 timed 100000
#pragma clbatch in uint x[n] 0..1000000
#pragma clbatch in uint c[m] 0..1000000
#pragma clbatch out uint y[n]
#pragma clbatch launch horner(n, m, x, c, y) over n

void reference(uint n, uint m, const uint *x, const uint *c, uint *y) {
#pragma omp parallel for
    for (uint i = 0; i < n; i++) {
        uint sum = 0;
        for (uint k = 0; k < m; k++)
            sum = sum * x[i] + c[k];
        y[i] = sum;
    }
}
