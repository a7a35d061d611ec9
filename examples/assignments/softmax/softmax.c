// Softmax: each entry of y is exp of that of x, divided by the sum of exp over its row.
#pragma clbatch size rows 1..1000 timed 8000
#pragma clbatch size cols 1..2000 timed 4000
#pragma clbatch in float x[rows][cols] -200.0..200.0
#pragma clbatch out float y[rows][cols]
#pragma clbatch launch softmax(rows, cols, x, y) over rows
#pragma clbatch speed 3ms 400us
#pragma clbatch tolerance 0.000001 0.0001

#include <math.h>

// A double holds exp(200) and exp(-200). A float holds neither.
void reference(uint rows, uint cols, const float *x, float *y) {
#pragma omp parallel for
    for (uint row = 0; row < rows; row++) {
        double sum = 0;
        for (uint i = row * cols; i < (row + 1) * cols; i++)
            sum += exp((double)x[i]);
        for (uint i = row * cols; i < (row + 1) * cols; i++)
            y[i] = (float)(exp((double)x[i]) / sum);
    }
}
