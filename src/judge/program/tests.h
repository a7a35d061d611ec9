// A program's tests: generated lines, or else the files that test_folder.h has found.
#ifndef JUDGE_PROGRAM_TESTS_H
#define JUDGE_PROGRAM_TESTS_H

#include "../../kinds/parser.h"
#include "../../text/answer.h"
#include "../run/box.h"
#include "../source.h"

// It starts as all zeros, which compares lines as --check does.
typedef struct {
    bool is_by_words, ignores_case, minds_blanks, reads_numbers;
    Tolerance tolerance;
} Comparing;

// A generated test is held in memory, where no submission can find it.
typedef struct {
    char name[320];
    char *path;           // of the file that it is named after, or NULL for a generated one
    char *expected_path;  // likewise
    char *input_path;     // or NULL if it has none
    char *data_folder;    // or NULL: what is copied beside the program
    Words data;           // the names of the files below that
    Text input, expected; // of a generated one: each line is a job, or its answer
    Words arguments;
    Comparing comparing;
    Words flags; // of its package, for the checker
    bool is_secret;
    bool checks_itself; // it has no input and no answer, and the program's status decides
} Test;

// It starts as all zeros. Secret tests come last.
typedef struct {
    Test *tests;
    size_t count;
    size_t first_timed; // the tests before it only warm up
    Test for_oclgrind;  // a generated one, or else it has no name
} Suite;

static void free_test(const Test *test) {
    free(test->path);
    free(test->data_folder);
    free_words(&test->data);
    free_words(&test->flags);
    free(test->input_path);
    free(test->expected_path);
    free(test->input.bytes);
    free(test->expected.bytes);
    free_words(&test->arguments);
}

static void free_suite(const Suite *suite) {
    for (size_t i = 0; i < suite->count; i++)
        free_test(&suite->tests[i]);
    free(suite->tests);
    free_test(&suite->for_oclgrind);
}

static inline bool has_jobs(const Test *test) {
    return !test->path && !test->checks_itself;
}

// A byte order mark is no part of a test.
static off_t start_of_test(const char *path) {
    const Text start = read_file(path, 3);
    const off_t offset = skip_byte_order_mark(start.bytes) - start.bytes;
    free(start.bytes);
    return offset;
}

// A copy, so that a process can neither change nor locate the test. -1 if it cannot be made.
static int copy_of(Box *box, const char *path, const Text *text) {
    const int from = path ? open_file(path) : -1, copy = scratch_file(box->judge->root.text);
    if (path ? !copy_contents(from, start_of_test(path), copy)
             : (errno = write_all(copy, text->bytes, text->length)) != 0)
        files_failed(box);
    close_if_open(from);
    lseek(copy, 0, SEEK_SET);
    return copy;
}

static uint64_t size_of_test(const char *path, const Text *text) {
    struct stat file;
    return path && stat(path, &file) == 0 ? (uint64_t)(file.st_size - start_of_test(path))
                                          : text->length;
}

static uint64_t bytes_in(const Test *test) {
    uint64_t bytes = size_of_test(test->input_path, &test->input) +
                     size_of_test(test->expected_path, &test->expected);
    for (size_t i = 0; i < test->data.count; i++)
        bytes += size_of_test(path_in(test->data_folder, test->data.at[i]).text, &(Text){0});
    return bytes;
}

// Oclgrind is slow, so it gets the shortest test, and a secret one only if there is no other.
static const Test *test_for_oclgrind(const Suite *suite) {
    const Test *best = *suite->for_oclgrind.name ? &suite->for_oclgrind : suite->tests;
    for (const Test *test = suite->tests; test < suite->tests + suite->count && !has_jobs(best);
         test++)
        if (test->is_secret == best->is_secret && bytes_in(test) < bytes_in(best))
            best = test;
    return best;
}

// The launches on this one are sampled.
static const Test *longest_test(const Suite *suite) {
    const Test *best = &suite->tests[suite->count - 1];
    for (const Test *test = suite->tests; test < suite->tests + suite->count && !has_jobs(best);
         test++)
        best = bytes_in(test) > bytes_in(best) ? test : best;
    return best;
}

// ---- generated ----------------------------------------------------------------------------------

typedef struct {
    char text[JOB_TEXT_BYTES];
    Job job;
    uint64_t size;
} TestLine;

static TestLine parse_test_line(const char *text) {
    TestLine line = {0};
    char padded[LINE_PADDING + JOB_TEXT_BYTES + LINE_PADDING] = "";
    Reading reading;
    append(line.text, sizeof line.text, "%s", text);
    append(padded + LINE_PADDING, JOB_TEXT_BYTES + 1, "%s\n", line.text);
    parse_line(&(Line){padded + LINE_PADDING, strlen(line.text), 1}, &line.job, &reading);
    const Part whole = whole_part(reference_route(&line.job), &line.job);
    line.size = part_terms(&whole) * JOB_TEXT_BYTES + strlen(text);
    return line;
}

static TestLine generate_test_line(const Kind *kind, Generator *generator, uint64_t nth) {
    char text[JOB_TEXT_BYTES];
    kind->generate(generator, nth, text);
    return parse_test_line(text);
}

static int compare_sizes(const void *first, const void *second) {
    const TestLine *a = first, *b = second;
    return (a->size > b->size) - (a->size < b->size);
}

static void add_test_line(Test *test, const TestLine *line) {
    char answer[ANSWER_BYTES];
    format_answer(answer, answer_at_once(line->job.kind->formula, &line->job));
    add_text(&test->input, "%s\n", line->text);
    add_text(&test->expected, "%s\n", answer);
}

static Test test_of_line(const char *text) {
    Test test = {.name = "one line"};
    const TestLine line = parse_test_line(text);
    add_test_line(&test, &line);
    return test;
}

// Edge cases of at most `size`, smallest first, so that the first to fail is the smallest. They
// have another seed than the full test, which is the timed one.
static Test make_small_test(const Rules *rules, const char *name, uint64_t size, size_t count) {
    const uint64_t high =
        max64(min64(size, rules->max_size ? rules->max_size : size), rules->min_size);
    Generator generator = start_generator(~rules->seed, rules->min_size, high, *rules->kind->sizes);
    TestLine lines[24];
    Test test = {.name = ""};
    append(test.name, sizeof test.name, "%s", name);
    count = min64(count, COUNT_OF(lines));
    for (size_t i = 0; i < count; i++)
        lines[i] = generate_test_line(rules->kind, &generator, i);
    qsort(lines, count, sizeof *lines, compare_sizes);
    for (size_t i = 0; i < count; i++)
        add_test_line(&test, &lines[i]);
    return test;
}

// The full test is what --generate prints for the same seed, count and sizes.
static void generate_tests(Suite *suite, const Rules *rules) {
    if (rules->checks_itself) {
        *PUSH(suite->tests, suite->count) = (Test){.name = "its own check", .checks_itself = true};
        return;
    }
    const BuiltIn *built_in = rules->kind->assignment;
    const uint64_t count = rules->count ? rules->count : built_in->program_lines;
    const uint64_t high =
        rules->max_size ? rules->max_size : max64(built_in->full_size, rules->min_size);
    Generator generator = start_generator(rules->seed, rules->min_size, high, *rules->kind->sizes);
    Test full = {.name = "the full test"};
    for (uint64_t i = 0; i < count; i++) {
        const TestLine line = generate_test_line(rules->kind, &generator, i);
        add_test_line(&full, &line);
    }
    *PUSH(suite->tests, suite->count) =
        make_small_test(rules, "the small test", built_in->small_size, count);
    *PUSH(suite->tests, suite->count) = full;
    suite->first_timed = 1;
    suite->for_oclgrind = make_small_test(rules, "the race test", built_in->race_size, 4);
}

#endif
