// Running a program on one test, and comparing what it prints: line by line as --check does, or
// word by word within a tolerance.
#ifndef JUDGE_PROGRAM_RUN_H
#define JUDGE_PROGRAM_RUN_H

#include "../../text/comparison.h"
#include "../exam.h"
#include "compiler.h"

// PoCL would compile again for every local size, which takes longer than most tests do.
#define ONE_COMPILE "POCL_WORK_GROUP_SPECIALIZATION=0"

// It is freed with free_test_run.
typedef struct {
    Verdict verdict;
    double seconds; // on the process's own clock
    Evidence evidence;
    Comparison comparison;      // of lines; it points into the test
    Text headline, wrong_words; // of a comparison of words
} TestRun;

static void free_test_run(TestRun *run) {
    free_evidence(&run->evidence);
    free(run->headline.bytes);
    free(run->wrong_words.bytes);
}

static bool compare_lines(Box *box, const Test *test, int output, Comparison *comparison) {
    Checker *checker = NEW(Checker);
    Output *expected = NEW(Output);
    checker->output = (Output){.fd = output, .limit = UINT64_MAX};
    *expected =
        (Output){.fd = copy_of(box, test->expected_path, &test->expected), .limit = UINT64_MAX};
    lseek(output, 0, SEEK_SET);
    const char *job = text_of(&test->input);
    uint64_t number = 0;
    for (OutputLine line; read_output_line(expected, &line, UINT64_MAX); job = next_line(job))
        check_line_of_output(checker, &line, test->name,
                             *job ? &(Line){job, line_length(job), ++number} : NULL);
    *comparison = *checker_finish(checker);
    if (expected->error || comparison->error)
        machine_failed(box, "cannot read the output for %s", test->name);
    close_if_open(expected->fd);
    free(expected);
    free(checker);
    return comparison->is_accepted;
}

// ---- words --------------------------------------------------------------------------------------

typedef struct {
    const char *at;
    size_t length; // 0 at the end
    uint64_t line;
} Word;

static Word next_word(Word word) {
    for (word.at += word.length;
         *word.at &&
         blank_length(word.at) + (size_t)isspace((unsigned char)*word.at) + (*word.at == CTRL_Z) >
             0;
         word.at += max64(blank_length(word.at), 1))
        word.line += *word.at == '\n';
    for (word.length = 0; word.at[word.length] && !isspace((unsigned char)word.at[word.length]) &&
                          !blank_length(word.at + word.length);)
        word.length++;
    return word;
}

static bool are_alike(Tolerance tolerance, Word expected, Word got) {
    char *expected_end = NULL, *got_end = NULL;
    if (expected.length == got.length && memcmp(expected.at, got.at, got.length) == 0)
        return true;
    const double wanted = strtod(expected.at, &expected_end), value = strtod(got.at, &got_end);
    return expected.length > 0 && got.length > 0 && expected_end == expected.at + expected.length &&
           got_end == got.at + got.length && is_near(tolerance, wanted, value);
}

static bool compare_words(Tolerance tolerance, const Test *test, int output, TestRun *run) {
    const Text wanted = read_file(test->expected_path, SIZE_MAX),
               printed = read_part(output, 0, SIZE_MAX);
    for (size_t i = 0; i < printed.length; i++)
        printed.bytes[i] = (char)(printed.bytes[i] ? printed.bytes[i] : '?');
    Word expected = {skip_byte_order_mark(wanted.bytes), 0, 1},
         got = {skip_byte_order_mark(printed.bytes), 0, 1};
    uint64_t words = 0, wrong = 0;
    for (; (expected = next_word(expected)).length + (got = next_word(got)).length > 0; words++)
        if (!are_alike(tolerance, expected, got) && wrong++ < 3)
            add_text(&run->wrong_words,
                     "word %" PRIu64 ", on line %" PRIu64
                     " of the output\n  expected %s\n  got      %s\n",
                     words + 1, got.line,
                     expected.length ? quote(expected.at, expected.length).text : "nothing",
                     got.length ? quote(got.at, got.length).text : "nothing");
    add_text(&run->headline, "%" PRIu64 " of %" PRIu64 " word%s wrong", wrong, words,
             plural(words));
    add_text(&run->wrong_words, "a number is right within %g, or within %g times its size\n",
             tolerance.absolute, tolerance.relative);
    free(wanted.bytes);
    free(printed.bytes);
    return wrong == 0;
}

// ---- running ------------------------------------------------------------------------------------

// `switched_off` is as in the notebook.
static TestRun run_test(Box *box, const Test *test, const Target *target, uint32_t switched_off,
                        double seconds) {
    const Rules *rules = &box->site->rules;
    Words command = {0};
    add_word(&command, "%s%s", rules->make_target ? "./" : "",
             rules->make_target ? rules->make_target : PROGRAM_PATH);
    add_words(&command, list_of(&test->arguments));
    take_turn_on(box->site, target);
    Process process = start_process(
        box, (Invocation){list_of(&command), target->settings[0] ? NULL : LIST(ONE_COMPILE), target,
                          copy_of(box, test->input_path, &test->input),
                          target->is_oclgrind ? 0 : rules->memory_limit,
                          size_of_test(test->expected_path, &test->expected),
                          .switched_off = switched_off});
    free_words(&command);

    TestRun run = {.verdict = VERDICT_AC};
    const bool has_ended_well = finish_process(&process, seconds);
    end_turn_on(box->site, target);
    if (!has_ended_well)
        run.verdict = verdict_of_ending(process.evidence.ending);
    else if (rules->has_tolerance ? !compare_words(rules->tolerance, test, process.output, &run)
                                  : !compare_lines(box, test, process.output, &run.comparison))
        run.verdict = *process.evidence.notebook->seen[SEEN_LARGE_GROUP] ? VERDICT_RE : VERDICT_WA;
    if (run.verdict == VERDICT_WA)
        check_disk(box);
    run.seconds = process.seconds;
    run.evidence = close_process(&process);
    return run;
}

static bool passes(Box *box, const Test *test, const Target *target, uint32_t switched_off) {
    TestRun run = run_test(box, test, target, switched_off, box->site->rules.time_limit);
    free_test_run(&run);
    return run.verdict == VERDICT_AC;
}

#endif
