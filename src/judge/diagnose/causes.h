// The likely cause of a kernel's wrong answers, from how it fared on many problems.
#ifndef JUDGE_DIAGNOSE_CAUSES_H
#define JUDGE_DIAGNOSE_CAUSES_H

#include "../kernel/pattern.h"
#include "../result.h"

// One problem can fit a cause by chance. A certain cause must fit a third of them, and a hint more.
static Cause elect_cause(const Pattern *pattern) {
    Cause winner = {0};
    for (size_t i = 0, most = 0; i < COUNT_OF(pattern->causes); i++) {
        const Cause cause = pattern->causes[i];
        const size_t weight = pattern->votes[i] * (cause.is_certain ? 6 : 3);
        if (cause.words && weight >= 2 * pattern->diagnosed && weight > most) {
            winner = cause;
            most = weight;
        }
    }
    return winner;
}

// A family that passes says something only if most other problems fail.
static bool only_these_pass(const Pattern *pattern, Score family) {
    return family.passed > 0 && family.failed == 0 && pattern->all.failed >= 4 &&
           pattern->all.failed >= 2 * (pattern->all.passed - family.passed);
}

// The evidence, strongest first: a failure that needs NaNs as garbage, a mistake that explains
// every entry, squares that all pass, a write past the end that only rounded launches make, a fault
// that Oclgrind saw, and then mere hints. The cause stays empty if there is none.
static void weigh_pattern(Result *result, const Pattern *pattern) {
    const Cause shown = elect_cause(pattern);
    const bool needs_squares =
        pattern->squares.passed >= 3 && only_these_pass(pattern, pattern->squares);
    const bool lacks_guard = pattern->has_overrun && !pattern->overruns_exact_launch;
    if (pattern->needs_finite_garbage && !pattern->is_erratic && !first_fault(result))
        name_cause(result,
                   "it reads an output or a scratch array before it writes it; garbage can be "
                   "NaN, and even 0 times that is NaN");
    else if (first_fault(result) && !shown.is_certain && !needs_squares && !lacks_guard)
        result->blames_fault = true;
    else if (shown.is_certain ||
             (shown.words && !needs_squares && !pattern->has_overrun && !pattern->is_erratic))
        name_cause(result, shown.words);
    else if (lacks_guard)
        name_cause(
            result,
            "an edge guard is missing; the launch is rounded up to whole groups, so work-items "
            "past the end must write nothing");
    else if (needs_squares)
        name_cause(result,
                   pattern->if_only_squares_pass
                       ? pattern->if_only_squares_pass
                       : "it is right only when the sizes are equal; check where it uses each");
    else if (pattern->is_erratic)
        name_cause(result,
                   "the same problem gives different results, so they depend on the order in "
                   "which work-items run, or on memory that was never written");
    else if (only_these_pass(pattern, pattern->rounds) && !pattern->changes_input)
        name_cause(result,
                   "it is right for multiples of 128, so look at the last, partial tile or group");
}

#endif
