// Two ways in which a kernel can fail its tests and yet be right: it needs its multiplications and
// additions kept apart, or it was written for another size of work-group and does not say so.
#ifndef JUDGE_DIAGNOSE_LENIENCY_H
#define JUDGE_DIAGNOSE_LENIENCY_H

#include "../kernel/exam.h"

// By the launch's dimensions. The judge's own choice is not among them.
static const uint32_t other_usual_groups[3][5][3] = {
    {{256, 1, 1}, {128, 1, 1}, {32, 1, 1}, {512, 1, 1}, {1024, 1, 1}},
    {{16, 16, 1}, {32, 32, 1}, {32, 8, 1}, {4, 4, 1}},
    {{8, 8, 8}}};

// The submission is changed in that one way. It must pass the failing problem and a middling one.
static bool passes_as(const Exam *exam, const Submission *changed) {
    const KernelExam *own = (const KernelExam *)exam;
    const ProblemKey middling = {
        fit_sides(&own->plan.assignment, rules_of(own), sides_like(1201, 67, 35)),
        rules_of(own)->seed, FILL_RANDOM, false};
    const Exam like = {exam->box, changed, exam->target, .time_limit = exam->time_limit};
    return try_apart(&like, exam->target, exam->failing.key) == VERDICT_AC &&
           try_apart(&like, exam->target, middling) == VERDICT_AC;
}

// The dimensions of its launches that have no group, if their code could depend on that; or 0.
static size_t find_open_dimensions(const KernelExam *own) {
    const LaunchPlan *plan = &own->plan;
    for (size_t i = 0; i < plan->assignment.launch_count; i++)
        if (!plan->assignment.launches[i].group_dimensions && !signature_of(plan, i)->group[0] &&
            has_any_in_code(own->exam.submission->kernel, LIST("get_local_id", "get_group_id")))
            return plan->assignment.launches[i].dimensions;
    return 0;
}

// Returns whether there is a change with which it is worth judging again, and makes that.
static bool find_lenient_reading(const Exam *exam, Submission *changed) {
    const KernelExam *own = (const KernelExam *)exam;
    const Assignment *assignment = &own->plan.assignment;
    if (!changed->kernel || (exam->failure != VERDICT_WA && exam->failure != VERDICT_RE) ||
        *exam->box->fault)
        return false;
    changed->is_unfused = !assignment->kind && exam->failure == VERDICT_WA &&
                          !exam->result.has_strayed && !is_left_to_luck(&exam->result) &&
                          (assignment->has_tolerance || !exam->result.common_cause) &&
                          has_any_in_code(changed->kernel, LIST("float", "double"));
    if (changed->is_unfused && passes_as(exam, changed))
        return true;
    changed->is_unfused = false;
    const size_t dimensions = find_open_dimensions(own);
    for (size_t i = 0; dimensions > 0 && i < COUNT_OF(*other_usual_groups); i++) {
        memcpy(changed->group, other_usual_groups[dimensions - 1][i], sizeof changed->group);
        changed->group_dimensions = dimensions;
        if (changed->group[0] && passes_as(exam, changed))
            return true;
    }
    return false;
}

// `second` is what the changed submission has got. Where the group was at fault, so were the first
// result's findings, and a person decides the mark.
static void weigh_lenient_result(Result *first, Result *second, const Submission *changed) {
    if (changed->is_unfused && has_right_answers(second)) {
        const Result old = *first;
        *first = *second;
        *second = old;
        add_finding(first, NOTE_UNFUSED);
    } else if (!changed->is_unfused && verdict_of(second) == VERDICT_AC) {
        first->finding_count = 0;
        first->check_excuse = EXCUSE_NONE;
        first->blames_fault = first->was_checked = false;
        first->needs_other_group = true;
        first->common_cause = "it is right only in another size of work-group";
        clear_text(&first->cause);
        for (size_t i = 0; i < changed->group_dimensions; i++)
            add_text(&first->cause, "%s%" PRIu32, i ? " x " : "it is right in groups of ",
                     changed->group[i]);
        add_text(&first->cause,
                 "; to be launched so, put __attribute__((reqd_work_group_size(%" PRIu32
                 ", %" PRIu32 ", %" PRIu32 "))) before the kernel",
                 changed->group[0], changed->group[1], changed->group[2]);
    }
}

#endif
