// Whose fault a failure is: the student's, the driver's, the staff's or the machine's. Both sorts
// of submission are blamed here, on what their runs have shown.
#ifndef JUDGE_DIAGNOSE_BLAME_H
#define JUDGE_DIAGNOSE_BLAME_H

#include "causes.h"
#include "check.h"
#include "proofs.h"
#include "tools.h"

// Oclgrind runs a few million operations a second. Its budgets are on its own clock, so load does
// not shorten them. This one is for the case that a submission has failed on.
#define RECHECK_SECONDS 5.0

// All that Oclgrind does for one submission.
typedef struct {
    const Sort *sort;
    Box *box;
    const Submission *submission;
    Check small, recheck; // the latter is of the case that the device failed on
    SideTask sample;      // of the largest launches, which also gives the estimate
} Checks;

static void start_sample(Checks *checks) {
    if (!checks->box->judge->rules.checks_races)
        set_excuse(&checks->sample.result.estimate, excuse_words[EXCUSE_LEFT_OUT]);
    else if (!checks->sample.work && checks->sort->sample)
        start_task(&checks->sample, checks->sort->sample, checks->box, checks->submission);
}

static Result *await_sample(Checks *checks) {
    start_sample(checks);
    return await_task(&checks->sample);
}

// For a sort whose tests are its sample. Only then is it known whether Oclgrind could run it all.
static void adopt_sampled_tests(Checks *checks, Exam *exam) {
    if (exam->target->how && exam->failure) // this exam is not going to count
        return;
    free_result(&checks->sample.result);
    checks->sample.result = exam->sampled;
    exam->sampled = (Result){0};
    add_text(&checks->small.facts, "%s", text_of(&exam->facts));
    keep_faults(&exam->result, &checks->sample.result);
    if (exam->is_light && exam->result.launches > 0 && !checks->small.task.work)
        start_check(&checks->small, checks->box, checks->submission);
    else if (!checks->small.task.work)
        checks->small.task.result.check_excuse = EXCUSE_TIME;
}

// Whether a program's small check has only lacked the time, the memory or a launch.
static bool is_beyond_oclgrind(Checks *checks) {
    const CheckExcuse excuse = await_task(&checks->small.task)->check_excuse;
    return !checks->submission->kernel &&
           (excuse == EXCUSE_TIME || excuse == EXCUSE_MEMORY || excuse == EXCUSE_NO_LAUNCH);
}

// ---- the student --------------------------------------------------------------------------------

// The driver took no part in the failure, or the evidence shows the mistake. A kernel's host is the
// judge's, so few of its calls can fail by the student's fault.
static bool is_clearly_own(const Exam *exam) {
    const Notebook *notebook = exam->evidence.notebook;
    return exam->shows_mistake || is_build_failure(notebook->status) ||
           *notebook->seen[SEEN_LARGE_GROUP] ||
           (!exam->submission->kernel && (has_failed_call(notebook) || notebook->calls == 0));
}

// The stand-in cannot know whether a kernel writes a buffer, but the witness has seen that.
static void confirm_suspicions(Result *result, Checks *checks) {
    for (size_t i = 0; i < result->suspicion_count; i++) {
        await_task(&checks->small.task);
        if (has_fact(&checks->small.facts, FACT_WROTE, result->suspicions[i].write))
            keep_finding(result, &result->suspicions[i].finding);
    }
}

typedef struct {
    const Sort *sort;
    Exam *exam;
} FailedExam;

static bool passes_on_device(void *subject, uint32_t switched_off) {
    const FailedExam *failed = subject;
    Target target = *failed->exam->target;
    target.switched_off = switched_off;
    return failed->sort->passes(failed->exam, &target);
}

// Looks for the cause of a failure that has been narrowed down. A submission that is right on the
// device and wrong under Oclgrind is tried there instead.
static void find_cause(Checks *checks, Exam *exam) {
    Result *result = &exam->result;
    confirm_suspicions(result, checks);
    if (!exam->failure && await_task(&checks->small.task)->check_excuse == EXCUSE_WRONG)
        experiment_under_oclgrind(&checks->small);
    else if ((exam->failure == VERDICT_WA || exam->failure == VERDICT_RE) && exam->is_repeatable &&
             !exam->is_erratic && !first_fault(result) && !has_failed_call(exam->evidence.notebook))
        run_experiments(result, exam->evidence.notebook->applied, passes_on_device,
                        &(FailedExam){checks->sort, exam});
}

// ---- the driver ---------------------------------------------------------------------------------

// Oclgrind may find the fault on the failing case. What hangs there too needs no longer check.
static void recheck(Checks *checks, const Exam *exam) {
    show_step(checks->box->judge, "trying the failing case under Oclgrind");
    end_check(&checks->recheck, checks->box);
    checks->recheck = (Check){.inspect = checks->sort->inspect,
                              .run = {.only = exam->failing, .seconds_left = RECHECK_SECONDS}};
    start_check(&checks->recheck, checks->box, checks->submission);
    if (await_task(&checks->recheck.task)->check_excuse == EXCUSE_TIME &&
        exam->failure == VERDICT_TLE)
        call_off_task(&checks->small.task);
}

// The driver is suspect if the failure is no chance, Oclgrind passes that case, and it has seen no
// fault anywhere.
static bool is_driver_suspect(Checks *checks, const Exam *exam) {
    if (!checks->sort->sample && is_beyond_oclgrind(checks)) // then only the sample has been seen
        return exam->failure == VERDICT_RE && exam->is_repeatable && !is_clearly_own(exam) &&
               is_on_cpu(checks->box->judge) && !first_fault(&exam->result);
    if (!exam->failure || is_clearly_own(exam) || is_left_to_luck(&exam->result) ||
        !(exam->is_checked || exam->failing.is_set) ||
        (exam->failure != VERDICT_TLE && is_left_to_luck(await_task(&checks->small.task))))
        return false;
    if (!exam->is_checked)
        recheck(checks, exam);
    return is_on_cpu(checks->box->judge) && exam->is_repeatable && exam->failure != VERDICT_MLE &&
           exam->failure != VERDICT_OLE && !first_fault(&exam->result) &&
           !first_fault(await_task(&checks->small.task)) &&
           is_clean(exam->is_checked ? &checks->small : &checks->recheck) &&
           !((checks->submission->kernel || exam->failure != VERDICT_TLE) &&
             first_fault(await_sample(checks)));
}

// No other way of compiling has helped, although Oclgrind finds nothing wrong.
static void blame_disagreement(Exam *exam) {
    const Ending ending = exam->evidence.ending;
    if (ending.reason == END_SIGNAL && ending.number == SIGABRT &&
        strstr(text_of(&exam->evidence.errors), "pocl"))
        machine_failed(exam->box, "the driver aborts on code that Oclgrind runs rightly; judge it "
                                  "on another device");
    add_finding(&exam->result, NOTE_DISAGREEMENT);
}

// Code that a GPU builds is never CE. Oclgrind's compiler has all of the language, but it also
// takes a call of a function that is defined nowhere, so the driver's log must name a feature
// unless Oclgrind has run the code too.
static void check_features(Checks *checks, const Exam *exam) {
    const Notebook *notebook = exam->evidence.notebook;
    if (exam->failure && *notebook->seen[SEEN_LACKED_FORMAT] && !exam->has_seen_secret)
        machine_failed(exam->box, "%s %s lacks a format of image that a GPU has; judge it on a GPU",
                       exam->box->judge->device->platform_name,
                       exam->box->judge->device->driver_version);
    if (exam->failure != VERDICT_CE || !is_build_failure(notebook->status) ||
        !is_on_cpu(checks->box->judge))
        return;
    if (!checks->small.task.work) // it has launched nothing, or too much for Oclgrind
        start_check(&checks->small, checks->box, checks->submission);
    const CheckExcuse excuse = await_task(&checks->small.task)->check_excuse;
    const char *log = notebook->build_log;
    const char *lack = strstr(log, "half'")           ? "the type half, which a GPU's driver has"
                       : strstr(log, "address space") ? "generic pointers, which PoCL 7 has"
                       : strstr(log, "symbol _Z") || strstr(log, "'_cl_") ||
                               *notebook->seen[SEEN_LACKED_FUNCTION] ||
                               (!excuse && strcmp(notebook->detail, WERROR_DETAIL) != 0)
                           ? "a built-in function; PoCL 7, or a GPU's driver, has more of those"
                           : NULL;
    if (lack && has_built(&checks->small, notebook->sources + notebook->failed_source))
        machine_failed(exam->box, "%s %s cannot build a kernel that a GPU can, since it lacks %s",
                       checks->box->judge->device->platform_name,
                       checks->box->judge->device->driver_version, lack);
}

// ---- the whole ----------------------------------------------------------------------------------

// The small check and the sample decide whether it counts as checked: a kernel needs both, and a
// program either. The second check can only add findings, or show that its answers are wrong. After
// a plain failure, no sample is worth its time.
static void adopt_checks(Checks *checks, Exam *exam) {
    Result *result = &exam->result;
    const Result *first = await_task(&checks->small.task), *second = &checks->recheck.task.result;
    const bool is_kernel = checks->submission->kernel, is_beyond = is_beyond_oclgrind(checks);
    keep_findings(result, first);
    keep_findings(result, second);
    confirm_suspicions(result, checks);
    result->check_excuse = first->check_excuse || second->check_excuse != EXCUSE_WRONG
                               ? first->check_excuse
                               : EXCUSE_WRONG;
    if (has_right_answers(result) || !checks->sort->sample ||
        ((!result->check_excuse || is_beyond) && !first_fault(result) &&
         (is_kernel || exam->failure < VERDICT_TLE))) {
        const Result *sample = await_sample(checks);
        keep_faults(result, sample);
        if (is_kernel ? !result->check_excuse
                      : is_beyond && (!sample->check_excuse || !checks->small.task.work))
            result->check_excuse = sample->check_excuse;
        add_text(&result->launched, "%s", text_of(&sample->launched));
    }
    result->was_checked = !result->check_excuse;
}

// Settles what the report is to say of the first failure. Nothing after this changes the verdict.
static void settle_blame(Checks *checks, Exam *exam) {
    Result *result = &exam->result;
    const Ending ending = exam->evidence.ending;
    check_features(checks, exam);
    if (exam->failure != VERDICT_CE && (result->launches > 0 || checks->submission->kernel))
        adopt_checks(checks, exam);
    if (exam->box->judge->rules.run_command &&
        (exam->failure == VERDICT_RE || result->lacks_launch) && !exam->has_seen_secret &&
        !first_fault(result))
        check_for_missing_tool(exam->box, &exam->evidence, result->launches > 0);
    if (exam->objection && !exam->objection->line.is_students)
        machine_failed(exam->box, "line %" PRIu32 " of the assignment: %s",
                       exam->objection->line.number, exam->objection->words);
    result->is_refused = exam->failure == VERDICT_CE && !exam->has_seen_secret;
    result->has_crashed = !checks->submission->kernel && exam->failure &&
                          ending.reason == END_SIGNAL && ending.number == SIGSEGV;
    if (exam->pattern && exam->failure == VERDICT_WA)
        weigh_pattern(result, exam->pattern);
    else if (exam->failure && exam->failure != VERDICT_CE)
        result->blames_fault = first_fault(result) && !has_failed_call(exam->evidence.notebook) &&
                               (checks->submission->kernel || exam->failure != VERDICT_TLE);
    if (!result->blames_fault && exam->needs_earlier_lines && exam->is_repeatable)
        name_cause(result, "something is left over from an earlier line, such as a sum or a buffer "
                           "that is not cleared");
}

// Before a submission is blamed, Oclgrind must agree, or else the machine must prove itself.
static void check_the_machine(const Exam *exam, Proofs *proofs) {
    const Result *result = &exam->result;
    const bool is_confirmed = is_left_to_luck(result) ||
                              (exam->failure == VERDICT_WA && result->check_excuse == EXCUSE_WRONG);
    if (exam->failure && exam->has_used_driver && !is_confirmed)
        prove_device(exam->box, proofs, !result->is_refused);
    if (was_cut_short(result) && result->check_excuse > EXCUSE_TIME)
        prove_oclgrind(exam->box, proofs);
}

#endif
