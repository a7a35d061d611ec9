// The openmp engine: the definitions as plain loops on the host's cores.
//
// At -O2 a loop is vectorised well only if it is marked `omp simd` and sits in a VECTORISED leaf
// function, so each hot loop has a function of its own.
#ifndef OPENMP_H
#define OPENMP_H

#include "../../engine/piece.h"

#include "../../../utils.h"

// Below this many terms, waking other threads costs more than it saves.
enum { PARALLEL_TERMS = 1 << 16 };

// ---- dot ----------------------------------------------------------------------------------------

VECTORISED static uint32_t sum_terms(uint32_t first, uint32_t count, uint32_t key1, uint32_t key2) {
    uint32_t sum = 0;
#pragma omp simd reduction(+ : sum)
    for (uint32_t i = 0; i < count; i++)
        sum += encrypt(first + i, key1) * encrypt(first + i, key2);
    return sum;
}

static uint32_t openmp_dot(const Dot *dot, const Part *part) {
    enum { CHUNK = 1 << 14 };
    if (part->terms < PARALLEL_TERMS)
        return sum_terms(part->first_term, (uint32_t)part->terms, dot->key1, dot->key2);
    uint32_t sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (uint64_t at = 0; at < part->terms; at += CHUNK)
        sum += sum_terms(part->first_term + (uint32_t)at, (uint32_t)min64(CHUNK, part->terms - at),
                         dot->key1, dot->key2);
    return sum;
}

// ---- gemm ---------------------------------------------------------------------------------------

// A, B and P are held one SIDE x SIDE square at a time: 768 KiB, under the least --max-memory.
enum { SIDE = 256 };

typedef struct {
    uint32_t at[SIDE][SIDE];
} Square;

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
                                    const Square *restrict b, uint32_t depth, uint32_t cols) {
    uint32_t k = 0;
    for (; k + 4 <= depth; k += 4) {
#pragma omp simd
        for (uint32_t j = 0; j < cols; j++)
            p[j] += a[k] * b->at[k][j] + a[k + 1] * b->at[k + 1][j] + a[k + 2] * b->at[k + 2][j] +
                    a[k + 3] * b->at[k + 3][j];
    }
    for (; k < depth; k++) {
#pragma omp simd
        for (uint32_t j = 0; j < cols; j++)
            p[j] += a[k] * b->at[k][j];
    }
}

VECTORISED static uint32_t sign_row(const uint32_t *p, uint32_t row, uint32_t col, uint32_t cols) {
    uint32_t sum = 0;
#pragma omp simd reduction(+ : sum)
    for (uint32_t j = 0; j < cols; j++)
        sum += col_weight(col + j) * p[j];
    return row_weight(row) * sum;
}

// Forms a block of P of at most SIDE x SIDE entries, and returns its share of the signature.
static uint32_t multiply_square(const Gemm *gemm, const Part *block, Square *p) {
    static Square a, b;
    uint32_t signature = 0;
#pragma omp parallel if (part_terms(block) >= PARALLEL_TERMS) reduction(+ : signature)
    for (uint32_t first = 0; first < gemm->depth; first += SIDE) {
        const uint32_t depth = min32(SIDE, gemm->depth - first);
#pragma omp for
        for (uint32_t k = 0; k < depth; k++)
            generate_row(b.at[k], first + k, block->col, block->cols, gemm->cols, gemm->key2,
                         gemm->is_float);
#pragma omp for
        for (uint32_t i = 0; i < block->rows; i++) {
            if (first == 0)
                memset(p->at[i], 0, block->cols * sizeof(uint32_t));
            generate_row(a.at[i], block->row + i, first, depth, gemm->depth, gemm->key1,
                         gemm->is_float);
            multiply_row(p->at[i], a.at[i], &b, depth, block->cols);
            if (first + depth == gemm->depth)
                signature += sign_row(p->at[i], block->row + i, block->col, block->cols);
        }
    }
    return signature;
}

typedef void SquareVisitor(void *context, const Part *part, const Part *block, const Square *p);

// Forms a part of P square by square, shows each to `visit` if there is one, and returns the
// part's share of the signature. For one thread at a time.
static uint32_t openmp_gemm(const Gemm *gemm, const Part *part, SquareVisitor *visit,
                            void *context) {
    static Square p;
    const uint32_t bottom = part->row + part->rows, right = part->col + part->cols;
    uint32_t signature = 0;
    Part block = *part;
    for (block.row = part->row; block.row < bottom; block.row += SIDE) {
        for (block.col = part->col; block.col < right; block.col += SIDE) {
            block.rows = min32(SIDE, bottom - block.row);
            block.cols = min32(SIDE, right - block.col);
            signature += multiply_square(gemm, &block, &p);
            if (visit)
                visit(context, part, &block, &p);
        }
    }
    return signature;
}

// Where row i of a block starts among its part's entries.
static size_t offset_in_part(const Part *part, const Part *block, uint32_t i) {
    return (size_t)(block->row - part->row + i) * part->cols + (block->col - part->col);
}

static void copy_square(void *entries, const Part *part, const Part *block, const Square *p) {
    for (uint32_t i = 0; i < block->rows; i++)
        memcpy((uint32_t *)entries + offset_in_part(part, block, i), p->at[i],
               block->cols * sizeof(uint32_t));
}

// ---- div and mod --------------------------------------------------------------------------------

static int64_t to_signed(uint64_t magnitude, bool negative) {
    return negative ? -(int64_t)(magnitude - 1) - 1 : (int64_t)magnitude;
}

static Answer signed_answer(int64_t value) {
    return value < 0 ? (Answer){0 - (uint64_t)value, OUTCOME_NEGATIVE}
                     : number_answer((uint64_t)value);
}

// C's own operators, where the kernel works on magnitudes: a check by a different method.
static Answer host_div(const Div *div) {
    if (div->b == 0)
        return (Answer){0, OUTCOME_DIVISION_BY_ZERO};
    if (!div->a_negative && !div->b_negative)
        return number_answer(div->remainder ? div->a % div->b : div->a / div->b);

    const int64_t a = to_signed(div->a, div->a_negative), b = to_signed(div->b, div->b_negative);
    if (b == -1 && div->a == UINT64_C(1) << div->value_bits)
        return div->remainder ? number_answer(0) : (Answer){0, OUTCOME_OVERFLOW};
    int64_t quotient = a / b, remainder = a % b;
    if (div->floor && remainder != 0 && (remainder < 0) != (b < 0)) {
        quotient--;
        remainder += b;
    }
    return signed_answer(div->remainder ? remainder : quotient);
}

// ---- the engine ---------------------------------------------------------------------------------

static PieceEnd openmp_run(Worker *worker, Piece *piece) {
    (void)worker;
    uint32_t *entries = piece->entries;
    for (size_t i = 0; i < piece->count; i++) {
        const Part *part = &piece->parts[i];
        const Job *job = &piece->jobs[part->job];
        if (job->kind == KIND_DOT) {
            piece->answers[i] = number_answer(openmp_dot(&job->as.dot, part));
        } else if (job->kind == KIND_DIV) {
            piece->answers[i] = host_div(&job->as.div);
        } else {
            piece->answers[i] = number_answer(
                openmp_gemm(&job->as.gemm, part, entries ? copy_square : NULL, entries));
            if (entries)
                entries += (size_t)part->rows * part->cols;
        }
    }
    return PIECE_DONE;
}

#endif
