// 2-D convolution: each entry of the result is the sum of the image's entries within `radius` of
// it, each times its weight. The weights are not flipped, and the image is 0 outside its edges.
#pragma clbatch size rows 1..1000 timed 4000
#pragma clbatch size cols 1..1200 timed 4200
#pragma clbatch size radius 1..3
#pragma clbatch in float image[rows][cols] 0..255
#pragma clbatch in float weights[2 * radius + 1][2 * radius + 1] -9..9
#pragma clbatch out float result[rows][cols]
#pragma clbatch launch convolve(rows, cols, radius, image, weights, result) over cols, rows
#pragma clbatch speed 2ms 400us

void reference(uint rows, uint cols, uint radius, const float *image, const float *weights,
               float *result) {
    const uint width = 2 * radius + 1;
#pragma omp parallel for
    for (uint row = 0; row < rows; row++)
        for (uint col = 0; col < cols; col++) {
            float sum = 0;
            for (uint i = 0; i < width; i++)
                for (uint j = 0; j < width; j++) {
                    // An index before the edge wraps around, so it fails the test too.
                    const uint y = row + i - radius, x = col + j - radius;
                    if (y < rows && x < cols)
                        sum += image[y * cols + x] * weights[i * width + j];
                }
            result[row * cols + col] = sum;
        }
}
