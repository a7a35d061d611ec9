// One work-item does all the work, and it is not the first.
kernel void histogram(uint n, uint bins, global const uint *x, global uint *h) {
    if (get_global_id(0) == n - 1)
        for (uint i = 0; i < n; i++)
            h[x[i]]++;
}
