// A program's first failed test: narrowing it down by running it again, and putting it into words.
#ifndef JUDGE_PROGRAM_FAILURE_H
#define JUDGE_PROGRAM_FAILURE_H

#include "../explain/calls.h"
#include "run.h"

// It starts as all zeros.
typedef struct {
    const Test *test; // or NULL if none has failed
    Verdict verdict;
    Test line; // the smallest line of a generated test that fails alone, if it has a name
    bool is_repeatable;
    bool needs_earlier_lines;
    bool is_explained; // by a failed call, or by the look of the output
    Evidence evidence;
} Failure;

static bool fails_alone(Box *box, const Target *target, const char *text, Failure *failure) {
    const Test test = test_of_line(text);
    const bool fails = !passes(box, &test, target, 0);
    if (fails)
        failure->line = test;
    else
        free_test(&test);
    return fails;
}

// A crash loses the output, so the first lines are tried one at a time.
static void show_crashing_line(Box *box, const Target *target, Failure *failure, Result *result) {
    const char *line = text_of(&failure->test->input);
    for (size_t tried = 0; *line && tried < 12; tried++, line = next_line(line)) {
        if (fails_alone(box, target, excerpt(line).text, failure)) {
            add_text(&result->evidence, "first line that fails alone: %s\n", excerpt(line).text);
            return;
        }
    }
}

static void show_smallest_line(Box *box, const Target *target, const Comparison *comparison,
                               Failure *failure, Result *result) {
    TestLine smallest = parse_test_line(comparison->differences[0].input.text);
    for (size_t i = 1; i < comparison->shown; i++) {
        const TestLine line = parse_test_line(comparison->differences[i].input.text);
        smallest = line.size < smallest.size ? line : smallest;
    }
    failure->needs_earlier_lines = !failure->is_explained &&
                                   comparison->got_lines == comparison->expected_lines &&
                                   !fails_alone(box, target, smallest.text, failure);
    add_text(&result->evidence,
             failure->needs_earlier_lines ? "the line %s is answered rightly when it comes alone\n"
                                          : "smallest failing case: %s\n",
             smallest.text);
}

static void show_start_of_input(Result *result, const Test *test) {
    const Text text = read_file(test->input_path, 1024);
    if (test->arguments.count > 0)
        add_text(&result->evidence, "its arguments:");
    for (size_t i = 0; i < test->arguments.count; i++)
        add_text(&result->evidence, " %s%s", excerpt(test->arguments.at[i]).text,
                 i + 1 < test->arguments.count ? "" : "\n");
    add_text(&result->evidence, "%s %s\n", test->name, text.length ? "starts:" : "is empty");
    const char *line = skip_byte_order_mark(text.bytes);
    for (int i = 0; i < 3 && *line; i++, line = next_line(line))
        add_text(&result->evidence, "  | %s\n", excerpt(line).text);
    free(text.bytes);
}

static void explain_wrong_output(Box *box, const Target *target, const TestRun *run,
                                 Failure *failure, Result *result) {
    const Comparison *comparison = &run->comparison;
    const Difference *first = &comparison->differences[0];
    const char *hint =
        comparison->shown && !comparison->shift ? find_hint(&first->expected, &first->got) : NULL;
    add_text(&result->outcome, "%s on %s",
             run->evidence.output.length == 0 ? "printed nothing"
             : run->headline.length           ? run->headline.bytes
                                              : comparison_headline(comparison).text,
             failure->test->name);
    if (hint && !failure->is_explained)
        add_text(&result->outcome, "; %s", hint);
    failure->is_explained |= hint || comparison->shift;

    Writer *lines = NEW(Writer); // it has no file, and the few lines fit in its buffer
    show_comparison(lines, comparison, 3);
    add_text(&result->evidence, "%s%.*s", text_of(&run->wrong_words), (int)lines->used,
             lines->buffer);
    free(lines);
    if (comparison->got_lines < comparison->expected_lines || run->evidence.output.length == 0)
        show_end_of(result, &run->evidence.errors, "stderr");
    if (has_jobs(failure->test) && comparison->shown && !comparison->shift)
        show_smallest_line(box, target, comparison, failure, result);
}

// A fault is named if the test passes once the stand-in stops keeping memory apart, and fails again
// when it starts to in just one way.
static void try_without_apartness(Box *box, const Target *target, Failure *failure,
                                  Result *result) {
    const Test *test = *failure->line.name ? &failure->line : failure->test;
    const uint32_t applied = failure->evidence.notebook->applied & ((1U << APART_COUNT) - 1);
    failure->is_repeatable = !passes(box, test, target, 0);
    if (!applied || !failure->is_repeatable || first_finding(result, FINDING_FAULT) ||
        !passes(box, test, target, applied))
        return;
    for (Apartness way = 0; way < APART_COUNT; way++)
        if (applied >> way & 1 && !passes(box, test, target, applied ^ 1U << way))
            explain_apartness(result, way);
}

// Nothing that the program had a say in is shown, since it may hold the secret.
static void explain_secret_failure(Result *result, const Rules *rules, const TestRun *run,
                                   const char *name) {
    const Evidence bare = {run->evidence.ending, run->evidence.limits, .notebook = NULL};
    if (is_build_failure(run->evidence.notebook->status))
        add_text(&result->outcome, "its kernel does not compile on %s", name);
    else if (run->verdict == VERDICT_WA)
        add_text(&result->outcome, "the output is wrong on %s", name);
    else if (run->verdict == VERDICT_RE && bare.ending.reason != END_PROCESSES)
        add_text(&result->outcome, "%s on %s",
                 bare.ending.reason == END_SIGNAL ? "crashed" : "failed", name);
    else
        explain_ending(result, rules, &bare, name);
    add_text(&result->evidence, "the test is secret, so nothing of it is shown\n");
}

// Takes over the run's evidence.
static void explain_failure(Box *box, const Target *target, TestRun *run, Failure *failure,
                            Result *result) {
    const Rules *rules = &box->site->rules;
    const Test *test = failure->test;
    const Notebook *notebook = run->evidence.notebook;
    failure->verdict = run->verdict;
    failure->is_explained = has_failed_call(notebook);
    if (test->is_secret)
        explain_secret_failure(result, rules, run, test->name);
    else if (is_build_failure(notebook->status))
        explain_build_log(result, "its kernel", notebook->build_log,
                          notebook->sources + notebook->failed_source);
    else if (ended_well(run->evidence.ending))
        explain_wrong_output(box, target, run, failure, result);
    else
        explain_ending(result, rules, &run->evidence, test->name);
    if (!test->is_secret && !result->is_refused && !has_jobs(test))
        show_start_of_input(result, test);
    else if (has_jobs(test) && !result->is_refused && !ended_well(run->evidence.ending) &&
             run->verdict == VERDICT_RE)
        show_crashing_line(box, target, failure, result);

    if (!test->is_secret)
        explain_failed_call(result, notebook,
                            has_failed_call(notebook) || run->verdict == VERDICT_RE);
    if (!test->is_secret && notebook->status == CL_SUCCESS && notebook->contexts == 0 &&
        notebook->gpus_asked_for > rules->gpus)
        add_text(&result->lead,
                 "; it may need more than %" PRIu64 " GPU%s: try --pretend-gpus %" PRIu64,
                 rules->gpus, plural(rules->gpus), rules->gpus + 1);
    failure->evidence = run->evidence;
    run->evidence = (Evidence){0};
    if (notebook->calls > 0 && !has_failed_call(notebook) &&
        (run->verdict == VERDICT_WA || run->verdict == VERDICT_RE))
        try_without_apartness(box, target, failure, result);
}

static void free_failure(Failure *failure) {
    free_test(&failure->line);
    free_evidence(&failure->evidence);
    *failure = (Failure){0};
}

#endif
