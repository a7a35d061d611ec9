// A group goes through x in tiles of local memory.

kernel __attribute__((reqd_work_group_size(128, 1, 1))) void rank(uint n, global const uint *x,
                                                                  global uint *ranks) {
    local uint tile[128];
    const uint i = get_global_id(0), item = get_local_id(0), mine = i < n ? x[i] : 0;
    uint below = 0;
    for (uint first = 0; first < n; first += 128) {
        tile[item] = first + item < n ? x[first + item] : UINT_MAX;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint j = 0; j < 128; j++)
            below += tile[j] < mine;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (i < n)
        ranks[i] = below;
}
