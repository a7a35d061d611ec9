// Jobs and their answers: what the parser hands to the engines, and the engines to the printer.
#ifndef JOB_H
#define JOB_H

#include "base.h"

#define MAX_DOT_LENGTH (UINT64_C(1) << 32)
#define MOST_NEGATIVE_KEY (UINT64_C(1) << 31) // as a magnitude
#define MAX_GEMM_SIDE UINT64_C(524288)
#define MAX_GEMM_VOLUME (UINT64_C(1) << 50)

enum { MAX_BATCH_JOBS = 1 << 15 };

typedef enum { KIND_DOT, KIND_GEMM, KIND_DIV, KIND_COUNT } Kind;

static const char *const kind_names[KIND_COUNT] = {"dot", "gemm", "div"};

typedef struct {
    uint64_t length;
    uint32_t key1, key2;
} Dot;

// P (rows x cols) = A (rows x depth) times B (depth x cols).
typedef struct {
    uint32_t rows, cols, depth, key1, key2;
    bool is_float;
} Gemm;

// div or mod. Zero is never negative.
typedef struct {
    uint64_t a, b; // magnitudes
    bool a_negative, b_negative, floor, remainder;
    uint8_t value_bits; // the type's largest value is 2^value_bits - 1
} Div;

typedef struct {
    Kind kind;
    union {
        Dot dot;
        Gemm gemm;
        Div div;
    } as;
} Job;

typedef enum {
    OUTCOME_PENDING,
    // Answers.
    OUTCOME_NUMBER,
    OUTCOME_NEGATIVE,
    OUTCOME_DIVISION_BY_ZERO,
    OUTCOME_OVERFLOW,
    // The line was refused.
    OUTCOME_SYNTAX,
    OUTCOME_OUT_OF_RANGE,
    OUTCOME_TOO_LONG,
    // The machine failed.
    OUTCOME_OUT_OF_MEMORY,
    OUTCOME_DEVICE,
    OUTCOME_WRONG,
    OUTCOME_COUNT
} Outcome;

typedef struct {
    uint64_t magnitude;
    Outcome outcome;
} Answer;

static inline Answer number_answer(uint64_t value) {
    return (Answer){value, OUTCOME_NUMBER};
}

static inline Status outcome_status(Outcome outcome) {
    if (outcome >= OUTCOME_OUT_OF_MEMORY)
        return STATUS_MACHINE;
    return outcome >= OUTCOME_SYNTAX ? STATUS_REFUSED : STATUS_OK;
}

#endif
