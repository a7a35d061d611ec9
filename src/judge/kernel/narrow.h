// Narrowing down how a kernel fails: the smallest case, and whether it fails alike each time.
#ifndef JUDGE_KERNEL_NARROW_H
#define JUDGE_KERNEL_NARROW_H

#include "exam.h"

// Shortens one side at a time, for as long as the problem still fails. The budget is counted in
// problems, so that load does not change the report.
static void shrink_failure(KernelExam *own) {
    const Assignment *assignment = &own->plan.assignment;
    double budget = 0x1p30;
    own->session->seconds_left = 2;
    for (bool has_shrunk = true; has_shrunk;) {
        has_shrunk = false;
        for (size_t i = 0; i < assignment->size_count; i++) {
            for (uint32_t step = own->smallest.problem.key.sides.of[i]; step > 0; step /= 2) {
                const ProblemKey old = own->smallest.problem.key;
                ProblemKey key = old;
                key.sides.of[i] -= min32(step, key.sides.of[i]);
                key.sides = fit_sides(assignment, rules_of(own), key.sides);
                if (volume_of(key.sides) >= volume_of(old.sides) || own->session->is_broken ||
                    budget < 0)
                    continue;
                Attempt attempt = attempt_problem(own->session, key);
                budget -= 0x1p22 + (double)attempt.problem.size;
                has_shrunk |= is_wrong(&attempt);
                keep_or_free(own, &attempt);
            }
        }
    }
}

static void repeat_failure(KernelExam *own) {
    const Assignment *assignment = &own->plan.assignment;
    const Attempt *first = &own->smallest;
    own->session->seconds_left = 2;
    for (int turn = 0; turn < 3 && !own->session->is_broken; turn++) {
        Attempt again = attempt_problem(own->session, first->problem.key);
        own->exam.is_repeatable &= !again.has_run || is_wrong(&again);
        own->pattern.is_erratic |=
            again.has_run &&
            (!is_wrong(&again) ||
             (first->wrong && !assignment->has_tolerance &&
              memcmp(values_of(assignment, &again, first->output)->got,
                     values_of(assignment, first, first->output)->got,
                     bytes_of(first->output, values_of(assignment, first, first->output))) != 0));
        free_attempt(&again);
    }
}

// If the NaNs are not what it fails on, finite garbage makes the plainer report.
static void try_finite_garbage(KernelExam *own) {
    ProblemKey key = own->smallest.problem.key;
    key.has_nans = false;
    Attempt attempt = attempt_problem(own->session, key);
    own->pattern.needs_finite_garbage = attempt.has_run && !is_wrong(&attempt);
    if (is_wrong(&attempt)) {
        free_attempt(&own->smallest);
        own->smallest = attempt;
    } else {
        free_attempt(&attempt);
    }
}

static bool kernel_passes(Exam *exam, const Target *target) {
    return try_apart(exam, target, exam->failing.key) == VERDICT_AC;
}

static void narrow_kernel(Exam *exam) {
    KernelExam *own = (KernelExam *)exam;
    exam->is_repeatable = true;
    if (exam->failure == VERDICT_WA)
        try_problems(own, TEST_RANDOM, count_problems(rules_of(own)));
    if (exam->failure == VERDICT_WA && own->session) {
        shrink_failure(own);
        if (own->smallest.problem.key.has_nans)
            try_finite_garbage(own);
        repeat_failure(own);
    }
    stop_host(own);
    exam->has_used_driver = !own->refusal.is_refused;
    exam->shows_mistake = own->refusal.is_refused || *own->objection.words;
    exam->objection = *own->objection.words && !own->refusal.is_refused ? &own->objection : NULL;
    exam->pattern = &own->pattern;
    exam->is_erratic = own->pattern.is_erratic;
    exam->is_checked = !own->is_built; // the compiler itself has failed
    exam->failing.key = exam->failure == VERDICT_WA ? own->smallest.problem.key : own->last_key;
    exam->failing.is_set = volume_of(exam->failing.key.sides) <= 1 << 18;
}

#endif
