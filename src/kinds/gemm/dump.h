// --dump: the three matrices of a small product.
#ifndef GEMM_DUMP_H
#define GEMM_DUMP_H

#include "../kind.h"
#include "reference.h"

static void dump_row(Writer *to, const uint32_t *entries, uint32_t count) {
    char text[CORNER_SIDE * sizeof " 4294967295"] = " ";
    size_t length = 0;
    for (uint32_t j = 0; j < count; j++)
        length += (size_t)snprintf(text + length, sizeof text - length, " %" PRIu32, entries[j]);
    put_line(to, "%s", text + 1);
}

static void dump_generated(Writer *to, char name, uint32_t rows, uint32_t cols, uint32_t key,
                           bool is_float) {
    put_line(to, "%c %" PRIu32 " %" PRIu32, name, rows, cols);
    for (uint32_t i = 0; i < rows; i++) {
        uint32_t row[CORNER_SIDE];
        generate_row(row, i, 0, cols, cols, key, is_float);
        dump_row(to, row, cols);
    }
}

// `p` is the top left corner of the computed P, in rows of CORNER_SIDE. Larger products are
// skipped.
static void dump_gemm(Writer *to, const Job *job, const uint32_t *p) {
    const Gemm gemm = gemm_of(job);
    if (max32(max32(gemm.rows, gemm.cols), gemm.depth) > CORNER_SIDE)
        return;
    dump_generated(to, 'A', gemm.rows, gemm.depth, gemm.key1, gemm.is_float);
    dump_generated(to, 'B', gemm.depth, gemm.cols, gemm.key2, gemm.is_float);
    put_line(to, "P %" PRIu32 " %" PRIu32, gemm.rows, gemm.cols);
    for (uint32_t i = 0; i < gemm.rows; i++)
        dump_row(to, p + i * CORNER_SIDE, gemm.cols);
}

#endif
