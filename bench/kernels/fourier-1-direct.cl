// A loop of sin and cos, in few groups.

kernel void fourier(uint n, global const float *x, global float *y) {
    const uint k = get_global_id(0);
    if (k >= n)
        return;
    const float step = -2 * M_PI_F / n;
    float real = 0, imaginary = 0;
    for (uint j = 0; j < n; j++) {
        const float angle = step * (k * j % n);
        real += x[j] * cos(angle);
        imaginary += x[j] * sin(angle);
    }
    y[2 * k] = real;
    y[2 * k + 1] = imaginary;
}
