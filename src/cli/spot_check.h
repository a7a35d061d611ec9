// The check that a tested driver gets by default: answers are compared with their formulas before
// they are printed, as far as a small share of the run's time allows.
//
// However little time is left, a driver that has begun to drop launches is caught. The last lines
// of each kernel's piece are always checked, and if their formulas are too long for that, the
// device must give its known answers again after the piece.
#ifndef CLI_SPOT_CHECK_H
#define CLI_SPOT_CHECK_H

#include "precompute.h"

// It starts as all zeros.
typedef struct {
    bool is_on;
    bool has_idle_cores; // the device is no CPU, so other threads can work while it does
    CheckingTime time;
    double clocked_at; // the time up to here has been counted

    Batch *batch;
} SpotCheck;

// This is a Worker's `needs_retest`.
static bool is_costly_to_check(const Job *job) {
    return formula_cost(job) > SHORT_FORMULA;
}

static void begin_spot_checks(SpotCheck *check, Batch *batch) {
    check->batch = batch;
    check->clocked_at = seconds_now();
}

static void end_spot_checks(SpotCheck *check) {
    __atomic_store_n(&check->batch->is_answered, true, __ATOMIC_RELAXED);
    clock_up(&check->time.answering, &check->clocked_at);
}

// ---- before printing ----------------------------------------------------------------------------

// A *witness* is one of a route's last lines. One cheap answer could be right by chance, as a
// quotient of 0 often is, so they are taken until their formulas have cost this much.
#define ENOUGH_WITNESSES 4000.0

// How many of the stretches start before line `end`.
static size_t stretches_before(const Survey *survey, size_t end) {
    size_t low = 0;
    for (size_t high = survey->count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (survey->stretches[middle].whole.job < end)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// Beside a GPU, other threads have usually checked far more lines than the caller's share would
// add.
static double seconds_left(const SpotCheck *check) {
    return seconds_to_check(&check->time) -
           (check->has_idle_cores ? seconds_of(&check->time.free) : 0);
}

// The witnesses and the large jobs come first, and then as many others as there is time for.
static void precompute_range(SpotCheck *check, size_t first, size_t end) {
    Batch *batch = check->batch;
    const Survey *survey = &batch->survey;
    CheckingTime *time = &check->time;
    const Precomputer precomputer = {&batch->is_answered, &time->paid, true};
    double witnessed_costs[MAX_ROUTES] = {0};
    size_t routes_left = survey->route_count;
    for (size_t nth = stretches_before(survey, end);
         nth-- > 0 && (routes_left > 0 || survey->highest_cost >= LONG_FORMULA);) {
        const Stretch *stretch = &survey->stretches[nth];
        const size_t from = max64(stretch->whole.job, first),
                     to = min64(stretch->whole.job + stretch->count, end);
        if (from >= to)
            break;
        double *witnessed = &witnessed_costs[place_of_route(survey, stretch->route)];
        if (stretch->cost == 0 || (*witnessed >= ENOUGH_WITNESSES && stretch->cost < LONG_FORMULA))
            continue;
        const double cost = formula_cost(&batch->jobs[from]);
        for (size_t i = to; i > from && *witnessed < ENOUGH_WITNESSES; i--) {
            if (cost <= SHORT_FORMULA && is_unseen(batch, i - 1))
                precompute_line(batch, i - 1, cost, precomputer);
            *witnessed += cost;
            routes_left -= *witnessed >= ENOUGH_WITNESSES;
        }
        if (cost >= LONG_FORMULA) {
            clock_up(&time->paid, &check->clocked_at);
            precompute_lines(batch, from, to, seconds_left(check), precomputer);
            check->clocked_at = seconds_now();
        }
    }
    clock_up(&time->paid, &check->clocked_at);
    precompute_lines(batch, first, end, seconds_left(check), precomputer);
    check->clocked_at = seconds_now();
}

// Whether each of lines first..end-1 that has been precomputed has that answer, or else an error.
static bool passes_spot_check(SpotCheck *check, size_t first, size_t end) {
    const Batch *batch = check->batch;
    clock_up(&check->time.answering, &check->clocked_at);
    if (!__atomic_load_n(&batch->is_all_precomputed, __ATOMIC_ACQUIRE))
        precompute_range(check, first, end);
    bool is_right = true;
    for (size_t i = first; i < end; i++) {
        const uint8_t *next = batch->formula_states[i] == FORMULA_DONE
                                  ? &batch->formula_states[i]
                                  : memchr(&batch->formula_states[i], FORMULA_DONE, end - i);
        if (!next)
            break;
        i = (size_t)(next - batch->formula_states);
        __atomic_thread_fence(__ATOMIC_ACQUIRE);
        is_right &= same_answer(batch->answers[i], batch->precomputed[i]) ||
                    outcome_status(batch->answers[i].outcome) != STATUS_OK;
    }
    clock_up(&check->time.paid, &check->clocked_at);
    return is_right;
}

#endif
