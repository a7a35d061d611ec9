// Counting a submission's work under Oclgrind: a kernel's on its timed problem, for an estimate of
// its time on a GPU, and a program's on one small test.
#ifndef JUDGE_ESTIMATE_ESTIMATE_H
#define JUDGE_ESTIMATE_ESTIMATE_H

#include "../kernel/session.h"
#include "../plugin/build.h"
#include "../program/run.h"
#include "../task.h"
#include "speed.h"

enum { ESTIMATE_SEED = 1 }; // it is not the run's, so that every report has the same estimate

// The built-in ones have numbers that change no cost, such as keys.
static void name_problem(Estimate *estimate, const Assignment *assignment, const Problem *problem) {
    const Text words = describe_problem(assignment, problem);
    snprintf(estimate->problem, sizeof estimate->problem, "%s",
             assignment->kind ? describe_sides(assignment, problem->key.sides).text : words.bytes);
    free(words.bytes);
}

static void launch_to_count(Session *session, Attempt *attempt, CountingMode mode) {
    Order *order = NEW(Order);
    write_order(session, attempt, order);
    order->is_only_counted = true;
    for (size_t i = 0; i < MAX_VARIABLES && mode == COUNT_BLANK_SAMPLE; i++)
        order->uses[i] = order->uses[i] == ARRAY_SENT ? ARRAY_SCRATCH : order->uses[i];
    session->is_broken |= *session->objection.words != '\0';
    exchange(session, attempt, order);
    free(order);
}

// Launches the problem with its true sizes and numbers, but without filling its arrays.
static void count_blank_problem(Session *session, ProblemKey key, Estimate *estimate) {
    const Assignment *assignment = &session->plan->assignment;
    uint64_t numbers[MAX_VARIABLES] = {0};
    Attempt attempt = {.problem = {.key = key, .base = (char *)numbers}};
    Problem without_arrays = attempt.problem;
    EACH_VARIABLE (variable, assignment) {
        const size_t i = index_of(assignment, variable);
        without_arrays.values[i] = (Values){variable->rank == 0, .sent = &numbers[i]};
        attempt.problem.values[i].sent = &numbers[i];
    }
    fill_problem(assignment, &without_arrays, 0, &session->objection);
    name_problem(estimate, assignment, &without_arrays);
    if (measure_arrays(assignment, &attempt.problem, BUILD_MEMORY, &session->objection))
        launch_to_count(session, &attempt, COUNT_BLANK_SAMPLE);
}

static void count_filled_problem(Session *session, ProblemKey key) {
    Attempt attempt = {.problem.key = key};
    if (make_problem(session->box, &session->plan->assignment, &attempt.problem, ~key.seed,
                     &session->objection))
        launch_to_count(session, &attempt, COUNT_SAMPLE);
    free_attempt(&attempt);
}

// Counts the problem that a GPU is timed on. The counts and the evidence are to be freed.
static Counts count_kernel(SideTask *task, CountingMode mode, Evidence *evidence) {
    Counting counting;
    LaunchPlan *plan = NEW(LaunchPlan);
    Result refusal = {0};
    prepare_counting(&counting, &task->box, mode);
    Session *session = start_session(&task->box, &counting.target, task->submission, plan);
    session->seconds_left = COUNTING_SECONDS;
    const bool is_built = await_plan(session, task->submission, &refusal);
    if (is_built) {
        // A speed is set for the whole timed problem, so no option may shrink that.
        const Rules *rules = plan->assignment.speeds.count ? &(Rules){0} : &task->box.judge->rules;
        const ProblemKey key = {timed_sides(&plan->assignment, rules, false), ESTIMATE_SEED,
                                FILL_RANDOM, false};
        if (mode == COUNT_BLANK_SAMPLE)
            count_blank_problem(session, key, &task->result.estimate);
        else
            count_filled_problem(session, key);
    }
    const bool has_run = !session->is_broken, has_problem = !*session->objection.words;
    *evidence = end_session(session);
    Counts counts = collect_counts(&counting);
    if (!*counts.excuse && (!is_built || !has_run || !has_problem || counts.launch_count == 0))
        append(counts.excuse, sizeof counts.excuse, "%s",
               !is_built      ? "Oclgrind cannot build its optimised code"
               : !has_problem ? "the problem that a GPU is timed on cannot be made here"
                              : why_uncounted(evidence));
    free_result(&refusal);
    free(plan);
    return counts;
}

// Fills the estimate of the task's result, and adds its findings of cost. Making a large problem
// takes longer than counting it, and most kernels do the same work whatever their arrays hold.
static void estimate_kernel(SideTask *task) {
    Result *result = &task->result;
    Evidence evidence;
    const char *const obstacle = lend_counter(&task->box);
    if (obstacle) {
        set_excuse(&result->estimate, obstacle);
        return;
    }
    Counts counts = count_kernel(task, COUNT_BLANK_SAMPLE, &evidence);
    if (counts.needs_data) {
        free_counts(&counts);
        free_evidence(&evidence);
        counts = count_kernel(task, COUNT_SAMPLE, &evidence);
    }
    if (*counts.excuse)
        set_excuse(&result->estimate, counts.excuse);
    else
        explain_speed(result, &counts,
                      (Origins){&task->submission->sources, evidence.notebook->sources});
    free_counts(&counts);
    free_evidence(&evidence);
}

// A program has no estimate, so an excuse is given only to one who has asked for the table.
static void profile_program(SideTask *task) {
    const Test *test = test_for_oclgrind(task->submission->suite);
    const char *excuse = test->is_secret ? "every test is secret" : lend_counter(&task->box);
    Counts counts = {0};
    if (!excuse) {
        Counting counting;
        prepare_counting(&counting, &task->box, COUNT_ALL);
        TestRun run = run_test(&task->box, test, &counting.target, 0, COUNTING_SECONDS);
        counts = collect_counts(&counting);
        if (counts.launch_count > 0)
            explain_small_test(
                &task->result, &counts,
                (Origins){&task->submission->sources, run.evidence.notebook->sources});
        else
            excuse = *counts.excuse ? counts.excuse : why_uncounted(&run.evidence);
        free_test_run(&run);
    }
    if (excuse && task->box.judge->rules.profiles)
        set_excuse(&task->result.estimate, excuse);
    free_counts(&counts);
}

#endif
