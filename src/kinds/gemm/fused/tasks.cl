// gemm in one kernel, for many products in one launch. It generates entries of A and B where they
// are needed, and signs P as it leaves the registers, so no matrix passes through memory. This file
// has what fused/gpu.cl and fused/cpu.cl share.
//
// A block of P is turned, if need be, so that its shorter side runs down. It is cut into tiles:
//
//                  across
//           +------+------+----+       A *task* is some tiles, over one split of the depths.
//     down  | tile |      |    |       A deep block with few tiles is split so that it still fills
//           +------+------+----+       the device. Its partial sums then go to planes in `p`, and a
//           |      |      |    |       second launch finishes it: that adds the planes up, and
//           +------+------+----+       signs the whole entries.
//
// Rows and columns past a block's edge are computed like any others, and given a weight of 0.

// The entries that a work-group of this size takes, when finishing.
static inline uint32_t finishing_chunk(uint32_t group) {
    return group > 128 ? 4 * group : 128;
}

enum { FUSED_TASKS, FUSED_FINISHERS }; // the two launches of a round

// The rows of A, or the columns of B, that a block needs. Entry [outer][k] is number
// (first + outer) * outer_step + k * depth_step of its matrix.
typedef struct {
    uint32_t first, count;
    uint32_t outer_step, depth_step, key;
    uint32_t is_b;
} Factor;

typedef struct {
    Series series;
    Factor down, across;
    uint32_t depth, split_depth, planes;
    uint32_t height, width; // of a tile
    uint32_t tiles_across, tiles, tiles_a_task;
    uint32_t is_stored; // whether its planes lie in `p`, each as [down][across]
} FusedBlock;

// The blocks of one launch.
typedef struct {
    Round of;
    uint32_t is_finishing;
    uint32_t tasks, counter, scratch_entries; // see fused/cpu.cl
} FusedRound;

#ifndef __OPENCL_VERSION__
EMBED_THIS_FILE(fused_source)
#else

typedef union {
    element lane[LANES];
    elements all;
} Entries;

static inline words index_of(const Factor *factor, words outer, words k) {
    return (factor->first + outer) * factor->outer_step + k * factor->depth_step;
}

static inline elements entries_at(const Factor *factor, words index) {
    return nth_element(index, factor->key);
}

static inline elements entry_at(const Factor *factor, words outer, words k) {
    return entries_at(factor, index_of(factor, outer, k));
}

// 0 from `end` on.
static inline words weights_of(const Factor *factor, words outer, uint end) {
    return only_below(outer, end, weight(factor->first + outer, factor->is_b));
}

typedef struct {
    uint first_tile, end_tile;
    uint split, first_depth, end_depth;
    bool repeats_rows; // whether the tile in hand has the rows of the one before
} Task;

// The block that a task or a finishing work-group belongs to, given its slot. Registers cannot be
// indexed, so the copy has the work-groups of that launch in the first place.
static inline FusedBlock own_block(global const FusedBlock *slot, global const uint *results,
                                   Round round, uint which_kernel, uint group) {
    FusedBlock block = *slot;
    block.series.earlier.groups[0] = slot->series.earlier.groups[which_kernel];
    block.series.each.groups[0] = slot->series.each.groups[which_kernel];
    skip_to_block(&block.series, results, round, 0, group);
    block.down.key = block.down.is_b ? block.series.key2 : block.series.key1;
    block.across.key = block.down.is_b ? block.series.key1 : block.series.key2;
    return block;
}

static inline Task find_task(const FusedBlock *block, uint number) {
    number -= block->series.earlier.groups[0];
    const uint split = number % block->planes;
    const uint first_tile = number / block->planes * block->tiles_a_task;
    const uint first_depth = split * block->split_depth;
    return (Task){first_tile, min(first_tile + block->tiles_a_task, block->tiles), split,
                  first_depth, min(first_depth + block->split_depth, block->depth)};
}

static inline global element *plane_of(const FusedBlock *block, global element *p, uint plane) {
    return p + block->series.earlier.entries[ROUND_P] +
           plane * block->down.count * block->across.count;
}

static inline uint sign_entry(const FusedBlock *block, uint i, uint j, element entry) {
    const Lanes product = {.all = weights_of(&block->down, i, UINT_MAX) *
                                  weights_of(&block->across, j, UINT_MAX) *
                                  TO_WORDS((elements)entry)};
    return product.lane[0];
}

// Leaves this work-group's entries in plane 0, and returns this work-item's share of their
// signature.
static inline uint finish_entries(const FusedBlock *block, global element *p) {
    const uint entries = block->down.count * block->across.count;
    const uint chunk = finishing_chunk(GROUP);
    const uint first = ((uint)get_group_id(0) - block->series.earlier.groups[0]) * chunk;
    uint signature = 0;
    p = plane_of(block, p, 0);
#pragma unroll 1
    for (uint at = first + get_local_id(0); at < min(first + chunk, entries); at += GROUP) {
        element entry = 0;
        for (uint plane = 0; plane < block->planes; plane++)
            entry += p[plane * entries + at];
        p[at] = entry;
        signature += sign_entry(block, at / block->across.count, at % block->across.count, entry);
    }
    return signature;
}

#endif
