// Each work-item takes 16 entries, but no per-item line says so.
kernel void histogram(uint n, uint bins, global const uint *x, global uint *h) {
    local uint l[256];
    uint i = get_global_id(0), me = get_local_id(0), g = get_local_size(0);
    for (uint b = me; b < bins; b += g)
        l[b] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint k = i * 16; k < i * 16 + 16 && k < n; k++)
        atomic_inc(&l[x[k]]);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint b = me; b < bins; b += g)
        atomic_add(&h[b], l[b]);
}
