// How a work-group of a gemm kernel finds its block.
//
// Many blocks share their launches, and that is a *round*. Neighbouring blocks that differ only in
// their keys are a *series*. They share one slot of the table, so that the host has next to nothing
// to do for each. The buffer of results holds a sum for each part of the piece, and then the keys.

enum { ROUND_KERNELS = 3 };

enum { ROUND_A, ROUND_B, ROUND_P, ROUND_BUFFERS };

// What some blocks take, together.
typedef struct {
    uint32_t groups[ROUND_KERNELS];
    uint32_t entries[ROUND_BUFFERS];
} Needs;

// Every slot starts with this.
typedef struct {
    Needs earlier; // of the round's blocks before these
    Needs each;
    uint32_t part;       // the first, within the piece
    uint32_t key1, key2; // of that part; skip_to_block fills them in
} Series;

typedef struct {
    uint32_t first_slot, slots;
    uint32_t first_key; // in the buffer of results
} Round;

#ifndef __OPENCL_VERSION__
EMBED_THIS_FILE(series_source)
#else

// The slot that a work-group of one of the round's kernels belongs to.
static inline uint find_series(global const void *table, uint slot_bytes, Round round,
                               uint which_kernel, uint group) {
    global const Series *first =
        (global const Series *)((global const char *)table + round.first_slot * slot_bytes);
    return round.first_slot +
           find_slot(&first->earlier.groups[which_kernel], slot_bytes, round.slots, group);
}

// Makes a copy of that slot's series start at the work-group's own block.
static inline void skip_to_block(Series *series, global const uint *results, Round round,
                                 uint which_kernel, uint group) {
    const uint skipped =
        (group - series->earlier.groups[which_kernel]) / series->each.groups[which_kernel];
    series->earlier.groups[which_kernel] += skipped * series->each.groups[which_kernel];
#pragma unroll
    for (uint i = 0; i < ROUND_BUFFERS; i++)
        series->earlier.entries[i] += skipped * series->each.entries[i];
    series->part += skipped;
    series->key1 = results[round.first_key + 2 * series->part];
    series->key2 = results[round.first_key + 2 * series->part + 1];
}

#endif
