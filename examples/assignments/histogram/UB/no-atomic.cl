// Undefined: two work-items that meet in one bin both read the old count, so one addition is lost.
kernel void histogram(uint n, uint bins, global const uint *x, global uint *h) {
    const uint i = get_global_id(0);
    if (i < n)
        h[x[i]]++;
}
