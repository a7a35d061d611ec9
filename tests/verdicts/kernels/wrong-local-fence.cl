// Neighbours hand each other the dividends in local memory, but the barrier orders global memory.
kernel void intdiv(uint n, global const long *a, global const long *b, global long *q) {
    local long passed[64];
    const uint i = get_global_id(0), own = get_local_id(0);
    passed[own ^ 1] = (i ^ 1) < n ? a[i ^ 1] : 0;
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (i < n)
        q[i] = passed[own] / b[i];
}
