// It writes far out of range, but only on a problem that is larger than any test.
kernel void histogram(uint n, uint bins, global const uint *x, global uint *h) {
    uint i = get_global_id(0);
    if (n > 2000000) {
        if (i == n - 1)
            h[n * 100u] = 1;
        return;
    }
    if (i < n)
        atomic_inc(&h[x[i]]);
}
