// A dot job: the sum of encrypt(i, key1) * encrypt(i, key2) over 0 <= i < length.
#ifndef DOT_JOB_H
#define DOT_JOB_H

#include "../../engine/piece.h"

#define MAX_DOT_LENGTH (UINT64_C(1) << 32)

enum { TERM_GRAIN = 1 << 16 }; // a dot is cut at multiples of this

typedef struct OPERANDS {
    uint64_t length;
    uint32_t key1, key2;
} Dot;

STATIC_CHECK(a_job_must_hold_a_dot, sizeof(Dot) <= OPERAND_BYTES);

static inline Dot dot_of(const Job *job) {
    return *(const Dot *)job->operands;
}

static inline void set_dot(Job *job, Dot dot) {
    *(Dot *)job->operands = dot;
}

static inline void whole_dot(const Job *job, Part *part) {
    *part = (Part){.rows = 1, .cols = 1, .terms = dot_of(job).length};
}

// A term takes five operations in the kernel, and a part has a fixed cost for setting up.
static inline double dot_cost(const Part *part) {
    enum { PER_TERM = 5, PER_PART = 5000 };
    return (double)(int64_t)(PER_TERM * part->terms + PER_PART);
}

static inline bool split_dot(Part *part, Part *rest, uint32_t wave) {
    (void)wave;
    return split_terms(part, rest, TERM_GRAIN);
}

#endif
