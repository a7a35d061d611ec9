// What every kernel starts with. The host compiles this text, utils.h and a kind's own files as
// one program, with build options that make one text suit both kinds of device:
//
//   GROUP   work-items in a work-group. A group takes a chunk of the work and its items stride
//           through it: hundreds of them on a GPU, a single one on a CPU.
//   LANES   values that a work-item handles at once: the width of a CPU's vector registers.
//   STYLE   which kind of device the other options are meant for.
#ifndef __OPENCL_VERSION__
EMBED_THIS_FILE(prelude_source)
#else

#define STYLE_CPU 0
#define STYLE_GPU 1
#define STYLE_TENSOR 2
#define STYLE_WGMMA 3

#if LANES != 1 && LANES != 4 && LANES != 8 && LANES != 16
#error "LANES must be 1, 4, 8 or 16"
#endif

#define KERNEL kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))

#define ALWAYS_INLINE static inline __attribute__((always_inline))

// PoCL compiles a kernel three times over, with all that is inlined into it.
#define NEVER_INLINE static __attribute__((noinline))

// The same, but only on a CPU.
#if STYLE == STYLE_CPU
#define LONG_FUNCTION NEVER_INLINE
#else
#define LONG_FUNCTION static inline
#endif

// VECTOR(float) is float8 when LANES is 8, and plain float when it is 1.
#if LANES == 1
#define VECTOR(name) name
#else
#define PASTE(name, lanes) name##lanes
#define WITH_LANES(name, lanes) PASTE(name, lanes)
#define VECTOR(name) WITH_LANES(name, LANES)
#endif

typedef VECTOR(uint) words;
#define WORDS words // so that the generators in utils.h work on all lanes

typedef union {
    uint lane[LANES];
    words all;
} Lanes;

// first, first + 1, first + 2, ... across the lanes.
static inline words counting_from(uint first) {
    Lanes offsets;
#pragma unroll
    for (uint i = 0; i < LANES; i++)
        offsets.lane[i] = i;
    return first + offsets.all;
}

// x in the lanes where index < limit, and 0 in the others.
static inline words only_below(words index, uint limit, words x) {
    return index < limit ? x : (words)0;
}

static inline uint sum_lanes(words x) {
    const Lanes lanes = {.all = x};
    uint sum = 0;
#pragma unroll
    for (uint i = 0; i < LANES; i++)
        sum += lanes.lane[i];
    return sum;
}

// Adds up the group's sums in local memory, so that it costs `total` a single atomic addition.
// Every work-item of the group must call this.
static inline void add_to_total(uint sum, local uint *group_sum, global uint *total) {
    if (get_local_id(0) == 0)
        *group_sum = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(group_sum, sum);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0)
        atomic_add(total, *group_sum);
}

// One launch serves many parts of jobs. Each has a slot in a table, which holds the number of its
// first work-group, in rising order. `firsts` points at that member of the first slot. Returns the
// slot that `group` belongs to.
static inline uint find_slot(global const uint *firsts, uint slot_bytes, uint slots, uint group) {
    uint low = 0;
    uint high = slots;
    while (high - low > 1) {
        const uint middle = (low + high) / 2;
        if (firsts[middle * (slot_bytes / 4)] <= group)
            low = middle;
        else
            high = middle;
    }
    return low;
}

#endif
