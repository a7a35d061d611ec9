// How a kernel has fared on many problems. diagnose/causes.h reads a cause from it.
#ifndef JUDGE_KERNEL_PATTERN_H
#define JUDGE_KERNEL_PATTERN_H

#include "../../kinds/assignment.h"

// How a family of problems has fared.
typedef struct {
    size_t passed, failed;
} Score;

// It starts as all zeros.
typedef struct {
    Cause causes[8];            // that the wrong entries themselves show...
    size_t votes[8];            // ...in so many problems...
    size_t diagnosed;           // ...of these
    bool has_overrun;           // it wrote past the end of an array
    bool overruns_exact_launch; // also where no launch was rounded up
    bool changes_input;
    bool is_erratic;           // the same problem has given different results
    bool needs_finite_garbage; // its smallest failure is right once its outputs start with no NaN
    Score all, squares;        // the latter have equal sizes
    Score rounds;              // their sizes are multiples of 128
    const char *if_only_squares_pass; // the assignment's words for that, or NULL
} Pattern;

static void vote_for(Pattern *pattern, Cause cause) {
    size_t i = 0;
    while (i + 1 < COUNT_OF(pattern->causes) && pattern->votes[i] &&
           pattern->causes[i].words != cause.words)
        i++;
    pattern->causes[i] = cause;
    pattern->votes[i]++;
    pattern->diagnosed++;
}

#endif
