// The discrete Fourier transform of n real numbers, by its definition.
#pragma clbatch size n 1..300 timed 4096
#pragma clbatch in float x[n] -1.0..1.0
#pragma clbatch out float y[n][2]
#pragma clbatch launch fourier(n, x, y) over n
#pragma clbatch tolerance 0.5 0.001

#include <math.h>

void reference(uint n, const float *x, float *y) {
#pragma omp parallel for
    for (uint k = 0; k < n; k++) {
        double real = 0, imaginary = 0;
        for (uint j = 0; j < n; j++) {
            const double angle = -6.283185307179586 * (k * j % n) / n;
            real += (double)x[j] * cos(angle);
            imaginary += (double)x[j] * sin(angle);
        }
        y[2 * k] = (float)real;
        y[2 * k + 1] = (float)imaginary;
    }
}
