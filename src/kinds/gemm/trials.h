// The products with known answers that the gemm kernels must give first.
#ifndef GEMM_TRIALS_H
#define GEMM_TRIALS_H

#include "../../opencl/route.h"
#include "formula.h"
#include "text.h"

static void add_gemm_trial(Trials *trials, uint32_t rows, uint32_t cols, uint32_t depth,
                           bool is_float) {
    Job job;
    set_gemm(&job, (Gemm){rows, cols, depth, 0x9E3779B9, 0x7F4A7C15, is_float});
    add_trial(trials, &job, answer_at_once(&gemm_formula, &job), write_gemm);
}

static void list_tiny_trials(Trials *trials) {
    add_gemm_trial(trials, 3, 5, 37, true);
    add_gemm_trial(trials, 5, 3, 37, false);
}

// These reach into all four quarters of the smaller tiles, and past a step of the deepest.
static void list_float_trials(Trials *trials) {
    add_gemm_trial(trials, 50, 61, 35, true);
}

static void list_uint_trials(Trials *trials) {
    add_gemm_trial(trials, 50, 61, 35, false);
}

#endif
