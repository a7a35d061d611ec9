// Running a sample of a kernel's launches under the counter, on a problem of any size. That checks
// the sampled work-groups, and counts their work.
#ifndef JUDGE_ESTIMATE_SAMPLE_H
#define JUDGE_ESTIMATE_SAMPLE_H

#include "../diagnose/oclgrind.h"
#include "../kernel/session.h"
#include "../plugin/build.h"
#include "../task.h"

enum { SAMPLE_SEED = 1 }; // it is not the run's, so that every report has the same estimate

// It starts as all zeros, but for its task, and is freed with free_sample.
typedef struct {
    SideTask *task; // whose result gets the faults
    Sides (*choose_sides)(const Assignment *, const Rules *);
    CountingMode mode;

    LaunchPlan plan;
    Problem sizes;                 // the problem's key, and the lengths of its arrays
    Text description;              // of the problem
    size_t launches[MAX_LAUNCHES]; // which of the plan's have any work-items...
    size_t launch_count;           // ...and how many
    Text lines;                    // of the counter's file
    Counts counts;
    Evidence evidence; // of the latest run
} Sample;

static void free_sample(Sample *sample) {
    free(sample->description.bytes);
    free(sample->lines.bytes);
    free_counts(&sample->counts);
    free_evidence(&sample->evidence);
    free(sample);
}

static inline bool is_whole_sample(const Sample *sample) {
    return sample->launch_count > 0 && sample->counts.checked_count >= sample->launch_count;
}

// ---- one run ------------------------------------------------------------------------------------

// Keeps those of the order's launches that have work-items, from the nth of them up to `end`.
static void select_launches(Sample *sample, Order *order, size_t nth, size_t end) {
    const size_t count = order->launch_count;
    sample->launch_count = order->launch_count = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t *items = order->launches[i].items;
        if (items[0] * items[1] * items[2] == 0)
            continue;
        if (sample->launch_count >= nth && sample->launch_count < end)
            order->launches[order->launch_count++] = order->launches[i];
        sample->launches[sample->launch_count++] = i;
    }
}

// Puts those launches to a host. Only a counter's is told that nothing is to come back.
static void launch_some(Sample *sample, Session *session, Attempt *attempt, size_t nth,
                        size_t end) {
    Order *order = NEW(Order);
    write_order(session, attempt, order);
    select_launches(sample, order, nth, end);
    order->is_only_counted = session->target->is_oclgrind;
    for (size_t i = 0; i < MAX_VARIABLES; i++)
        if (order->uses[i] != ARRAY_NONE)
            order->uses[i] = attempt->problem.values[i].got ? ARRAY_SENT : ARRAY_SCRATCH;
    session->is_broken |= *session->objection.words != '\0';
    take_turn_on(session->box->judge, session->target);
    exchange(session, attempt, order);
    end_turn_on(session->box->judge, session->target);
    free(order);
}

// The problem gets its true sizes and numbers, but no arrays. `numbers` has room for those.
static bool make_blank_problem(const Assignment *assignment, Problem *problem, uint64_t *numbers,
                               Objection *objection) {
    Problem without_arrays = {.key = problem->key};
    EACH_VARIABLE (variable, assignment) {
        const size_t i = index_of(assignment, variable);
        without_arrays.values[i] = (Values){variable->rank == 0, .sent = &numbers[i]};
        problem->values[i].sent = &numbers[i];
    }
    fill_problem(assignment, &without_arrays, 0, objection);
    problem->base = (char *)numbers;
    problem->is_borrowed = true;
    return measure_arrays(assignment, problem, BUILD_MEMORY, objection);
}

// Counts the launches from the nth on, with the arrays of `attempt`. If that has no problem yet, it
// gets one. Returns whether the counter needs truer arrays for the launch that it stopped at.
static bool count_from(Sample *sample, Attempt *attempt, size_t nth, bool is_blank) {
    SideTask *task = sample->task;
    const Assignment *assignment = &sample->plan.assignment;
    Problem *problem = &attempt->problem;
    Counting counting;
    Result refusal = {0};
    uint64_t numbers[MAX_VARIABLES] = {0};
    prepare_counting(&counting, &task->box, sample->mode, is_blank);
    Session *session = start_session(&task->box, &counting.target, task->submission, &sample->plan);
    session->seconds_left = COUNTING_SECONDS;
    const bool is_built = await_plan(session, task->submission, &refusal);
    if (is_built && !problem->base) {
        problem->key = (ProblemKey){sample->choose_sides(assignment, &task->box.judge->rules),
                                    SAMPLE_SEED, FILL_RANDOM, false};
        session->is_broken |=
            is_blank ? !make_blank_problem(assignment, problem, numbers, &session->objection)
                     : !make_problem(&task->box, assignment, problem, ~problem->key.seed,
                                     &session->objection);
        sample->sizes = *problem;
        free(sample->description.bytes);
        sample->description = describe_problem(assignment, problem);
    }
    if (is_built && !session->is_broken)
        launch_some(sample, session, attempt, nth, SIZE_MAX);
    const bool has_run = !session->is_broken, has_problem = !*session->objection.words;
    if (is_blank)
        *problem = (Problem){0};
    free_evidence(&sample->evidence);
    sample->evidence = end_session(session);
    read_samples_log(&task->result, &sample->evidence);

    Text lines = read_counters_file(&counting);
    const char *lack = strstr(lines.bytes, "excuse " NEEDS_DATA);
    add_text(&sample->lines, "%.*s", (int)(lack ? lack - lines.bytes : (ptrdiff_t)lines.length),
             lines.bytes);
    if (!lack && (!has_run || lines.length == 0))
        add_text(&sample->lines, "excuse %s\n",
                 !is_built      ? "Oclgrind cannot build its optimised code"
                 : !has_problem ? "the problem that a GPU is timed on cannot be made here"
                                : why_uncounted(&sample->evidence));
    free_counts(&sample->counts);
    sample->counts = read_counts(sample->lines.bytes);
    free(lines.bytes);
    free_result(&refusal);
    return lack != NULL;
}

// ---- all the launches ---------------------------------------------------------------------------

// The device runs those launches, and the arrays that it leaves are sent from then on. The judge
// and a host then hold four copies of them.
static bool advance_on_device(Sample *sample, Attempt *attempt, size_t nth, size_t end) {
    SideTask *task = sample->task;
    const Assignment *assignment = &sample->plan.assignment;
    const Rules *rules = &task->box.judge->rules;
    if (!measure_arrays(assignment, &attempt->problem, rules->memory_limit / 4, &(Objection){0}))
        return false;
    EACH_VARIABLE (variable, assignment) {
        Values *values = &attempt->problem.values[index_of(assignment, variable)];
        if (variable->role == ROLE_SCRATCH && !values->got)
            values->sent = values->got = or_give_up(calloc(bytes_of(variable, values) + 1, 1));
    }
    Result refusal = {0};
    Session *session = start_session(&task->box, &on_device, task->submission, &sample->plan);
    session->seconds_left = rules->time_limit + BUILD_SECONDS;
    if (await_plan(session, task->submission, &refusal))
        launch_some(sample, session, attempt, nth, end);
    const bool has_run = session->is_built && !session->is_broken;
    for (Values *values = attempt->problem.values; values < attempt->problem.values + MAX_VARIABLES;
         values++)
        values->sent = values->got ? values->got : values->sent;
    Evidence evidence = end_session(session);
    free_evidence(&evidence);
    free_result(&refusal);
    return has_run;
}

// Making a large problem takes longer than counting it, and most kernels do the same work whatever
// their arrays hold. So the arrays are blank at first, and then filled. A launch that is steered by
// an earlier one's results gets those from the device.
static Sample *take_sample(SideTask *task, Sides (*choose)(const Assignment *, const Rules *),
                           CountingMode mode) {
    Sample *sample = NEW(Sample);
    Attempt attempt = {0};
    sample->task = task;
    sample->choose_sides = choose;
    sample->mode = mode;
    bool needs_data = mode == COUNT_ALL || count_from(sample, &attempt, 0, true);
    sample->lines.length = needs_data ? 0 : sample->lines.length;
    for (size_t nth = 0; needs_data && (needs_data = count_from(sample, &attempt, nth, false));) {
        const size_t stuck = sample->counts.checked_count;
        if (stuck <= nth || !advance_on_device(sample, &attempt, nth, stuck))
            break;
        nth = stuck;
    }
    if (needs_data && !*sample->counts.excuse)
        append(sample->counts.excuse, sizeof sample->counts.excuse, NEEDS_DATA);
    free_attempt(&attempt);
    return sample;
}

#endif
