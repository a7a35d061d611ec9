// gemm on the formula engine, in O(RK + KC). docs/formula.md derives the method.
#ifndef GEMM_FORMULA_H
#define GEMM_FORMULA_H

#include "../../engine/host.h"
#include "definition.cl"
#include "job.h"

enum { DEPTH_GRAIN = 64 }; // this many values of k are taken at a time

// sums[k] += weight * (the entry whose index in its matrix is first + k * stride).
VECTORISED static void add_weighted(uint32_t *sums, uint32_t count, uint32_t weight, uint32_t first,
                                    uint32_t stride, uint32_t key, bool is_float) {
    if (is_float) { // NOLINT(bugprone-branch-clone): it cannot see into `omp simd`
#pragma omp simd
        for (uint32_t k = 0; k < count; k++)
            sums[k] += weight * small_entry(matrix_entry(k, first, stride, key));
    } else {
#pragma omp simd
        for (uint32_t k = 0; k < count; k++)
            sums[k] += weight * matrix_entry(k, first, stride, key);
    }
}

// With weight vectors u and v, the signature u (A B) v is also (u A) . (B v). Returns `count` terms
// of that dot product.
static uint32_t formula_terms(const Gemm *gemm, uint32_t first, uint32_t count) {
    uint32_t ua[DEPTH_GRAIN] = {0}, bv[DEPTH_GRAIN] = {0};
    for (uint32_t i = 0; i < gemm->rows; i++)
        add_weighted(ua, count, row_weight(i), i * gemm->depth + first, 1, gemm->key1,
                     gemm->is_float);
    for (uint32_t j = 0; j < gemm->cols; j++)
        add_weighted(bv, count, col_weight(j), first * gemm->cols + j, gemm->cols, gemm->key2,
                     gemm->is_float);
    uint32_t sum = 0;
    for (uint32_t k = 0; k < count; k++)
        sum += ua[k] * bv[k];
    return sum;
}

static Answer formula_gemm(const Task *task) {
    const Part *part = task->part;
    const Gemm gemm = gemm_of(task->job);
    const uint32_t end = part->first_term + (uint32_t)part->terms;
    uint32_t signature = 0;
    for (uint32_t k = part->first_term; k < end; k += DEPTH_GRAIN)
        signature += formula_terms(&gemm, k, min32(DEPTH_GRAIN, end - k));
    return number_answer(signature);
}

// Each row of A and each column of B is generated once. A short one costs as much as a longer one,
// and each depth is paid for once more, in the last dot product.
static double formula_gemm_cost(const Part *part) {
    enum { PER_ENTRY = 16, SHORTEST = 32 };
    return PER_ENTRY * ((double)part->rows + part->cols + 1) * ((double)part->terms + SHORTEST);
}

// P is never formed, so a part is all of it, over some of the depths.
static bool split_depths(Part *part, Part *rest, uint32_t wave) {
    (void)wave;
    return split_terms(part, rest, DEPTH_GRAIN);
}

static const HostRoute gemm_formula = {
    {.name = "gemm", .whole = whole_gemm, .cost = formula_gemm_cost, .split = split_depths},
    formula_gemm};

#endif
