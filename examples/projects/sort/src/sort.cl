// A bitonic sort. A step compares entries that are `gap` apart, and orders each pair as its run of
// `run` entries is to go: upward in every other run, and downward in the rest.
#ifndef GROUP
#define GROUP 256
#endif

// The first entry of the nth pair.
uint first_of(uint nth, uint gap) {
    return 2 * nth - (nth & (gap - 1));
}

kernel void far_step(global uint *x, uint run, uint gap) {
    const uint i = first_of(get_global_id(0), gap), a = x[i], b = x[i + gap];
    if ((a > b) == !(i & run)) {
        x[i] = b;
        x[i + gap] = a;
    }
}

// All the steps from `gap` down stay within one tile, so they need only one launch.
kernel void near_steps(global uint *x, uint run, uint gap) {
    local uint tile[2 * GROUP];
    const uint item = get_local_id(0), start = get_group_id(0) * 2 * GROUP;
    tile[item] = x[start + item];
    tile[item + GROUP] = x[start + item + GROUP];
    for (; gap > 0; gap /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        const uint i = first_of(item, gap), a = tile[i], b = tile[i + gap];
        if ((a > b) == !((start + i) & run)) {
            tile[i] = b;
            tile[i + gap] = a;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    x[start + item] = tile[item];
    x[start + item + GROUP] = tile[item + GROUP];
}
