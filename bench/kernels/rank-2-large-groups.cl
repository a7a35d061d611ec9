// The same as reading x directly, in groups of 512.

kernel __attribute__((reqd_work_group_size(512, 1, 1))) void rank(uint n, global const uint *x,
                                                                  global uint *ranks) {
    const uint i = get_global_id(0);
    if (i >= n)
        return;
    const uint mine = x[i];
    uint below = 0;
    for (uint j = 0; j < n; j++)
        below += x[j] < mine;
    ranks[i] = below;
}
