// gemm on the openmp engine: the definition as plain loops, one square of P at a time.
#ifndef GEMM_REFERENCE_H
#define GEMM_REFERENCE_H

#include "../../engine/host.h"
#include "definition.cl"
#include "job.h"

// A square of P is SIDE x SIDE, and B passes through in slabs that are SLAB deep. Together they
// take 96 KiB of a thread's stack.
enum { SIDE = 128, SLAB = 64 };

typedef uint32_t Row[SIDE];

// `count` entries of one row of a generated matrix. Those of a float32 matrix are whole numbers and
// its sums are exact, so integers serve for both types.
VECTORISED static void generate_row(uint32_t *out, uint32_t row, uint32_t col, uint32_t count,
                                    uint32_t width, uint32_t key, bool is_float) {
    if (is_float) { // NOLINT(bugprone-branch-clone): it cannot see into `omp simd`
#pragma omp simd
        for (uint32_t j = 0; j < count; j++)
            out[j] = small_entry(matrix_entry(row, col + j, width, key));
    } else {
#pragma omp simd
        for (uint32_t j = 0; j < count; j++)
            out[j] = matrix_entry(row, col + j, width, key);
    }
}

// p += a times b, for one row of P. Taking four k at a time saves loads and stores of p.
VECTORISED static void multiply_row(uint32_t *restrict p, const uint32_t *restrict a,
                                    Row *restrict b, uint32_t depth, uint32_t cols) {
    uint32_t k = 0;
    for (; k + 4 <= depth; k += 4) {
#pragma omp simd
        for (uint32_t j = 0; j < cols; j++)
            p[j] += a[k] * b[k][j] + a[k + 1] * b[k + 1][j] + a[k + 2] * b[k + 2][j] +
                    a[k + 3] * b[k + 3][j];
    }
    for (; k < depth; k++) {
#pragma omp simd
        for (uint32_t j = 0; j < cols; j++)
            p[j] += a[k] * b[k][j];
    }
}

VECTORISED static uint32_t sign_row(const uint32_t *p, uint32_t row, uint32_t col, uint32_t cols) {
    uint32_t sum = 0;
#pragma omp simd reduction(+ : sum)
    for (uint32_t j = 0; j < cols; j++)
        sum += col_weight(col + j) * p[j];
    return row_weight(row) * sum;
}

// Forms a part of P of at most SIDE x SIDE entries.
static void multiply_square(const Gemm *gemm, const Part *square, Row p[SIDE]) {
    Row b[SLAB];
    uint32_t a[SLAB];
    for (uint32_t i = 0; i < square->rows; i++)
        memset(p[i], 0, square->cols * sizeof(uint32_t));
    for (uint32_t first = 0; first < gemm->depth; first += SLAB) {
        const uint32_t depth = min32(SLAB, gemm->depth - first);
        for (uint32_t k = 0; k < depth; k++)
            generate_row(b[k], first + k, square->col, square->cols, gemm->cols, gemm->key2,
                         gemm->is_float);
        for (uint32_t i = 0; i < square->rows; i++) {
            generate_row(a, square->row + i, first, depth, gemm->depth, gemm->key1, gemm->is_float);
            multiply_row(p[i], a, b, depth, square->cols);
        }
    }
}

static Answer reference_gemm(const Task *task) {
    const Part *part = task->part;
    const Gemm gemm = gemm_of(task->job);
    Row p[SIDE];
    uint32_t signature = 0;
    for (uint32_t top = 0; top < part->rows; top += SIDE) {
        for (uint32_t left = 0; left < part->cols; left += SIDE) {
            const Part square = {.row = part->row + top,
                                 .rows = min32(SIDE, part->rows - top),
                                 .col = part->col + left,
                                 .cols = min32(SIDE, part->cols - left)};
            multiply_square(&gemm, &square, p);
            for (uint32_t i = 0; i < square.rows; i++) {
                signature += sign_row(p[i], square.row + i, square.col, square.cols);
                if (task->block)
                    memcpy(task->block + (size_t)(top + i) * part->cols + left, p[i],
                           square.cols * sizeof **p);
            }
        }
    }
    return number_answer(signature);
}

// Generating a row of B takes as long as multiplying by it for some more rows of P. Likewise, a
// row of P is as slow as one with some more columns, and signing is worth some more depths.
static double reference_gemm_cost(const Part *part) {
    enum { MORE_ROWS = 8, MORE_COLS = 32, MORE_DEPTHS = 16 };
    return ((double)part->rows + MORE_ROWS) * ((double)part->cols + MORE_COLS) *
           ((double)part->terms + MORE_DEPTHS);
}

// The cuts are finer than a device's, so that all cores can share a small but deep product.
static bool split_for_threads(Part *part, Part *rest, uint32_t wave) {
    const uint32_t grain = max32(part->rows, part->cols) > SIDE ? SIDE : 32;
    return split_longer_side(part, rest, grain, wave);
}

static const HostRoute gemm_reference = {{.name = "gemm",
                                          .whole = whole_gemm,
                                          .cost = reference_gemm_cost,
                                          .split = split_for_threads,
                                          .room = part_entries,
                                          .unit = "FLOP/s",
                                          .units_per_term = 2},
                                         reference_gemm};

#endif
