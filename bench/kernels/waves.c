// A sound of n samples, as the sum of m waves that fade.
#pragma clbatch size n 1..1000 timed 10000
#pragma clbatch size m 1..200 timed 3000
#pragma clbatch in float pitches[m] 1.0..50.0
#pragma clbatch in float phases[m] 0.0..6.0
#pragma clbatch out float sound[n]
#pragma clbatch launch waves(n, m, pitches, phases, sound) over n
#pragma clbatch tolerance 0.05 0.001

#include <math.h>

void reference(uint n, uint m, const float *pitches, const float *phases, float *sound) {
#pragma omp parallel for
    for (uint i = 0; i < n; i++) {
        const double time = (double)i / n;
        double sum = 0;
        for (uint k = 0; k < m; k++)
            sum += sin((double)pitches[k] * time + (double)phases[k]) /
                   (1 + (double)pitches[k] * time);
        sound[i] = (float)sum;
    }
}
