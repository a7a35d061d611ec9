// The one driver for kernels and programs. It alone decides what is run, and whom a failure is
// blamed on.
//
//     build --+-- test --> narrow down --+--> second opinion --> time --> explain
//             +-- check under Oclgrind --+
//             +-- estimate --------------+
#ifndef JUDGE_TRIAL_H
#define JUDGE_TRIAL_H

#include "baseline.h"
#include "diagnose/check.h"
#include "estimate/estimate.h"
#include "explain/files.h"
#include "explain/kernel.h"
#include "explain/program.h"
#include "kernel/ladder.h"
#include "kernel/narrow.h"

// Oclgrind runs a few million operations a second. Its budgets are on its own clock, so load does
// not shorten them. This one is for the case that a submission has failed on.
#define RECHECK_SECONDS 5.0

typedef struct {
    Exam *(*open)(const Exam *like);
    void (*run_test)(Exam *, size_t nth);
    void (*run_case)(Exam *, const TestCase *);
    void (*run_turn)(Exam *); // of its timing
    void (*narrow)(Exam *);   // its failure, if it has one; then nothing of it runs any more
    void (*explain)(Exam *);
    void (*close)(Exam *);
    void (*inspect)(Box *, const Submission *, CheckRun *);
    void (*estimate)(SideTask *);
    double check_seconds;
    bool is_timed_anywhere; // its host's code takes as long beside a CPU as beside a GPU
} Sort;

// A group of 128 x 128 outputs takes a third of a kernel's seconds.
// clang-format off
static const Sort
    kernel_sort = {open_kernel_exam, run_kernel_test, run_kernel_case, run_kernel_turn,
                   narrow_kernel, explain_kernel, close_kernel_exam, inspect_kernel,
                   estimate_kernel, 30, false},
    program_sort = {open_program_exam, run_program_test, run_program_case,
                    run_program_turn, narrow_program, explain_program, close_program_exam,
                    inspect_program, profile_program, 12, true};
// clang-format on

typedef struct {
    const Sort *sort;
    Box *box;
    const Submission *submission;
    Check check, recheck; // the latter is of the case that the device failed on
    SideTask estimate;
} Trial;

// Its last test and its estimate each take a problem of a GPU's size, so nothing runs beside them.
static bool needs_much_memory(const Trial *trial) {
    return trial->submission->assignment && trial->submission->assignment->whole;
}

static void start_estimate(Trial *trial) {
    if (!trial->box->judge->rules.checks_races)
        set_excuse(&trial->estimate.result.estimate, excuse_words[EXCUSE_LEFT_OUT]);
    else if (!trial->estimate.work)
        start_task(&trial->estimate, trial->sort->estimate, trial->box, trial->submission);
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
static void time_if_wanted(Trial *trial, Exam *exam) {
    const Judge *judge = trial->box->judge;
    if (!(judge->times_kernels || trial->sort->is_timed_anywhere) || !is_passing(exam) ||
        exam->result.lacks_launch || is_left_to_luck(&exam->result) ||
        is_left_to_luck(&trial->check.task.result))
        return;
    start_estimate(trial);
    await_task(&trial->estimate);
    show_step(judge, "timing");
    while (is_passing(exam) && wants_another_turn(&exam->turns))
        trial->sort->run_turn(exam);
}

// Another way of compiling may well be slower.
static Exam *examine(Trial *trial, const Target *target) {
    const Judge *judge = trial->box->judge;
    Exam *exam = trial->sort->open(&(Exam){trial->box, trial->submission, target,
                                           judge->rules.time_limit * (target->how ? 4 : 1),
                                           .result.sources = trial->submission->sources});
    for (size_t nth = 0; nth < exam->result.test_count && (nth == 0 || goes_on(exam)); nth++) {
        show_step(judge, exam->result.tests[nth].name);
        if (nth + 1 == exam->result.test_count && is_passing(exam) && needs_much_memory(trial))
            await_task(&trial->check.task);
        trial->sort->run_test(exam, nth);
    }
    show_step(judge, "looking for races");
    if (is_passing(exam) && await_task(&trial->check.task) && trial->check.wrong.is_set)
        trial->sort->run_case(exam, &trial->check.wrong);
    exam->result.lacks_launch = judge->rules.needs_launch && exam->result.launches == 0 &&
                                count_tests(&exam->result, VERDICT_AC) > 0;
    time_if_wanted(trial, exam);
    trial->sort->narrow(exam);
    return exam;
}

// ---- the second opinion -------------------------------------------------------------------------

// Oclgrind may find the fault on the failing case. What hangs there too needs no longer check.
static void recheck(Trial *trial, const Exam *exam) {
    show_step(trial->box->judge, "trying the failing case under Oclgrind");
    end_task(&trial->recheck.task, trial->box);
    trial->recheck = (Check){.inspect = trial->sort->inspect,
                             .run = {.only = exam->failing, .seconds_left = RECHECK_SECONDS}};
    start_check(&trial->recheck, trial->box, trial->submission);
    if (await_task(&trial->recheck.task)->check_excuse == EXCUSE_TIME &&
        exam->failure == VERDICT_TLE)
        call_off_task(&trial->check.task);
}

// It is, if the failure is no chance, and Oclgrind passes that case and has seen no fault anywhere.
static bool is_driver_suspect(Trial *trial, const Exam *exam) {
    if (!exam->failure || exam->is_clearly_own || is_left_to_luck(&exam->result) ||
        !(exam->is_checked || exam->failing.is_set) ||
        (exam->failure != VERDICT_TLE && is_left_to_luck(await_task(&trial->check.task))))
        return false;
    if (!exam->is_checked)
        recheck(trial, exam);
    return is_on_cpu(trial->box->judge) && exam->is_repeatable && exam->failure != VERDICT_MLE &&
           exam->failure != VERDICT_OLE && !first_fault(&exam->result) &&
           !first_fault(await_task(&trial->check.task)) &&
           is_clean(exam->is_checked ? &trial->check : &trial->recheck);
}

// Returns the exam that counts: the first whose failure, if it has one, is the student's.
static Exam *examine_fairly(Trial *trial) {
    const Judge *judge = trial->box->judge;
    Exam *first = examine(trial, &on_device);
    if (!is_driver_suspect(trial, first))
        return first;
    for (size_t nth = 0; second_opinion(judge, nth); nth++) {
        Exam *other = examine(trial, second_opinion(judge, nth));
        if (!other->failure ||
            (other->passed > first->passed && !is_driver_suspect(trial, other))) {
            LineFinding *note = add_finding(&other->result, NOTE_SECOND_OPINION);
            append(note->name, sizeof note->name, " %s", other->target->how);
            append(note->advice, sizeof note->advice, " %s %s.", judge->device->platform_name,
                   judge->device->driver_version);
            trial->sort->close(first);
            return other;
        }
        trial->sort->close(other);
    }
    const Ending ending = first->evidence.ending;
    if (ending.reason == END_SIGNAL && ending.number == SIGABRT &&
        strstr(text_of(&first->evidence.errors), "pocl"))
        machine_failed(trial->box, "the driver aborts on code that Oclgrind runs rightly; judge "
                                   "it on another device");
    add_finding(&first->result, NOTE_DISAGREEMENT);
    return first;
}

// ---- the result ---------------------------------------------------------------------------------

// The first check decides whether it counts as checked. The second can only add findings, or show
// that its answers are wrong.
static void adopt_checks(Trial *trial, Result *result) {
    const Result *first = await_task(&trial->check.task), *second = &trial->recheck.task.result;
    keep_findings(result, first);
    keep_findings(result, second);
    result->check_excuse = first->check_excuse || second->check_excuse != EXCUSE_WRONG
                               ? first->check_excuse
                               : EXCUSE_WRONG;
    result->was_checked = !result->check_excuse;
}

// Before a submission is blamed, Oclgrind must agree, or else the machine must prove itself.
static void check_the_machine(Trial *trial, const Exam *exam, Proofs *proofs) {
    const Result *result = &exam->result;
    const bool is_confirmed = is_left_to_luck(result) ||
                              (exam->failure == VERDICT_WA && result->check_excuse == EXCUSE_WRONG);
    if (exam->failure && exam->has_used_driver && !is_confirmed)
        prove_device(trial->box, proofs, !result->is_refused);
    if (was_cut_short(result) && result->check_excuse > EXCUSE_TIME)
        prove_oclgrind(trial->box, proofs);
}

static void judge_built(Trial *trial, Baselines *baselines, Proofs *proofs, Result *result) {
    const Sort *sort = trial->sort;
    trial->check = (Check){.inspect = sort->inspect, .run.seconds_left = sort->check_seconds};
    start_check(&trial->check, trial->box, trial->submission);
    // In a class, the cores have better uses until it is known to be right.
    if (trial->box->judge->slots == 1 && !needs_much_memory(trial))
        start_estimate(trial);

    Exam *exam = examine_fairly(trial);
    if (exam->failure != VERDICT_CE && (exam->result.launches > 0 || trial->submission->kernel))
        adopt_checks(trial, &exam->result);
    sort->explain(exam);
    if (has_right_answers(&exam->result)) {
        start_estimate(trial);
        adopt_estimate(&exam->result, await_task(&trial->estimate));
    }
    end_task(&trial->check.task, trial->box);
    end_task(&trial->recheck.task, trial->box);
    end_task(&trial->estimate, NULL); // no verdict depends on it
    if (has_right_answers(&exam->result) && exam->turns.count > 0) {
        exam->result.times.own = timing_of(&exam->turns);
        exam->result.times.is_on_cpu = is_on_cpu(trial->box->judge);
        time_rivals(exam, baselines);
    }
    check_the_machine(trial, exam, proofs);
    free_result(result);
    *result = exam->result;
    exam->result = (Result){0};
    sort->close(exam);
}

// If the box has a fault afterwards, there is no verdict.
static void hold_trial(Box *box, const Submission *submission, Baselines *baselines, Proofs *proofs,
                       Result *result) {
    Trial trial = {.sort = submission->kernel ? &kernel_sort : &program_sort, box, submission};
    show_step(box->judge, "building");
    Evidence log = {0};
    if (submission->kernel || compile_program(box, submission, &log)) // a kernel's host builds it
        judge_built(&trial, baselines, proofs, result);
    else
        explain_unbuilt_program(result, submission, box->judge->rules.make_target, &log);
    if (verdict_of(result) == VERDICT_RE && result->has_crashed)
        explain_undeclared(result, text_of(&log.errors));
    free_evidence(&log);
    if (submission->kernel && submission->assignment)
        result->speeds = submission->assignment->speeds;
    if (!has_right_answers(result))
        explain_files(result, text_of(&submission->names),
                      submission->program && submission->has_makefile &&
                          !box->judge->rules.make_target);
    if (verdict_of(result) == VERDICT_NONE)
        machine_failed(box, "not every test could be run");
}

#endif
