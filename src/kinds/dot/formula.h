// The formula engine: the same answers by algebra. docs/formula.md derives both methods.
#ifndef FORMULA_H
#define FORMULA_H

#include "../gemm/reference.h"

// ---- dot in O(log N) ----------------------------------------------------------------------------

// Sums over a set of indices i, where f and g are the bits of encrypt(i, key1) and
// encrypt(i, key2) that are known so far.
typedef struct {
    uint32_t count, f, g, fg;
} Moments;

// What one bit of i does to encrypt(i, key).
typedef struct {
    uint32_t term;  // the bit that it yields, in its place
    uint32_t carry; // into the place of i's next bit
} BitStep;

static inline BitStep step_bit(uint32_t key, uint32_t position, uint32_t bit, uint32_t carry) {
    const uint32_t place = (position + key) % 32;
    const uint32_t sum = bit + carry + (key >> place & 1);
    // In (x + key) ^ key, the key's own bit cancels. A carry out of bit 31 is lost.
    return (BitStep){(bit ^ carry) << place, place == 31 ? 0 : sum >> 1};
}

// Walks the bits of i from the lowest, given the two carries into their places. The state is
// [carry 1][carry 2][whether the bits so far are below those of N]. Returns the sum of f * g over
// the i < N whose carries come round to the ones given.
static uint32_t walk_bits(const Dot *dot, uint32_t carry1, uint32_t carry2) {
    Moments now[8] = {{0}};
    now[carry1 << 2 | carry2 << 1].count = 1;

    for (uint32_t position = 0; position < 32; position++) {
        const uint32_t n_bit = dot->length >> position & 1;
        Moments next[8] = {{0}};
#pragma GCC unroll 16
        for (uint32_t move = 0; move < 16; move++) {
            const uint32_t state = move / 2, bit = move % 2;
            const BitStep f = step_bit(dot->key1, position, bit, state >> 2);
            const BitStep g = step_bit(dot->key2, position, bit, state >> 1 & 1);
            const uint32_t below = bit + (~state & 1) <= n_bit;
            const Moments *from = &now[state];
            Moments *to = &next[f.carry << 2 | g.carry << 1 | below];
            const uint32_t sum_f = from->f + from->count * f.term;
            to->count += from->count;
            to->f += sum_f;
            to->g += from->g + from->count * g.term;
            to->fg += from->fg + from->g * f.term + sum_f * g.term;
        }
        memcpy(now, next, sizeof now);
    }
    const Moments *ends = &now[carry1 << 2 | carry2 << 1];
    return ends[1].fg + (dot->length == MAX_DOT_LENGTH ? ends[0].fg : 0);
}

// The rotation puts i's lowest bit in the middle of each addition, where the incoming carry is not
// yet known. Every i agrees with exactly one of the four guesses.
static uint32_t formula_dot(const Dot *dot) {
    return walk_bits(dot, 0, 0) + walk_bits(dot, 0, 1) + walk_bits(dot, 1, 0) +
           walk_bits(dot, 1, 1);
}

// ---- gemm in O(RK + KC) -------------------------------------------------------------------------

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

static uint32_t formula_gemm(const Gemm *gemm, const Part *part) {
    const uint32_t end = part->first_term + (uint32_t)part->terms;
    if (part->terms <= DEPTH_GRAIN)
        return formula_terms(gemm, part->first_term, (uint32_t)part->terms);
    uint32_t signature = 0;
#pragma omp parallel for reduction(+ : signature) if ((gemm->rows + gemm->cols) * part->terms >= PARALLEL_TERMS)
    for (uint32_t k = part->first_term; k < end; k += DEPTH_GRAIN)
        signature += formula_terms(gemm, k, min32(DEPTH_GRAIN, end - k));
    return signature;
}

// ---- the engine ---------------------------------------------------------------------------------

static PieceEnd formula_run(Worker *worker, Piece *piece) {
    if (piece->route == ROUTE_DIV)
        return openmp_run(worker, piece);
    if (piece->route == ROUTE_DOT) {
#pragma omp parallel for if (piece->count > 256)
        for (size_t i = 0; i < piece->count; i++)
            piece->answers[i] =
                number_answer(formula_dot(&piece->jobs[piece->parts[i].job].as.dot));
        return PIECE_DONE;
    }
    for (size_t i = 0; i < piece->count; i++) {
        const Part *part = &piece->parts[i];
        piece->answers[i] = number_answer(formula_gemm(&piece->jobs[part->job].as.gemm, part));
    }
    return PIECE_DONE;
}

#endif
