// Judging a kernel.
#ifndef JUDGE_KERNEL_H
#define JUDGE_KERNEL_H

#include "baseline.h"
#include "calls.h"
#include "endings.h"
#include "wrong_kernel.h"

enum { MAX_PER_ITEM = 1 << 20 };

// Returns false if there is a line `// per-item` that does not have one number for each dimension.
static bool read_per_item(const char *source, size_t dimensions, uint32_t per_item[2]) {
    for (const char *line = skip_byte_order_mark(source); *line; line = next_line(line)) {
        const char *at = line + strspn(line, " \t");
        if (strncmp(at, "//", 2) != 0)
            continue;
        at += strspn(at, "/");
        at += strspn(at, " \t");
        if (strncasecmp(at, "per-item", 8) != 0)
            continue;
        at += 8 + strspn(at + 8, " \t:=");
        if (!isdigit((unsigned char)*at) && *at != '-')
            continue; // a sentence that happens to start so
        size_t count = 0;
        for (char *end; isdigit((unsigned char)*at); at = end + strspn(end, " \tx,")) {
            const unsigned long value = strtoul(at, &end, 10);
            if (count == dimensions || value < 1 || value > MAX_PER_ITEM)
                return false;
            per_item[count++] = (uint32_t)value;
        }
        if (count != dimensions)
            return false;
        if (per_item[0] > 1 || per_item[count - 1] > 1)
            break; // or else the template's own line may stand above the student's
    }
    return true;
}

// Returns whether the kernel can be launched, and otherwise gives CE.
static bool accept_kernel(const Submission *submission, Session *session) {
    Report *report = submission->report;
    const Greeting *greeting = &session->greeting;
    if (greeting->kind == KIND_COUNT) {
        set_mark(report, MARK_CE,
                 "there is no kernel with a name that the judge knows; the file has %s",
                 *greeting->mismatch ? excerpt(greeting->mismatch).text : "no kernel");
        for (size_t i = 0; i < KIND_COUNT; i++)
            put_line(&report->details, "%s kernel void %s(%s)", i ? "or      " : "expected",
                     kinds[i].assignment->kernel_name, kinds[i].assignment->parameters);
        return false;
    }
    const Assignment *assignment = assignment_of(session);
    if (*greeting->mismatch) {
        set_mark(report, MARK_CE, "%s has another signature: %s", assignment->kernel_name,
                 excerpt(greeting->mismatch).text);
        put_line(&report->details, "expected kernel void %s(%s)", assignment->kernel_name,
                 assignment->parameters);
        put_line(&report->details, "clbatch --template %s prints a kernel to start from",
                 kinds[greeting->kind].name);
        return false;
    }
    char *source = read_source(path_in(submission->box.files.text, submission->kernel_file).text);
    if (!source)
        files_failed(submission->judge);
    else if (!read_per_item(source, assignment->dimensions, session->per_item))
        set_mark(report, MARK_CE, "the per-item line of %s needs %s from 1 to %d",
                 assignment->kernel_name,
                 assignment->dimensions == 1 ? "one number" : "two numbers, columns and then rows,",
                 MAX_PER_ITEM);
    free(source);
    return source && report->mark == MARK_AC;
}

static void report_unbuilt_kernel(const Submission *submission, const Process *process) {
    Report *report = submission->report;
    if (process->notebook.status == CL_BUILD_PROGRAM_FAILURE)
        report_build_log(submission, "the kernel", process->notebook.build_log);
    else if (process->ending.reason == END_MEMORY)
        report_ending(report, &submission->judge->rules, process, "compiling");
    else if (!report_stopped_build(report, process, "the kernel"))
        set_mark(report, MARK_CE, "the kernel makes the device's compiler fail");
    report_failed_call(report, &process->notebook, true);
}

static RaceCheck check_kernel_races(const Submission *submission, const Session *real,
                                    const Examination *exam, double seconds) {
    Judge *judge = submission->judge;
    RaceCheck check = start_race_check(judge);
    if (check.excuse)
        return check;
    const Assignment *assignment = assignment_of(real);
    const uint64_t span[2] = {span_of(real, 0), span_of(real, 1)};
    const double deadline = seconds_now() + seconds;
    Session session = {.judge = judge,
                       .is_under_oclgrind = true,
                       .per_item = {real->per_item[0], real->per_item[1]}};
    start_session(&session, &submission->box, submission->kernel_file, BUILD_MEMORY);
    await_build(&session, deadline);
    session.greeting.kind = real->greeting.kind;

    // After the assignment's sizes comes the smallest failure, if it is small enough.
    Sides sides;
    for (size_t nth = 0; !session.is_broken; nth++) {
        const bool is_extra = !assignment->race_sides(nth, span, &sides);
        if (is_extra && !(exam->has_failed && volume_of(exam->smallest.problem.sides) <= 1 << 14))
            break;
        session.seconds_left = deadline - seconds_now();
        Attempt attempt = attempt_problem(&session,
                                          is_extra ? exam->smallest.problem.sides
                                                   : within_rules(&judge->rules, assignment, sides),
                                          judge->rules.seed + nth);
        free_attempt(&attempt);
        if (is_extra)
            break;
    }
    end_session(&session);
    read_oclgrind_log(&check, &session.process);
    close_process(&session.process);
    return check;
}

static void report_examination(const Submission *submission, const Session *session,
                               const Examination *exam) {
    Judge *judge = submission->judge;
    Report *report = submission->report;
    const Assignment *assignment = assignment_of(session);
    const Process *process = &session->process;
    report->launches = exam->launches;
    if (session->is_broken && !exam->has_failed) {
        report_ending(report, &judge->rules, process, exam->latest.text);
        if (process->notebook.status != CL_SUCCESS && report->mark == MARK_RE)
            set_mark(report, MARK_RE, "could not run on %s", exam->latest.text);
    } else {
        set_mark(report, MARK_AC, "%s is right on %" PRIu64 " problem%s", assignment->kernel_name,
                 exam->launches, plural(exam->launches));
    }

    const RaceCheck races = check_kernel_races(submission, session, exam, oclgrind_seconds(report));
    if (exam->has_failed)
        report_wrong_kernel(report, assignment, exam, &races);
    const bool has_failed_call = report_failed_call(report, &process->notebook, !exam->has_failed);
    if (report->mark >= MARK_RE && first_fault(&races) && !has_failed_call) {
        append(report->summary, sizeof report->summary, "; likely cause: ");
        append_fault(report->summary, sizeof report->summary, first_fault(&races));
    }
    report_race_check(submission, &races);
    if (has_right_answers(report)) {
        const Baseline *baseline = baseline_of(judge, &kinds[session->greeting.kind]);
        report->seconds = exam->seconds;
        show_times(report, exam->latest.text, baseline->template_seconds, baseline->own_seconds);
    }
}

static void judge_kernel(const Submission *submission) {
    Judge *judge = submission->judge;
    Session session = {.judge = judge};
    Examination exam = {0};
    show_step(judge, "building");
    start_session(&session, &submission->box, submission->kernel_file, judge->rules.memory_limit);
    const bool is_built = await_build(&session, seconds_now() + BUILD_SECONDS);
    const bool is_accepted = is_built && accept_kernel(submission, &session);
    if (is_accepted)
        examine_kernel(&session, &exam);
    end_session(&session);

    if (is_accepted)
        report_examination(submission, &session, &exam);
    else if (!is_built)
        report_unbuilt_kernel(submission, &session.process);
    close_process(&session.process);
    free_examination(&exam);
    if (!has_right_answers(submission->report) && (is_accepted || !is_built))
        check_machine(judge);
}

#endif
