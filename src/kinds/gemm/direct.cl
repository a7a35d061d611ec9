// gemm for tiny and thin products, many jobs in one launch.
//
// Tiles pay when an operand is used many times. In a tiny product the launches would cost more than
// the arithmetic, and with one row or one column nearly all of a tile would be padding. So here a
// work-item forms one entry of P at a time, and generates its row of A and column of B as it goes.

enum { DIRECT_CHUNK_TERMS = 1 << 16 }; // about this many multiply-adds a work-group

// A block of one job's P.
typedef struct {
    uint32_t first_group, group_entries;
    uint32_t width, depth, key1, key2, is_float; // the job: C, K, its keys and its type
    uint32_t row, col, rows, cols;
    uint32_t offset; // where in `p` the block is stored, row by row
} DirectBlock;

#ifndef __OPENCL_VERSION__
EMBED_THIS_FILE(direct_source)
#else

static inline uint uint_entry(const DirectBlock *block, uint row, uint col) {
    words sum = 0;
    for (uint first = 0; first < block->depth; first += LANES) {
        const words k = counting_from(first);
        const words a = matrix_entry(row, k, block->depth, block->key1);
        const words b = matrix_entry(k, col, block->width, block->key2);
        sum += only_below(k, block->depth, a) * b;
    }
    return sum_lanes(sum);
}

static inline float float_entry(const DirectBlock *block, uint row, uint col) {
    union {
        VECTOR(float) all;
        float lane[LANES];
    } sums = {.all = 0};
    for (uint first = 0; first < block->depth; first += LANES) {
        const words k = counting_from(first);
        const words a = small_entry(matrix_entry(row, k, block->depth, block->key1));
        const words b = small_entry(matrix_entry(k, col, block->width, block->key2));
        sums.all +=
            VECTOR(convert_float)(only_below(k, block->depth, a)) * VECTOR(convert_float)(b);
    }
    float sum = 0;
#pragma unroll
    for (uint i = 0; i < LANES; i++)
        sum += sums.lane[i];
    return sum;
}

// Stores each block's entries in `p` and adds their share of the signature to `signatures`.
KERNEL void matmul_direct(global const DirectBlock *blocks, global uint *signatures, global uint *p,
                          uint block_count) {
    const uint slot = find_my_slot(blocks, sizeof *blocks, block_count);
    const DirectBlock block = blocks[slot];
    const uint first = ((uint)get_group_id(0) - block.first_group) * block.group_entries;
    const uint end = min(first + block.group_entries, block.rows * block.cols);

    uint signature = 0;
    for (uint at = first + get_local_id(0); at < end; at += GROUP) {
        const uint row = block.row + at / block.cols;
        const uint col = block.col + at % block.cols;
        uint entry;
        if (block.is_float) {
            const float value = float_entry(&block, row, col);
            p[block.offset + at] = as_uint(value);
            entry = convert_uint(value);
        } else {
            entry = uint_entry(&block, row, col);
            p[block.offset + at] = entry;
        }
        const Lanes weight = {.all = row_weight(row) * col_weight(col)};
        signature += weight.lane[0] * entry;
    }

    local uint group_sum;
    add_to_total(signature, &group_sum, &signatures[slot]);
}

#endif
