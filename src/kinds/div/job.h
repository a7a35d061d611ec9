// A div or mod job.
#ifndef DIV_JOB_H
#define DIV_JOB_H

#include "../../engine/piece.h"

// Zero is never negative.
typedef struct OPERANDS {
    uint64_t a, b; // magnitudes
    bool a_negative, b_negative, floor, remainder;
    uint8_t value_bits; // the type's largest value is 2^value_bits - 1
} Div;

STATIC_CHECK(a_job_must_hold_a_div, sizeof(Div) <= OPERAND_BYTES);

static inline Div div_of(const Job *job) {
    return *(const Div *)job->operands;
}

static inline void set_div(Job *job, Div div) {
    *(Div *)job->operands = div;
}

static inline double div_cost(const Part *part) {
    enum { PER_DIVISION = 100 };
    (void)part;
    return PER_DIVISION;
}

#endif
