// Whether a program's output is right: line by line as --check has it, word by word, or as the
// staff's checker says.
#ifndef JUDGE_PROGRAM_COMPARE_H
#define JUDGE_PROGRAM_COMPARE_H

#include "../../text/comparison.h"
#include "../exam.h"

// It is freed with free_test_run.
typedef struct {
    Verdict verdict;
    double seconds;     // on the process's own clock
    double first_steps; // of all the work-items of its first launch, if that was counted
    Evidence evidence;
    Comparison comparison;      // of lines; it points into the test
    Text headline, wrong_words; // unless lines were compared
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
    size_t blanks; // before it
    uint64_t line;
} Word;

static Word next_word(Word word) {
    const char *const end_of_last = word.at + word.length;
    for (word.at += word.length;
         *word.at &&
         blank_length(word.at) + (size_t)isspace((unsigned char)*word.at) + (*word.at == CTRL_Z) >
             0;
         word.at += max64(blank_length(word.at), 1))
        word.line += *word.at == '\n';
    word.blanks = (size_t)(word.at - end_of_last);
    for (word.length = 0; word.at[word.length] && !isspace((unsigned char)word.at[word.length]) &&
                          !blank_length(word.at + word.length);)
        word.length++;
    return word;
}

static bool have_same_blanks(Word a, Word b) {
    return a.blanks == b.blanks && memcmp(a.at - a.blanks, b.at - b.blanks, a.blanks) == 0;
}

static bool are_alike(const Comparing *how, Word expected, Word got) {
    char *expected_end = NULL, *got_end = NULL;
    if (expected.length == got.length &&
        (how->ignores_case ? strncasecmp : strncmp)(expected.at, got.at, got.length) == 0)
        return true;
    const double wanted = strtod(expected.at, &expected_end), value = strtod(got.at, &got_end);
    return how->reads_numbers && expected.length > 0 && got.length > 0 &&
           expected_end == expected.at + expected.length && got_end == got.at + got.length &&
           is_near(how->tolerance, wanted, value);
}

static bool compare_words(const Test *test, int output, TestRun *run) {
    const Comparing *how = &test->comparing;
    const Text wanted = read_file(test->expected_path, SIZE_MAX),
               printed = read_part(output, 0, SIZE_MAX);
    for (size_t i = 0; i < printed.length; i++)
        printed.bytes[i] = (char)(printed.bytes[i] ? printed.bytes[i] : '?');
    Word expected = {skip_byte_order_mark(wanted.bytes), 0, 0, 1},
         got = {skip_byte_order_mark(printed.bytes), 0, 0, 1};
    uint64_t words = 0, wrong = 0, first_blanks = 0; // the line of the first that differ
    for (; (expected = next_word(expected)).length + (got = next_word(got)).length > 0; words++) {
        first_blanks = first_blanks || have_same_blanks(expected, got) ? first_blanks : got.line;
        if (!are_alike(how, expected, got) && wrong++ < 3)
            add_text(&run->wrong_words,
                     "word %" PRIu64 ", on line %" PRIu64
                     " of the output\n  expected %s\n  got      %s\n",
                     words + 1, got.line,
                     expected.length ? quote(expected.at, expected.length).text : "nothing",
                     got.length ? quote(got.at, got.length).text : "nothing");
    }
    first_blanks = first_blanks || have_same_blanks(expected, got) ? first_blanks : got.line;
    if (wrong == 0)
        add_text(&run->headline, "the blanks or line ends at line %" PRIu64 " are wrong",
                 first_blanks);
    else
        add_text(&run->headline, "%" PRIu64 " of %" PRIu64 " word%s wrong", wrong, words,
                 plural(words));
    if (how->reads_numbers)
        add_text(&run->wrong_words, "a number is right within %g, or within %g times its size\n",
                 how->tolerance.absolute, how->tolerance.relative);
    free(wanted.bytes);
    free(printed.bytes);
    return wrong == 0 && !(how->minds_blanks && first_blanks);
}

// ---- a checker ----------------------------------------------------------------------------------

enum { CHECKER_RIGHT = 42, CHECKER_WRONG = 43, CHECKER_SECONDS = 10 };

static void read_feedback(const Box *box, TestRun *run) {
    const Path team = path_in(box->files.text, "teammessage.txt");
    const Text message = read_file(
        is_file(team.text) ? team.text : path_in(box->files.text, "judgemessage.txt").text, 1024);
    const char *line = message.bytes;
    for (int i = 0; i < 5 && *line; i++, line = next_line(line))
        add_text(&run->wrong_words, "%s  | %s\n", i ? "" : "the checker says:\n",
                 excerpt(line).text);
    add_text(&run->headline, "the checker refuses the output");
    free(message.bytes);
}

// It is the staff's, so it is not isolated. But what it reads is a student's, so it has limits.
static bool ask_checker(Box *user, const Test *test, int output, TestRun *run) {
    const Rules *rules = &user->judge->rules;
    Box box = open_trusted_box(user->judge);
    Words command = {0};
    const char *const paths[] = {rules->checker, test->input_path ? test->input_path : "/dev/null",
                                 test->expected_path};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        Path real;
        ADD(&command, realpath(paths[i], real.text) ? real.text : paths[i]);
    }
    add_word(&command, "%s/", box.files.text);
    add_words(&command, list_of(&test->flags));
    lseek(output, 0, SEEK_SET);
    Evidence evidence = run_command(
        &box, (Invocation){list_of(&command), .input = fcntl(output, F_DUPFD_CLOEXEC, 1)},
        rules->time_limit > CHECKER_SECONDS ? rules->time_limit : CHECKER_SECONDS);
    const Ending ending = evidence.ending;
    const int status = ending.reason == END_EXIT ? ending.number : -1;
    if (status != CHECKER_RIGHT && status != CHECKER_WRONG && !*box.fault) {
        box.is_staffs_fault = true;
        if (status >= 0)
            machine_failed(&box, "the checker exits with status %d on %s, and not with 42 or 43",
                           status, test->name);
        else
            machine_failed(&box, "the checker %s on %s",
                           ending.reason == END_SIGNAL ? "crashes"
                           : ending.reason == END_TIME ? "runs out of time"
                                                       : "passes its limit on memory or output",
                           test->name);
    }
    read_feedback(&box, run);
    free_evidence(&evidence);
    free_words(&command);
    close_box(&box, user);
    return status == CHECKER_RIGHT;
}

static bool is_right_output(Box *box, const Test *test, int output, TestRun *run) {
    return box->judge->rules.checker     ? ask_checker(box, test, output, run)
           : test->comparing.is_by_words ? compare_words(test, output, run)
                                         : compare_lines(box, test, output, &run->comparison);
}

#endif
