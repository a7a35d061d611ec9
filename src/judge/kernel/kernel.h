// Judging a kernel. Oclgrind checks it and counts its work while the device builds and tests it,
// and then it is timed alone.
#ifndef JUDGE_KERNEL_KERNEL_H
#define JUDGE_KERNEL_KERNEL_H

#include "../explain/build_log.h"
#include "baseline.h"
#include "estimate.h"
#include "races.h"

typedef struct {
    Box *box;
    const Submission *submission;
    Check ladder, recheck; // the latter is of the problem that the device failed on
    ProblemKey rechecked;
    SideTask estimate;
} KernelTrial;

static Examination *examine(KernelTrial *trial, const Target *target) {
    const Site *site = trial->box->site;
    // Another way of compiling may well be slower.
    Examination *exam = start_examination(trial->box, trial->submission, target,
                                          site->rules.time_limit * (target->how ? 4 : 1));
    show_step(site, "building");
    if (await_host(exam)) {
        show_step(site, "testing");
        test_kernel(exam);
    }
    if (first_failure(exam) == VERDICT_AC || (exam->problems > 0 && site->rules.runs_every_test)) {
        show_step(site, "looking for races");
        await_task(&trial->ladder.task);
        await_task(&trial->estimate);
    }
    if (first_failure(exam) == VERDICT_AC && trial->ladder.has_wrong_key)
        try_problem(exam, TEST_RANDOM, trial->ladder.wrong_key);
    show_step(site, "timing");
    time_kernel(exam);
    finish_examination(exam);
    return exam;
}

static inline bool is_compile_error(const Examination *exam) {
    return exam->refusal.is_refused || *exam->objection.words ||
           is_build_failure(exam->evidence.notebook->status);
}

// Runs the failing problem under Oclgrind. Returns whether the driver is suspect: the failure is no
// chance, and Oclgrind answers that problem rightly and has seen no fault anywhere.
static bool is_driver_suspect(KernelTrial *trial, const Examination *exam) {
    const Verdict verdict = first_failure(exam);
    if (verdict == VERDICT_AC || is_compile_error(exam) ||
        *exam->evidence.notebook->seen[SEEN_LARGE_GROUP])
        return false;
    if (verdict == VERDICT_CE) // the compiler itself has failed
        return is_on_cpu(trial->box->site) && is_clean(&trial->ladder);
    if (volume_of(failing_key(exam).sides) > 1 << 18)
        return false;
    show_step(trial->box->site, "trying the failing problem under Oclgrind");
    end_task(&trial->recheck.task, trial->box);
    trial->rechecked = failing_key(exam);
    start_check(&trial->recheck, trial->box, trial->submission, check_kernel, &trial->rechecked,
                RECHECK_SECONDS);
    if (!is_clean(&trial->recheck) && verdict == VERDICT_TLE &&
        trial->recheck.task.result.check_excuse == out_of_time)
        call_off_task(&trial->ladder.task); // it hangs there too
    await_task(&trial->ladder.task);
    return is_on_cpu(trial->box->site) && is_clean(&trial->recheck) &&
           !first_finding(&trial->ladder.task.result, FINDING_FAULT) && verdict != VERDICT_MLE &&
           verdict != VERDICT_OLE && (verdict != VERDICT_WA || exam->is_repeatable);
}

// Returns the examination that counts: the first whose failure, if it has one, is the student's.
static Examination *examine_fairly(KernelTrial *trial, Result *result) {
    const Site *site = trial->box->site;
    Examination *first = examine(trial, &on_device);
    if (!is_driver_suspect(trial, first))
        return first;
    for (size_t nth = 0; second_opinion(site, nth); nth++) {
        Examination *other = examine(trial, second_opinion(site, nth));
        if (other->pattern.all.passed > 0 && !is_driver_suspect(trial, other)) {
            note_second_opinion(result, site, other->target);
            free_examination(first);
            return other;
        }
        free_examination(other);
    }
    note_disagreement(trial->box, result, &first->evidence);
    return first;
}

// ---- the result ---------------------------------------------------------------------------------

static void explain_unbuilt(Box *box, const Examination *exam, Result *result) {
    const Evidence *evidence = &exam->evidence;
    if (exam->refusal.is_refused) {
        refuse_submission(result, "%s", text_of(&exam->refusal.outcome));
        add_text(&result->evidence, "%s", text_of(&exam->refusal.evidence));
        result->error_place = exam->refusal.error_place;
    } else if (*exam->objection.words && exam->objection.line.is_students) {
        refuse_lines(result, exam->submission->kernel, &exam->objection);
    } else if (*exam->objection.words) {
        machine_failed(box, "line %" PRIu32 " of the assignment: %s", exam->objection.line.number,
                       exam->objection.words);
    } else if (is_build_failure(evidence->notebook->status)) {
        explain_build_log(result, "the kernel", evidence->notebook->build_log,
                          source_text(exam->submission->kernel));
    } else if (evidence->ending.reason == END_MEMORY) {
        explain_ending(result, rules_of(exam), evidence, "compiling");
        result->tests[TEST_EDGES].verdict = VERDICT_MLE;
    } else if (!explain_stopped_build(result, evidence->ending, "the kernel")) {
        refuse_submission(result, "the kernel makes the device's compiler fail");
    }
    explain_failed_call(result, evidence->notebook, true);
}

static void explain_wrong_answer(const Examination *exam, Result *result) {
    const Assignment *assignment = &exam->plan.assignment;
    describe_attempt(&result->smallest, "smallest failing case", assignment, &exam->smallest);
    if (exam->picture.has_run && !is_picture(assignment, &exam->smallest))
        describe_attempt(&result->larger, "a larger one", assignment, &exam->picture);
    describe_outcome(&result->outcome, assignment, &exam->smallest);
    add_text(&result->outcome, " for %s", text_of(&result->smallest.problem));
    explain_pattern(result, &exam->pattern,
                    assignment->kind ? built_in_of(assignment)->if_only_squares_pass : NULL);
    explain_failed_call(result, exam->evidence.notebook, false);
}

// Whether a misaligned access crashes depends on the CPU, and it must not decide the verdict.
static void explain_breakdown(KernelTrial *trial, const Examination *exam, Result *result) {
    const Evidence *evidence = &exam->evidence;
    const LineFinding *fault = first_finding(result, FINDING_FAULT);
    if (evidence->notebook->status != CL_SUCCESS && first_failure(exam) == VERDICT_RE)
        add_text(&result->outcome, "could not run on %s", text_of(&exam->last_problem));
    else
        explain_ending(result, rules_of(exam), evidence, text_of(&exam->last_problem));
    explain_failed_call(result, evidence->notebook, true);
    if (fault && evidence->notebook->status == CL_SUCCESS)
        show_fault(&result->cause, fault);
    if (fault && strcmp(fault->name, MISALIGNED) == 0 && first_failure(exam) == VERDICT_RE &&
        !trial->ladder.task.result.check_excuse && !trial->recheck.task.result.check_excuse)
        for (size_t test = 0; test < KERNEL_TESTS; test++)
            if (exam->verdicts[test] == VERDICT_RE)
                result->tests[test].verdict = VERDICT_UB;
}

static void add_times(KernelTrial *trial, const Examination *exam, Baselines *baselines,
                      Result *result) {
    const Assignment *assignment = &exam->plan.assignment;
    add_text(&result->outcome, "%s is right on %" PRIu64 " problem%s",
             assignment->launch_count > 1 ? "it" : assignment->launches[0].kernel, exam->problems,
             plural(exam->problems));
    add_text(&result->times.work, "%s", text_of(&exam->timed_problem));
    result->times.own = timing_of(&exam->turns);
    if (assignment->kind) {
        const Baseline *baseline = baseline_of(trial->box, baselines, assignment->kind);
        result->times.template_kernel = baseline->template_kernel;
        result->times.clbatch = baseline->clbatch;
    }
    adopt_estimate(result, &trial->estimate.result);
}

static void explain_examination(KernelTrial *trial, const Examination *exam, Baselines *baselines,
                                Result *result) {
    const Verdict verdict = first_failure(exam);
    const Sides sides = failing_key(exam).sides;
    for (size_t test = 0; test < KERNEL_TESTS; test++)
        result->tests[test].verdict = exam->verdicts[test];
    result->launches = exam->problems * exam->plan.assignment.launch_count;
    show_launches(&result->launched, &exam->plan, &sides);
    adopt_check(result, &trial->ladder);
    if (trial->recheck.task.work)
        adopt_check(result, &trial->recheck);
    explain_what_was_seen(result, exam->evidence.notebook, false);
    if (verdict == VERDICT_AC)
        add_times(trial, exam, baselines, result);
    else if (verdict == VERDICT_WA)
        explain_wrong_answer(exam, result);
    else
        explain_breakdown(trial, exam, result);
}

static void judge_kernel(Box *box, const Submission *submission, Baselines *baselines,
                         Result *result) {
    KernelTrial trial = {box, submission, .estimate = {.work = estimate_kernel, submission}};
    plan_test(result, "edge cases");
    plan_test(result, "random sizes");
    plan_test(result, "timed problem");
    start_check(&trial.ladder, box, submission, check_kernel, NULL, KERNEL_CHECK_SECONDS);
    if (box->site->rules.checks_races)
        start_task(&trial.estimate, box);
    else
        add_excuse(&trial.estimate.result.estimate, trial.ladder.task.result.check_excuse);

    Examination *exam = examine_fairly(&trial, result);
    if (first_failure(exam) == VERDICT_CE || is_compile_error(exam))
        explain_unbuilt(box, exam, result);
    else
        explain_examination(&trial, exam, baselines, result);
    end_task(&trial.ladder.task, box);
    end_task(&trial.recheck.task, box);
    end_task(&trial.estimate, NULL); // no verdict depends on it
    if (first_failure(exam) != VERDICT_AC && !exam->refusal.is_refused &&
        !is_confirmed_wrong(result))
        check_machine(box, baselines, result);
    free_examination(exam);
}

#endif
