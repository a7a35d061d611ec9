// Patterns whose counts can be worked out by hand. tests/estimate.bats finds a line by its comment.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define PARAMETERS __attribute__((unused)) uint n, volatile global uint *g

kernel void global_memory(PARAMETERS) {
    const uint i = get_local_id(0);
    g[i] = 1;                                          // side by side
    g[i + 1] = 1;                                      // shifted
    g[32 * i] = 1;                                     // a line apart
    uint x = g[0];                                     // one word
    x += g[i];                                         // partly again
    x += vload4(i, (global const uint *)g + 64 + n).x; // vload4
    x += vload4(0, (global const uint *)g + 4 * i).x;  // aligned
    x += ((volatile global uint4 *)g)[64 + i].x;       // uint4
    g[0] = x;
}

kernel void local_memory(PARAMETERS) {
    volatile local uint room[33 * 32];
    const uint i = get_local_id(0);
    room[2 * i] = 1;          // every other word
    room[32 * i] = 1;         // one bank
    room[33 * i] = 1;         // padded
    g[i] = room[5];           // broadcast
    atomic_inc(&room[i % 4]); // four words
    volatile uint mine[8];
    mine[i % 8] = 1; // private
    mine[3] = 1;     // in the same array
    volatile uint fixed[8];
    fixed[3] = 1; // a register
}

kernel void components(uint n, global uint4 *g) {
    const uint i = get_local_id(0);
    const uint4 v = g[i];                                       // taken apart
    g[i + 32] = (uint4)(v.y * 3, v.x + n, v.w >> n, v.z * v.z); // put together
    g[i + 64].x = n;                                            // alone
}

// No compiler can know that n is 0.
kernel void repeats(uint n, global uint *g) {
    const uint i = get_local_id(0);
    uint x = g[i]; // first load
    x *= g[i + n]; // the same again
    g[1000] = x;
    x ^= g[i + 2 * n]; // after a store
    g[1001] = x;
}

kernel void scattered(PARAMETERS) {
    const uint i = get_local_id(0), zero = g[0];
    g[32 * i + 32 + zero] = 1; // from the data
    g[32 * i + 2048] = 1;      // computed
}

kernel void arithmetic(PARAMETERS) {
    const uint x = g[get_local_id(0)];
    const float real = as_float(x);
    g[0] = x ^ n;                               // integer
    g[0] = x * x + n;                           // multiply
    g[0] = as_uint(real * real + 2);            // float
    g[0] = as_uint2(as_double((uint2)x) * 3).y; // double
    g[0] = as_uint(native_sqrt(real));          // special
    g[0] = as_uint(exp(real));                  // function
    g[0] = as_uint(log(real));                  // logarithm
    g[0] = as_uint(pow(real, real));            // power
    g[0] = n / (x | 1);                         // division
    g[0] = x / n;                               // by an argument
    g[0] = as_ulong((uint2)(x, ~x)) / n;        // long division
    g[0] = as_ulong((uint2)x) / n;              // short operands
    g[0] = x << 7 | x >> 25;                    // rotation
}

kernel void branches(PARAMETERS) {
    const uint i = get_local_id(0);
    for (uint k = 0; k < n; k++)
        if (k == i)
            g[k] = 1; // one at a time
    if (i % 8 == 0)
        g[i] = 2;                 // every eighth
    g[i] = 3;                     // together again
    barrier(CLK_LOCAL_MEM_FENCE); // barrier
    g[0] = g[g[i] + 100];         // two in a row
}

kernel void waiting(PARAMETERS) {
    uint x = g[0];
    x = (x ^ n) * x ^ x; // chain
    g[0] = x;
    for (uint k = 0; k < min(n, 100U); k++)
        x += g[k + get_local_id(0)]; // unrolled
    g[0] = x;
    for (uint k = 0; k < min(n, 100U); k++)
        x += g[k]; // short loop
    g[0] = x;
    volatile local uint counts[4];
    for (uint k = 0; k < min(n, 100U); k++) {
        const uint entry = g[200 + k]; // between atomics
        atomic_add(counts, entry);
    }
    if (n > 1)
        g[1] = as_uint(exp(as_float(n / x))); // long chain
}

kernel void atomics(PARAMETERS) {
    const uint i = get_local_id(0);
    atomic_inc(g);                              // combined
    atomic_inc(g + i % 2);                      // two words
    atomic_inc(g + 128 + 4 * get_global_id(0)); // its own
}

kernel void triangle(PARAMETERS) {
    for (uint row = 0; row < n; row++)
        for (uint col = 0; col <= row; col++)
            g[col % 32] = row; // nested
    for (uint k = get_local_id(0); k < 1000 * n; k += 32)
        if (k < 250 * n)
            g[0] = k; // first quarter
}

kernel void uneven(PARAMETERS) {
    for (uint k = 0; k < get_group_id(0); k++)
        g[0] = k; // by group
}

kernel void first_few(PARAMETERS) {
    if (get_group_id(0) < 64)
        for (uint k = 0; k < n; k++)
            g[0] = k; // few groups
}

kernel void two_passes(PARAMETERS) {
    uint x = 0;
    for (uint k = get_local_id(0); k < n; k += 32)
        x += g[k]; // first pass
    for (uint k = get_local_id(0); k < n; k += 32)
        x += g[k]; // second pass
    for (uint k = get_local_id(0); k < n; k += 32)
        g[k] = x; // stored again
    g[0] = x;
}

kernel void swaps(PARAMETERS) {
    for (uint old = 0, seen; (seen = atomic_cmpxchg(g, old, old + 1)) != old;)
        old = seen;
}

kernel void unforeseen(PARAMETERS) {
    for (uint x = 1; x != n; x = x * 1664525 + 1013904223)
        g[0] = x;
}

// The data reaches an address only by way of local memory, and then of one of two arrays.
kernel void staged(PARAMETERS) {
    local uint first[32], second[32], other[32];
    const uint i = get_local_id(0);
    event_t copy = async_work_group_copy(first, (global const uint *)g, 32, 0);
    wait_group_events(1, &copy);
    other[i] = i;
    barrier(CLK_LOCAL_MEM_FENCE);
    second[i] = first[31 - i];
    barrier(CLK_LOCAL_MEM_FENCE);
    local const uint *chosen = n ? other : second;
    g[32 * i + 32 + chosen[i ^ 1]] = 1;  // by way of local memory
    g[32 * i + 2048 + other[i ^ 1]] = 1; // from a table without data
}

kernel void wide_remainder(PARAMETERS) {
    g[0] = (ulong)g[1] * g[2] % n;
}

typedef struct {
    uint words[64];
} Record;

kernel void copied_record(PARAMETERS) {
    const Record mine = ((global const Record *)g)[get_local_id(0)];
    barrier(CLK_GLOBAL_MEM_FENCE);
    g[mine.words[n]] = 1;
}
