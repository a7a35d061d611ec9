// The one driver for kernels and programs. It decides what is run, and in which order.
//
//     build --+-- test --> narrow down --+--> second opinion --> blame --> explain
//             +-- small check -----------+
//             +-- sample, and estimate --+
#ifndef JUDGE_TRIAL_H
#define JUDGE_TRIAL_H

#include "baseline.h"
#include "diagnose/blame.h"
#include "diagnose/leniency.h"
#include "estimate/estimate.h"
#include "explain/files.h"
#include "explain/kernel.h"
#include "explain/program.h"
#include "kernel/ladder.h"
#include "kernel/narrow.h"

// A group of 128 x 128 outputs takes a third of a kernel's seconds.
// clang-format off
static const Sort
    kernel_sort = {open_kernel_exam, run_kernel_test, run_kernel_case, run_kernel_turn,
                   narrow_kernel, kernel_passes, explain_kernel, close_kernel_exam, inspect_kernel,
                   sample_kernel, 30, false},
    program_sort = {open_program_exam, run_program_test, run_program_case, run_program_turn,
                    narrow_program, program_passes, explain_program, close_program_exam,
                    inspect_program, sample_program, 12, true},
    self_checking_sort = {open_program_exam, run_own_check, run_program_case, NULL,
                          narrow_program, program_passes, explain_program, close_program_exam,
                          inspect_program, NULL, 8, false};
// clang-format on

// Its last test and its sample each take a problem of a GPU's size, so nothing runs beside them.
static bool needs_much_memory(const Submission *submission) {
    return submission->assignment && submission->assignment->whole;
}

// ---- testing ------------------------------------------------------------------------------------

// Only marks need the tests after a failure, and even they are not worth a third TLE.
static bool goes_on(const Exam *exam) {
    return !*exam->box->fault && !exam->is_over &&
           (!exam->failure ||
            (exam->box->judge->rules.runs_every_test && exam->failure != VERDICT_CE &&
             count_tests(&exam->result, VERDICT_TLE) < 2));
}

static bool is_passing(const Exam *exam) {
    return !exam->failure && !*exam->box->fault;
}

// Nothing else of the submission's runs meanwhile. Each turn is checked, and so may fail.
static void time_if_wanted(Checks *checks, Exam *exam) {
    const Judge *judge = checks->box->judge;
    if (!(judge->times_kernels || checks->sort->is_timed_anywhere) || !checks->sort->run_turn ||
        !is_passing(exam) || exam->result.lacks_launch || is_left_to_luck(&exam->result) ||
        is_left_to_luck(&checks->small.task.result))
        return;
    await_sample(checks);
    show_step(judge, "timing");
    while (is_passing(exam) && wants_another_turn(&exam->turns))
        checks->sort->run_turn(exam);
}

// Another way of compiling may well be slower.
static Exam *examine(Checks *checks, const Target *target) {
    const Judge *judge = checks->box->judge;
    Exam *exam = checks->sort->open(&(Exam){checks->box, checks->submission, target,
                                            judge->rules.time_limit * (target->how ? 4 : 1),
                                            .result.sources = checks->submission->sources});
    for (size_t nth = 0; nth < exam->result.test_count && (nth == 0 || goes_on(exam)); nth++) {
        show_step(judge, exam->result.tests[nth].name);
        if (nth + 1 == exam->result.test_count && is_passing(exam) &&
            needs_much_memory(checks->submission))
            await_task(&checks->small.task);
        checks->sort->run_test(exam, nth);
    }
    show_step(judge, "looking for races");
    if (!checks->sort->sample)
        adopt_sampled_tests(checks, exam);
    if (is_passing(exam) && await_task(&checks->small.task) && checks->small.wrong.is_set)
        checks->sort->run_case(exam, &checks->small.wrong);
    exam->result.lacks_launch = judge->rules.needs_launch && exam->result.launches == 0 &&
                                count_tests(&exam->result, VERDICT_AC) > 0;
    time_if_wanted(checks, exam);
    checks->sort->narrow(exam);
    find_cause(checks, exam);
    return exam;
}

// ---- the second opinion -------------------------------------------------------------------------

// Returns the exam that counts: the first whose failure, if it has one, is the student's.
static Exam *examine_fairly(Checks *checks) {
    const Judge *judge = checks->box->judge;
    Exam *first = examine(checks, &on_device);
    if (!is_driver_suspect(checks, first))
        return first;
    for (size_t nth = 0; second_opinion(judge, nth); nth++) {
        Exam *other = examine(checks, second_opinion(judge, nth));
        if (!other->failure ||
            (other->passed > first->passed && !is_driver_suspect(checks, other))) {
            LineFinding *note =
                add_finding(&other->result, is_beyond_oclgrind(checks) && !checks->sort->sample
                                                ? NOTE_OTHER_COMPILING
                                                : NOTE_SECOND_OPINION);
            append(note->name, sizeof note->name, " %s", other->target->how);
            append(note->advice, sizeof note->advice, " %s %s.", judge->device->platform_name,
                   judge->device->driver_version);
            checks->sort->close(first);
            return other;
        }
        checks->sort->close(other);
    }
    if (checks->sort->sample || !is_beyond_oclgrind(checks))
        blame_disagreement(first);
    return first;
}

// ---- the result ---------------------------------------------------------------------------------

// Returns whether `lenient`, a copy of the submission, has been changed and is worth judging too.
// It may be NULL.
static bool judge_built(Checks *checks, Baselines *baselines, Proofs *proofs, Result *result,
                        Submission *lenient) {
    const Sort *sort = checks->sort;
    Box *box = checks->box;
    checks->small = (Check){.inspect = sort->inspect, .run.seconds_left = sort->check_seconds};
    if (sort->sample)
        start_check(&checks->small, box, checks->submission);
    // In a class, the cores have better uses until it is known to be right.
    if (box->judge->slots == 1 && !needs_much_memory(checks->submission) && !box->is_fixed)
        start_sample(checks);

    Exam *exam = examine_fairly(checks);
    settle_blame(checks, exam);
    sort->explain(exam);
    if (has_right_answers(&exam->result))
        adopt_estimate(&exam->result, await_sample(checks));
    end_check(&checks->small, box);
    end_check(&checks->recheck, box);
    end_task(&checks->sample, !exam->failure ? box : NULL);
    if (has_right_answers(&exam->result) && exam->turns.count > 0) {
        exam->result.times.own = timing_of(&exam->turns);
        exam->result.times.is_on_cpu = is_on_cpu(box->judge);
        time_rivals(exam, baselines);
    }
    check_the_machine(exam, proofs);
    const bool has_other_reading = lenient && find_lenient_reading(exam, lenient);
    free_result(result);
    *result = exam->result;
    exam->result = (Result){0};
    sort->close(exam);
    return has_other_reading;
}

static void refuse_unbuilt(Box *box, Result *result, const Submission *submission,
                           const Evidence *log) {
    if (box->is_fixed)
        check_failed_build(box, log);
    plan_program_tests(result, submission->suite);
    result->is_refused = true;
    explain_unbuilt_program(result, submission, &box->judge->rules, log);
}

static void judge_leniently(Box *box, const Submission *changed, Baselines *baselines,
                            Proofs *proofs, Result *result) {
    Checks checks = {.sort = &kernel_sort, box, changed};
    Result second = {0};
    judge_built(&checks, baselines, proofs, &second, NULL);
    weigh_lenient_result(result, &second, changed);
    free_result(&second);
}

// If the box has a fault afterwards, there is no verdict.
static void hold_trial(Box *box, const Submission *submission, Baselines *baselines, Proofs *proofs,
                       Result *result) {
    const Rules *rules = &box->judge->rules;
    Checks checks = {.sort = submission->kernel     ? &kernel_sort
                             : rules->checks_itself ? &self_checking_sort
                                                    : &program_sort,
                     box,
                     submission};
    Submission lenient = *submission;
    show_step(box->judge, "building");
    Evidence log = {0};
    if (!submission->kernel && !compile_program(box, submission, &log)) // a kernel's host builds it
        refuse_unbuilt(box, result, submission, &log);
    else if (judge_built(&checks, baselines, proofs, result, &lenient))
        judge_leniently(box, &lenient, baselines, proofs, result);
    if (verdict_of(result) == VERDICT_RE && result->has_crashed)
        explain_undeclared(result, text_of(&log.errors));
    free_evidence(&log);
    result->speeds = submission->kernel && submission->assignment ? submission->assignment->speeds
                                                                  : rules->speeds;
    if (!has_right_answers(result))
        explain_files(result, text_of(&submission->names),
                      submission->program && submission->has_makefile && !rules->make_target);
    if (verdict_of(result) == VERDICT_NONE)
        machine_failed(box, "not every test could be run");
}

#endif
