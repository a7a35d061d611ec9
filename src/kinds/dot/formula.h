// dot on the formula engine, in O(log N). docs/formula.md derives the method.
#ifndef DOT_FORMULA_H
#define DOT_FORMULA_H

#include "../../engine/host.h"
#include "job.h"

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
static Answer formula_dot(const Task *task) {
    const Dot dot = dot_of(task->job);
    return number_answer(walk_bits(&dot, 0, 0) + walk_bits(&dot, 0, 1) + walk_bits(&dot, 1, 0) +
                         walk_bits(&dot, 1, 1));
}

static double formula_dot_cost(const Part *part) {
    enum { WALKS = 4, BITS = 32, MOVES = 16, PER_MOVE = 10 };
    (void)part;
    return WALKS * BITS * MOVES * PER_MOVE;
}

static const HostRoute dot_formula = {{.name = "dot", .whole = whole_dot, .cost = formula_dot_cost},
                                      formula_dot};

#endif
