// The launch has a fixed size, and its last work-item takes all that is left over.
#pragma clbatch launch histogram(n, bins, x, h) over 16384 group 256
kernel void histogram(uint n, uint bins, global const uint *x, global uint *h) {
    const uint id = get_global_id(0), first = id * 16;
    const uint end = id == get_global_size(0) - 1 ? n : min(first + 16, n);
    for (uint i = first; i < end; i++)
        atomic_inc(&h[x[i]]);
}
