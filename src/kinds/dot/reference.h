// dot on the openmp engine: the definition as a plain loop.
#ifndef DOT_REFERENCE_H
#define DOT_REFERENCE_H

#include "../../engine/host.h"
#include "job.h"

#include "../../../utils.h"

VECTORISED static uint32_t sum_terms(uint32_t first, uint32_t count, uint32_t key1, uint32_t key2) {
    uint32_t sum = 0;
#pragma omp simd reduction(+ : sum)
    for (uint32_t i = 0; i < count; i++)
        sum += encrypt(first + i, key1) * encrypt(first + i, key2);
    return sum;
}

// A part may have 2^32 terms, one more than the loop above can count.
static Answer reference_dot(const Task *task) {
    const Part *part = task->part;
    const Dot dot = dot_of(task->job);
    const uint32_t but_one = (uint32_t)(part->terms - 1), last = part->first_term + but_one;
    return number_answer(sum_terms(part->first_term, but_one, dot.key1, dot.key2) +
                         encrypt(last, dot.key1) * encrypt(last, dot.key2));
}

static const HostRoute dot_reference = {{.name = "dot",
                                         .whole = whole_dot,
                                         .cost = dot_cost,
                                         .split = split_dot,
                                         .unit = "elements/s",
                                         .units_per_term = 1},
                                        reference_dot};

#endif
