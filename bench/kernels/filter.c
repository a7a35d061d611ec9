// A filter with m taps: y[i] is the sum of taps[k] * x[i + k].
#pragma clbatch size n 1..3000 timed 100000
#pragma clbatch size m 1..300 timed 8000
#pragma clbatch in float x[n + m] -8..8
#pragma clbatch in float taps[m] -8..8
#pragma clbatch out float y[n]
#pragma clbatch launch filter(n, m, x, taps, y) over n

void reference(uint n, uint m, const float *x, const float *taps, float *y) {
#pragma omp parallel for
    for (uint i = 0; i < n; i++) {
        float sum = 0;
        for (uint k = 0; k < m; k++)
            sum += taps[k] * x[i + k];
        y[i] = sum;
    }
}
