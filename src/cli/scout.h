// The scout is a thread that uses the time in which a core would idle: while a driver starts or
// builds a kernel, and while a GPU works. It reads a file's first batches, and
// precomputes the answers of all that have been read. While a GPU works on one of those batches, it
// prints the answers of the one before.
//
// It lives no longer than one batch, and it is the only thread that a short input adds.
#ifndef CLI_SCOUT_H
#define CLI_SCOUT_H

#include "intake.h"

// It starts as all zeros, but for the engine, the intake and the time.
typedef struct {
    bool has_core; // it is wanted, and the host has more than one
    // On a CPU the device needs every core, so its worker calls the scout off once it is ready.
    bool shares_cores;
    bool is_called_off; // accessed atomically
    bool has_seen_batch;

    Engine *engine;
    Intake *intake;
    CheckingTime *time;     // or NULL if answers are not checked, so that it only reads and prints
    Batch *batch;           // or NULL: the one that is being answered
    const Batch *unprinted; // or NULL: the batch before, if its answers have been left to the scout
    size_t first_to_print;
    sem_t has_printed;
    Writer out;

    bool is_running, is_printing;
    pthread_t thread;
} Scout;

// Returns whether no line is left to precompute.
static bool scout_batch(Scout *scout, Batch *batch, double seconds) {
    return !scout->time || precompute_batch(batch, seconds,
                                            (Precomputer){&scout->is_called_off, &scout->time->free,
                                                          !scout->shares_cores});
}

static void print_left_answers(Scout *scout) {
    scout->out.fd = STDOUT_FILENO;
    for (size_t i = scout->first_to_print; i < scout->unprinted->count; i++)
        put_answer(&scout->out, scout->unprinted->answers[i]);
    writer_flush(&scout->out);
    scout->unprinted = NULL;
}

// It cannot know how long it has. So the batches take turns, and each turn is twice as long as the
// last, which keeps the sample even and lets large jobs fit in the end.
static void *run_scout(void *argument) {
    Scout *scout = argument;
    Intake *intake = scout->intake;
    if (scout->unprinted) { // first, since a closed pipe must raise its signal
        print_left_answers(scout);
        sem_post(&scout->has_printed);
    }
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    if (!scout->batch)
        engine_touch_memory(scout->engine);
    bool is_done = false;
    for (uint64_t milliseconds = 1; !is_done && !is_raised(&scout->is_called_off);
         milliseconds *= 2) {
        while (!is_raised(&scout->is_called_off) && read_ahead(intake))
            continue;
        const bool has_others = intake->ahead_taken < intake->ahead_count;
        const double seconds = has_others ? 1e-3 * (double)milliseconds : __builtin_inf();
        is_done = !scout->batch || scout_batch(scout, scout->batch, seconds);
        for (size_t i = intake->ahead_taken; i < intake->ahead_count; i++)
            is_done &= scout_batch(scout, intake->ahead[i], seconds);
    }
    return NULL;
}

static bool is_worth_a_thread(const Batch *batch) {
    double cost = 0;
    for (size_t i = 0; i < batch->survey.count && cost < SHORT_FORMULA; i++) {
        const Stretch *stretch = &batch->survey.stretches[i];
        cost += stretch->count * formula_cost(&batch->jobs[stretch->whole.job]);
    }
    return cost >= SHORT_FORMULA && !is_raised(&batch->is_all_precomputed);
}

// With no batch, it is sent only if there is much to read before the run's first. Returns whether
// it has gone. Until recall_scout, the caller may not ask the intake for a batch.
static bool send_scout(Scout *scout, Batch *batch) {
    const Intake *intake = scout->intake;
    const bool is_late = scout->has_seen_batch && (scout->shares_cores || !batch);
    const bool clerks_precompute = intake->clerk && intake->checking_time;
    scout->has_seen_batch |= batch != NULL;
    scout->batch = batch;
    scout->is_called_off = false;
    const bool has_work = scout->has_core && !is_late && !clerks_precompute &&
                          ((can_read_ahead(intake) && is_flooded(intake)) ||
                           (batch && scout->time && is_worth_a_thread(batch)));
    const bool must_print = scout->unprinted != NULL;
    sem_init(&scout->has_printed, 0, 0);
    scout->is_running =
        (has_work || must_print) && start_small_thread(&scout->thread, run_scout, scout);
    scout->is_printing = must_print && scout->is_running;
    if (must_print && !scout->is_running)
        print_left_answers(scout);
    return scout->is_running;
}

// Waits until the batch before has been printed.
static void await_scouts_printing(Scout *scout) {
    if (scout->is_printing)
        await(&scout->has_printed);
    scout->is_printing = false;
}

static void recall_scout(Scout *scout) {
    __atomic_store_n(&scout->is_called_off, true, __ATOMIC_RELAXED);
    if (scout->is_running)
        pthread_join(scout->thread, NULL);
    scout->is_running = scout->is_printing = false;
}

// Whether the next batch is ready to start at once, so that its scout can print this one's answers
// from `first` on. If so, that is arranged.
static bool leave_to_scout(Scout *scout, const Batch *batch, size_t first) {
    recall_scout(scout);
    if (!scout->has_core || scout->shares_cores ||
        scout->intake->ahead_taken == scout->intake->ahead_count)
        return false;
    scout->unprinted = batch;
    scout->first_to_print = first;
    return true;
}

#endif
