// Wrong: each work-item hands in one bin, but a group has 64 of them and there may be 256 bins.
// per-item 16
kernel __attribute__((reqd_work_group_size(64, 1, 1))) void
histogram(uint n, uint bins, global const uint *x, global uint *h) {
    local uint counts[256];
    const uint item = get_local_id(0);
    for (uint bin = item; bin < bins; bin += get_local_size(0))
        counts[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint i = get_global_id(0); i < n; i += get_global_size(0))
        atomic_inc(&counts[x[i]]);
    barrier(CLK_LOCAL_MEM_FENCE);

    if (item < bins)
        atomic_add(&h[item], counts[item]);
}
