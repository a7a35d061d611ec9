// Working out a batch's answers by formula, apart from the device. That needs none of the device's
// results, so while a GPU works, a spare thread can do it for nothing. spot_check.h compares them.
#ifndef CLI_PRECOMPUTE_H
#define CLI_PRECOMPUTE_H

#include "batch.h"

// Formulas are priced in the unit of Route.cost. A thread does about this many in a second.
#define FORMULA_RATE 2.5e10
#define SHORT_FORMULA 1e7 // about the time of a few launches
#define LONG_FORMULA 1e8  // it is worth sharing among the cores

#define CHECKING_SHARE 0.02 // of the time spent answering
#define CHECKING_START 3e-3 // seconds, however short the run

// In nanoseconds, and accessed atomically. Waiting for input earns no time to check.
typedef struct {
    uint64_t answering;
    uint64_t paid; // checking that has held the answers up
    uint64_t free; // checking by other threads, in time that a core would have idled
} CheckingTime;

static inline double seconds_of(const uint64_t *nanoseconds) {
    return 1e-9 * (double)__atomic_load_n(nanoseconds, __ATOMIC_RELAXED);
}

// Adds the time since `*since`, which becomes the present.
static inline void clock_up(uint64_t *nanoseconds, double *since) { // NOLINT(*-non-const-parameter)
    const double now = seconds_now();
    __atomic_add_fetch(nanoseconds, (uint64_t)(1e9 * (now - *since)), __ATOMIC_RELAXED);
    *since = now;
}

// How long checking may still hold the answers up. What other threads have done counts towards the
// first milliseconds.
static double seconds_to_check(const CheckingTime *time) {
    const double start_left = CHECKING_START - seconds_of(&time->free);
    return (start_left > 0 ? start_left : 0) + CHECKING_SHARE * seconds_of(&time->answering) -
           seconds_of(&time->paid);
}

// How a thread goes about precomputing.
typedef struct {
    const bool *stop;      // it gives up when this is raised
    uint64_t *nanoseconds; // it adds its time to these as it goes
    bool may_share;        // a long formula among the cores
} Precomputer;

// ---- one line -----------------------------------------------------------------------------------

static inline double formula_cost(const Job *job) {
    const Route *route = formula_route(job);
    const Part whole = whole_part(route, job);
    return route->cost(&whole);
}

static inline bool is_raised(const bool *flag) {
    return __atomic_load_n(flag, __ATOMIC_RELAXED);
}

// A costly part is halved, so that cores can share it and it can be given up soon. The sum means
// nothing if `stop` has been raised. NOLINTNEXTLINE(misc-no-recursion)
static uint32_t sum_by_formula(const Job *job, Part part, const bool *stop) {
    const HostRoute *formula = job->kind->formula;
    Part rest;
    if (is_raised(stop))
        return 0;
    if (formula->route.cost(&part) <= SHORT_FORMULA / 4 || !formula->route.split(&part, &rest, 0))
        return (uint32_t)formula->answer(&(Task){job, &part, NULL}).magnitude;
    uint32_t second = 0;
#pragma omp task shared(second)
    second = sum_by_formula(job, rest, stop);
    const uint32_t first = sum_by_formula(job, part, stop);
#pragma omp taskwait
    return first + second;
}

// One core is left to the thread that feeds the device.
static inline int formula_threads(double cost, Precomputer precomputer) {
    return cost < LONG_FORMULA || !precomputer.may_share ? 1 : team_size() - (team_size() > 2);
}

static Answer answer_at_length(const Job *job, double cost, Precomputer precomputer) {
    const Part whole = whole_part(formula_route(job), job);
    uint32_t sum = 0;
#pragma omp parallel num_threads(formula_threads(cost, precomputer))
#pragma omp single
    sum = sum_by_formula(job, whole, precomputer.stop);
    return is_raised(precomputer.stop) ? (Answer){0, OUTCOME_PENDING} : number_answer(sum);
}

static inline bool is_unseen(const Batch *batch, size_t i) {
    return __atomic_load_n(&batch->formula_states[i], __ATOMIC_ACQUIRE) == FORMULA_PENDING;
}

// `cost` is that of its formula. Two threads may do this at once, since they write the same.
static inline void precompute_line(Batch *batch, size_t i, double cost, Precomputer precomputer) {
    const Job *job = &batch->jobs[i];
    const Answer answer = cost > SHORT_FORMULA ? answer_at_length(job, cost, precomputer)
                                               : answer_at_once(job->kind->formula, job);
    if (answer.outcome == OUTCOME_PENDING)
        return;
    __atomic_store_n(&batch->precomputed[i].magnitude, answer.magnitude, __ATOMIC_RELAXED);
    __atomic_store_n(&batch->precomputed[i].outcome, answer.outcome, __ATOMIC_RELAXED);
    __atomic_store_n(&batch->formula_states[i], FORMULA_DONE, __ATOMIC_RELEASE);
}

// ---- many lines ---------------------------------------------------------------------------------

// A walk over `count` lines in steps of this length meets each once, and wherever it stops, those
// that it has met are evenly spread. It is the golden section, or the next that shares no factor.
static size_t spreading_step(size_t count) {
    for (size_t step = count * 618 / 1000 + 1;; step++) {
        size_t a = count, b = step;
        for (size_t rest; b > 0; a = b, b = rest)
            rest = a % b;
        if (a == 1)
            return step;
    }
}

// Works on lines first..end-1, the last of them first, for at most that many seconds. Returns
// whether it did them all.
static bool precompute_lines(Batch *batch, size_t first, size_t end, double seconds,
                             Precomputer precomputer) {
    enum { BETWEEN_LOOKS = 20000 }; // the clock costs more than a cheap line does
    const size_t count = end - first, step = seconds > 0 ? spreading_step(count) : 0;
    double now = seconds_now(), unclocked = 0;
    const double deadline = now + seconds;
    size_t done = 0;
    for (size_t left = count, back = 0; left > 0 && now < deadline && !is_raised(precomputer.stop);
         left--, back = back + step < count ? back + step : back + step - count) {
        const size_t i = end - 1 - back;
        const double cost = is_unseen(batch, i) ? formula_cost(&batch->jobs[i]) : 0;
        const bool fits =
            cost < (deadline - now) * FORMULA_RATE * formula_threads(cost, precomputer);
        if (cost > 0 && fits)
            precompute_line(batch, i, cost, precomputer);
        done += fits;
        if ((unclocked += cost) > BETWEEN_LOOKS) {
            clock_up(precomputer.nanoseconds, &now);
            unclocked = 0;
        }
    }
    clock_up(precomputer.nanoseconds, &now);
    return done == count && !is_raised(precomputer.stop);
}

// For a thread that has nothing else to do. Returns whether every line is now precomputed.
static bool precompute_batch(Batch *batch, double seconds, Precomputer precomputer) {
    if (!is_raised(&batch->is_all_precomputed) &&
        (batch->count == 0 || precompute_lines(batch, 0, batch->count, seconds, precomputer)))
        __atomic_store_n(&batch->is_all_precomputed, true, __ATOMIC_RELEASE);
    return is_raised(&batch->is_all_precomputed);
}

#endif
