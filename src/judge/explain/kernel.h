// A kernel's exam, in words.
#ifndef JUDGE_EXPLAIN_KERNEL_H
#define JUDGE_EXPLAIN_KERNEL_H

#include "../kernel/exam.h"
#include "build_log.h"
#include "calls.h"
#include "endings.h"
#include "mistakes.h"

static void explain_unbuilt(const KernelExam *own, Result *result) {
    const Evidence *evidence = &own->exam.evidence;
    const SourceFile *file = own->exam.submission->kernel;
    if (own->refusal.is_refused) {
        add_text(&result->outcome, "%s", text_of(&own->refusal.outcome));
        add_text(&result->evidence, "%s", text_of(&own->refusal.evidence));
        result->error_place = own->refusal.error_place;
    } else if (*own->objection.words) {
        show_objection(result, file, &own->objection);
    } else if (is_build_failure(evidence->notebook->status)) {
        explain_build_log(result, "the kernel", evidence->notebook->build_log, source_text(file));
    } else if (evidence->ending.reason == END_MEMORY) {
        explain_ending(result, rules_of(own), evidence, "compiling");
    } else if (!explain_stopped_build(result, evidence->ending, "the kernel", BUILD_SECONDS)) {
        add_text(&result->outcome, "the kernel makes the device's compiler fail");
    }
}

static void explain_wrong_answer(const KernelExam *own, Result *result) {
    const Assignment *assignment = &own->plan.assignment;
    describe_attempt(&result->smallest, "smallest failing case", assignment, &own->smallest);
    if (own->picture.has_run && !is_picture(assignment, &own->smallest))
        describe_attempt(&result->larger, "a larger one", assignment, &own->picture);
    describe_outcome(&result->outcome, assignment, &own->smallest);
    add_text(&result->outcome, " for %s", text_of(&result->smallest.problem));
}

static void explain_kernel(Exam *exam) {
    const KernelExam *own = (KernelExam *)exam;
    const Assignment *assignment = &own->plan.assignment;
    const Notebook *notebook = exam->evidence.notebook;
    Result *result = &exam->result;
    const char *problem = text_of(&own->last_problem);
    if (!own->is_built || exam->failure == VERDICT_CE) {
        explain_unbuilt(own, result);
    } else if (!exam->failure) {
        add_text(&result->outcome, "%s is right on %zu problem%s",
                 assignment->launch_count > 1 ? "it" : assignment->launches[0].kernel, exam->passed,
                 plural(exam->passed));
        add_text(&result->times.work, "%s", problem);
    } else if (exam->failure == VERDICT_WA) {
        explain_wrong_answer(own, result);
    } else if (exam->failure == VERDICT_RE && notebook->status != CL_SUCCESS) {
        add_text(&result->outcome, "could not run on %s", problem);
    } else {
        explain_ending(result, rules_of(own), &exam->evidence, problem);
    }
    explain_failed_call(result, notebook, exam->failure != VERDICT_WA);
    if (own->is_built && !result->is_refused)
        show_launches(&result->launched, &own->plan, &exam->failing.key.sides);
}

#endif
