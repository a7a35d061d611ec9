// Neighbours hand each other the dividends through global memory, and the barrier orders that
// memory.
kernel void intdiv(uint n, global const long *a, global const long *b, global long *q) {
    uint i = get_global_id(0), partner = i ^ 1;
    if (partner >= n)
        partner = i;
    if (i < n)
        q[partner] = a[partner];
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (i < n)
        q[i] /= b[i];
}
