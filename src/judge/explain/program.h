// A program's build and its exam, in words.
#ifndef JUDGE_EXPLAIN_PROGRAM_H
#define JUDGE_EXPLAIN_PROGRAM_H

#include "../program/exam.h"
#include "build_log.h"
#include "calls.h"
#include "endings.h"

// Ninja and Meson write their errors to stdout.
static const char *telling_stream(const Evidence *log) {
    const char *errors = text_of(&log->errors), *output = text_of(&log->output);
    return !*errors || (!*first_error_line(errors) && *first_error_line(output)) ? output : errors;
}

// For a build that has left no program.
static void explain_unbuilt_program(Result *result, const Submission *submission,
                                    const Rules *rules, const Evidence *log) {
    const char *what = rules->run_command   ? "the project"
                       : rules->make_target ? rules->make_target
                                            : submission->program->name;
    if (ended_well(log->ending))
        add_text(&result->outcome, "make %s leaves no program named %s", what, what);
    else if (!explain_stopped_build(result, log->ending, what,
                                    takes_projects(rules) ? PROJECT_BUILD_SECONDS : BUILD_SECONDS))
        explain_build_log(result, what, telling_stream(log), "");
}

static void show_start_of_input(Result *result, const Test *test) {
    const Text text = read_file(test->input_path ? test->input_path : "", 1024);
    if (test->arguments.count > 0)
        add_text(&result->evidence, "its arguments:");
    for (size_t i = 0; i < test->arguments.count; i++)
        add_text(&result->evidence, " %s%s", excerpt(test->arguments.at[i]).text,
                 i + 1 < test->arguments.count ? "" : "\n");
    if (test->input_path)
        add_text(&result->evidence, "%s %s\n", test->name, text.length ? "starts:" : "is empty");
    const char *line = skip_byte_order_mark(text.bytes);
    for (int i = 0; i < 3 && *line; i++, line = next_line(line))
        add_text(&result->evidence, "  | %s\n", excerpt(line).text);
    free(text.bytes);
}

static void explain_wrong_output(const ProgramExam *own, Result *result) {
    const TestRun *run = &own->run;
    const Evidence *evidence = &own->exam.evidence;
    const Comparison *comparison = &run->comparison;
    const bool is_silent = evidence->output.length == 0 && !own->exam.box->judge->rules.output_file;
    add_text(&result->outcome, "%s on %s",
             is_silent              ? "printed nothing"
             : run->headline.length ? run->headline.bytes
                                    : comparison_headline(comparison).text,
             own->test->name);
    if (own->hint && !has_failed_call(evidence->notebook))
        add_text(&result->outcome, "; %s", own->hint);

    Writer *lines = NEW(Writer); // it has no file, and the few lines fit in its buffer
    show_comparison(lines, comparison, 3);
    add_text(&result->evidence, "%s%.*s", text_of(&run->wrong_words), (int)lines->used,
             lines->buffer);
    free(lines);
    if (comparison->got_lines < comparison->expected_lines || evidence->output.length == 0)
        show_end_of(result, &evidence->errors, "stderr");
}

// Nothing that the program had a say in is shown, since it may hold the secret.
static void explain_secret_failure(Result *result, const Exam *exam, const Test *test) {
    const char *name = test->name;
    const Evidence bare = {exam->evidence.ending, exam->evidence.limits, .notebook = NULL};
    if (exam->failure == VERDICT_CE)
        add_text(&result->outcome, "its kernel does not compile on %s", name);
    else if (exam->failure == VERDICT_WA)
        add_text(&result->outcome, "the output is wrong on %s", name);
    else if (exam->failure == VERDICT_RE && bare.ending.reason != END_PROCESSES)
        add_text(&result->outcome, "%s on %s",
                 bare.ending.reason == END_SIGNAL ? "crashed" : "failed", name);
    else
        explain_ending(result, &exam->box->judge->rules, &bare, name);
    add_text(&result->evidence, "%s, so nothing of it is shown\n",
             test->is_secret ? "the test is secret"
                             : "it failed only after it had seen a secret test");
}

static void explain_open_failure(const ProgramExam *own, Result *result) {
    const Exam *exam = &own->exam;
    const Rules *rules = &exam->box->judge->rules;
    const Notebook *notebook = exam->evidence.notebook;
    const bool has_output = ended_well(exam->evidence.ending);
    if (exam->failure == VERDICT_CE)
        explain_build_log(result, "its kernel", notebook->build_log,
                          notebook->sources + notebook->failed_source);
    else if (has_output)
        explain_wrong_output(own, result);
    else
        explain_ending(result, rules, &exam->evidence, own->test->name);
    if (!result->is_refused && !has_jobs(own->test))
        show_start_of_input(result, own->test);
    else if (!result->is_refused && *own->line.name)
        add_text(&result->evidence,
                 exam->needs_earlier_lines ? "the line %s is answered rightly when it comes alone\n"
                 : has_output              ? "smallest failing case: %s\n"
                                           : "first line that fails alone: %s\n",
                 excerpt(own->line.input.bytes).text);
    explain_failed_call(result, notebook, has_failed_call(notebook) || exam->failure == VERDICT_RE);
    if (notebook->status == CL_SUCCESS && notebook->contexts == 0 &&
        notebook->gpus_asked_for > rules->gpus)
        add_text(&result->lead,
                 "; it may need more than %" PRIu64 " GPU%s: try --pretend-gpus %" PRIu64,
                 rules->gpus, plural(rules->gpus), rules->gpus + 1);
}

// Many a host catches an error, prints it, and ends with status 0 all the same.
static void explain_own_check(const Exam *exam, Result *result) {
    const Evidence *evidence = &exam->evidence;
    const bool has_error = has_failed_call(evidence->notebook);
    if (!result->lacks_launch)
        add_text(&result->outcome, "it checked itself, and ended with status 0%s",
                 has_error ? " although an OpenCL call failed" : "");
    if (has_error)
        explain_failed_call(result, evidence->notebook, false);
    if (has_error || result->lacks_launch)
        show_what_it_printed(result, evidence);
}

static void explain_program(Exam *exam) {
    const ProgramExam *own = (ProgramExam *)exam;
    const Suite *suite = exam->submission->suite;
    Result *result = &exam->result;
    if (own->test && exam->has_seen_secret)
        explain_secret_failure(result, exam, own->test);
    else if (own->test)
        explain_open_failure(own, result);
    else if (suite->tests->checks_itself)
        explain_own_check(exam, result);
    else if (!result->lacks_launch)
        add_text(&result->outcome, "right on %zu test%s", suite->count, plural(suite->count));
    if (result->launches == 0 && !result->is_refused)
        add_finding(result, NOTE_NO_KERNEL);
    if (result->lacks_launch) {
        add_text(own->test ? &result->lead : &result->outcome,
                 own->test ? "; it launched no kernel, so no test counts"
                 : suite->tests->checks_itself
                     ? "it ended with status 0, but it launched no kernel"
                     : "the answers are right, but it launched no kernel");
        add_text(&result->evidence, "where the job needs no kernel, give --allow-no-kernel\n");
    } else if (!own->test && result->launches == 0) {
        add_text(&result->lead, "; no kernel ran");
    }
    result->lacks_small_test = suite->tests->path && (result->check_excuse == EXCUSE_TIME ||
                                                      result->check_excuse == EXCUSE_NO_LAUNCH);
    add_text(&result->times.work, has_jobs(suite->tests) ? "the full test, as a whole process"
                                  : suite->tests->checks_itself
                                      ? "its run, without the waits for Oclgrind"
                                      : "all the tests, as whole processes");
}

#endif
