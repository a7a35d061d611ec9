// Judging a class: it judges each submission, and hands its Result to the reports.
//
// Data flows one way: submission -> runs -> evidence -> Result -> reports.
#ifndef JUDGE_CLASS_H
#define JUDGE_CLASS_H

#include "course.h"
#include "explain/files.h"
#include "kernel/kernel.h"
#include "program/program.h"

// A kernel's name would say which job it does, and a class has been set only one.
static inline bool lacks_job(const Class *class, const Submission *submission) {
    return submission->kernel && class->site.rules.needs_named_job;
}

// If the box has a fault afterwards, or the kernel lacks a job, there is no verdict.
static void judge_hand_in(Class *class, const HandIn *hand_in, Box *box, Submission *submission,
                          Result *result) {
    const Rules *rules = &class->site.rules;
    if (*box->fault ||
        !take_submission(box, hand_in->parts, hand_in->part_count, submission, result) ||
        lacks_job(class, submission))
        return;
    if (submission->program && class->suite.count == 0)
        generate_tests(&class->suite, rules);
    if (submission->program)
        judge_program(box, submission, &class->suite, &class->baselines, result);
    else
        judge_kernel(box, submission, &class->baselines, result);
    result->times.is_on_cpu = is_on_cpu(&class->site);
    if (rules->checks_races && was_cut_short(result) && result->check_excuse != out_of_time)
        check_oclgrind(box, &class->baselines);
    if (!has_right_answers(result))
        explain_files(result, text_of(&submission->names),
                      submission->program && submission->has_makefile && !rules->make_target);
    if (verdict_of(result) == VERDICT_NONE)
        machine_failed(box, "not every test could be run");
}

// A student of a download has no PATH here, so the command names what the student has.
static const char *path_to_repeat(const Class *class, const HandIn *hand_in) {
    const HandInPart *part = hand_in->parts;
    const bool has_path = hand_in->part_count == 1 &&
                          !starts_with(part->path, class->site.root.text) &&
                          (!part->name || strcmp(part->name, last_name(part->path)) == 0);
    return has_path                                          ? part->path
           : hand_in->part_count == 1 && is_file(part->path) ? part->name
                                                             : hand_in->name;
}

// Its command is to be freed.
static Heading write_heading(const Rules *rules, const char *name, const Text *options,
                             const char *path) {
    Text command = {0};
    add_text(&command, "clbatch --judge --seed %" PRIu64 "%s%s", rules->seed, text_of(options),
             *path == '-' ? " --" : "");
    add_shell_word(&command, path);
    return (Heading){name, command.bytes, rules->seed, rules->points, rules->profiles};
}

// The grader gets the whole Result, and the student's pages get what is left of it afterwards.
static void publish(Class *class, size_t nth, Result *result, Writer *out) {
    const Rules *rules = &class->site.rules;
    const HandIn *hand_in = &class->hand_ins.at[nth];
    const char *path = path_to_repeat(class, hand_in);
    const Heading heading = write_heading(rules, hand_in->name, &class->options, path);
    const Text report = write_text_report(result, &heading);
    record_verdict(&class->book, nth, result, &heading);
    if (class->book.folder) {
        const Path name = last_part(hand_in->name);
        const Heading shown =
            write_heading(rules, name.text, &class->shown_options, last_part(path).text);
        redact_result(result, &class->staff_lines, class->site.root.text);
        save_pages(&class->book, nth, result, &shown);
        free(shown.repeat);
    }
    for (const char *line = report.bytes; *line; line = strchr(line, '\n') + 1)
        put_line(out, "%.*s", (int)strcspn(line, "\n"), line);
    free(heading.repeat);
    free(report.bytes);
}

// One line for stderr. All but `joint` may hold any bytes.
static void tell(Writer *err, const char *first, const char *joint, const char *second) {
    Text words = {0};
    add_plain(&words, first);
    add_text(&words, "%s", joint);
    add_plain(&words, second);
    put_line(err, "clbatch: %s", words.bytes);
    free(words.bytes);
}

// Says on stderr, and in the marks, why it has no verdict.
static void pass_over(Class *class, size_t nth, const char *joint, const char *why, Writer *err) {
    tell(err, class->hand_ins.at[nth].name, joint, why);
    record_no_verdict(&class->book, nth, why);
}

static Status judge_nth(Class *class, size_t nth, Console *console) {
    const HandIn *hand_in = &class->hand_ins.at[nth];
    struct stat file;
    if (lstat(hand_in->parts->path, &file) != 0) {
        pass_over(class, nth, ": ", strerror(errno), &console->err);
        return STATUS_USAGE;
    }
    Box box = open_box(&class->site);
    Submission submission = {.assignment = class->assignment};
    Result result = {0};
    judge_hand_in(class, hand_in, &box, &submission, &result);
    close_box(&box, NULL);
    if (!class->site.rules.checks_races)
        result.check_excuse = without_oclgrind;
    const Status status = *box.fault                          ? STATUS_MACHINE
                          : lacks_job(class, &submission)     ? STATUS_USAGE
                          : verdict_of(&result) == VERDICT_AC ? STATUS_OK
                                                              : STATUS_REFUSED;
    if (status == STATUS_MACHINE)
        pass_over(class, nth, " has no verdict, because the machine failed: ", box.fault,
                  &console->err);
    else if (status == STATUS_USAGE)
        pass_over(class, nth, " has no verdict: ",
                  "it is a kernel, and no job was named; give --assignment FILE or --tests KIND",
                  &console->err);
    else
        publish(class, nth, &result, &console->out);
    free_result(&result);
    free_submission(&submission);
    return status;
}

// These are the run's last words, so that they are not lost among the verdicts.
static void tell_of_unchecked(const Marks *marks, Writer *err) {
    for (const Mark *mark = marks->at; mark < marks->at + marks->count; mark++) {
        if (!leads_unchecked(marks, mark))
            continue;
        const Text names = name_unchecked(marks, mark);
        Text words = {0};
        add_text(&words, "not checked to the end for races: %s", names.bytes);
        tell(err, words.bytes, ": ", mark->unchecked.bytes);
        free(words.bytes);
        free(names.bytes);
    }
    writer_flush(err);
}

static Status judge_class(Class *class, Console *console) {
    Status status = STATUS_OK;
    class->site.total = class->hand_ins.count;
    for (size_t nth = 0; nth < class->hand_ins.count; nth++) {
        class->site.number = nth + 1;
        status = worse(status, judge_nth(class, nth, console));
        writer_flush(&console->out);
    }
    save_csv(&class->book, true);
    tell_of_unchecked(&class->book.marks, &console->err);
    return class->book.has_failed ? STATUS_MACHINE : status;
}

#endif
