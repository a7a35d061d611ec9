// A density at each of n places: the sum of a bell around each of m samples.
#pragma clbatch size n 1..500 timed 4096
#pragma clbatch size m 1..500 timed 20000
#pragma clbatch in float places[n] 0.0..8.0
#pragma clbatch in float samples[m] 0.0..8.0
#pragma clbatch out float sums[n]
#pragma clbatch launch density(n, m, places, samples, sums) over n
#pragma clbatch tolerance 0.001 0.001

#include <math.h>

void reference(uint n, uint m, const float *places, const float *samples, float *sums) {
#pragma omp parallel for
    for (uint i = 0; i < n; i++) {
        double sum = 0;
        for (uint j = 0; j < m; j++)
            sum += (double)expf(-(places[i] - samples[j]) * (places[i] - samples[j]));
        sums[i] = (float)sum;
    }
}
