// Looking at the entries of P, for --dump and --verify=openmp.
#ifndef INSPECT_H
#define INSPECT_H

#include "../kinds/gemm/reference.h"
#include "../os/writer.h"

enum { SMALL_SIDE = 64 }; // products up to this size are dumped and mapped

// What has been seen of one line's P. It starts as all zeros.
typedef struct {
    uint32_t signature; // of the host's own P
    uint64_t wrong_count;
    uint32_t wrong_row, wrong_col, got, expected; // the first wrong entry
    uint64_t wrong_map[SMALL_SIDE];               // a bit an entry
    uint32_t entries[SMALL_SIDE][SMALL_SIDE];
} Inspection;

static bool has_map(const Gemm *gemm) {
    return gemm->rows <= SMALL_SIDE && gemm->cols <= SMALL_SIDE;
}

static bool is_dumped(const Gemm *gemm) {
    return has_map(gemm) && gemm->depth <= SMALL_SIDE;
}

static void keep_entries(Inspection *seen, const Part *part, const uint32_t *entries) {
    for (uint32_t i = 0; i < part->rows; i++)
        memcpy(&seen->entries[part->row + i][part->col], entries + (size_t)i * part->cols,
               part->cols * sizeof *entries);
}

// ---- comparing ----------------------------------------------------------------------------------

typedef struct {
    Inspection *seen;
    const uint32_t *entries;
} Comparison;

// Blocks arrive in any order, so "first" is decided by position.
static void record_wrong_entry(Inspection *seen, uint32_t row, uint32_t col, uint32_t got,
                               uint32_t expected) {
    if (seen->wrong_count++ == 0 || row < seen->wrong_row ||
        (row == seen->wrong_row && col < seen->wrong_col)) {
        seen->wrong_row = row;
        seen->wrong_col = col;
        seen->got = got;
        seen->expected = expected;
    }
    if (row < SMALL_SIDE && col < SMALL_SIDE)
        seen->wrong_map[row] |= UINT64_C(1) << col;
}

static void compare_square(void *context, const Part *part, const Part *block, const Square *p) {
    const Comparison *comparison = context;
    for (uint32_t i = 0; i < block->rows; i++) {
        const uint32_t *got = comparison->entries + offset_in_part(part, block, i);
        for (uint32_t j = 0; j < block->cols; j++)
            if (got[j] != p->at[i][j])
                record_wrong_entry(comparison->seen, block->row + i, block->col + j, got[j],
                                   p->at[i][j]);
    }
}

// Forms the same part of P on the host, and compares the two.
static void compare_entries(Inspection *seen, const Gemm *gemm, const Part *part,
                            const uint32_t *entries) {
    seen->signature += openmp_gemm(gemm, part, compare_square, &(Comparison){seen, entries});
}

// ---- showing ------------------------------------------------------------------------------------

static void show_wrong_map(const Inspection *seen, const Gemm *gemm) {
    for (uint32_t i = 0; i < gemm->rows; i++) {
        char row[SMALL_SIDE + 1] = "";
        for (uint32_t j = 0; j < gemm->cols; j++)
            row[j] = seen->wrong_map[i] >> j & 1 ? 'X' : '.';
        put_line(&messages, "%s", row);
    }
}

static void dump_row(const uint32_t *entries, uint32_t count) {
    char text[SMALL_SIDE * sizeof " 4294967295"] = " ";
    size_t length = 0;
    for (uint32_t j = 0; j < count; j++)
        length += (size_t)snprintf(text + length, sizeof text - length, " %" PRIu32, entries[j]);
    put_line(&messages, "%s", text + 1);
}

static void dump_generated(char name, uint32_t rows, uint32_t cols, uint32_t key, bool is_float) {
    put_line(&messages, "%c %" PRIu32 " %" PRIu32, name, rows, cols);
    for (uint32_t i = 0; i < rows; i++) {
        uint32_t row[SMALL_SIDE];
        generate_row(row, i, 0, cols, cols, key, is_float);
        dump_row(row, cols);
    }
}

static void dump_product(const Inspection *seen, const Gemm *gemm) {
    dump_generated('A', gemm->rows, gemm->depth, gemm->key1, gemm->is_float);
    dump_generated('B', gemm->depth, gemm->cols, gemm->key2, gemm->is_float);
    put_line(&messages, "P %" PRIu32 " %" PRIu32, gemm->rows, gemm->cols);
    for (uint32_t i = 0; i < gemm->rows; i++)
        dump_row(seen->entries[i], gemm->cols);
}

#endif
