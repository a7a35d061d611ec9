// The local array holds 128 bins, and there may be 256.
// per-item 64
kernel __attribute__((reqd_work_group_size(64, 1, 1))) void
histogram(uint n, uint bins, global const uint *x, global uint *h) {
    local uint counts[128];
    const uint item = get_local_id(0);
    for (uint b = item; b < bins; b += 64)
        counts[b] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = get_global_id(0); i < n; i += get_global_size(0))
        atomic_inc(&counts[x[i]]);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint b = item; b < bins; b += 64)
        atomic_add(&h[b], counts[b]);
}
