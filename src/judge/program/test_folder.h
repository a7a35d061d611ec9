// Finding the tests of --tests DIR. A test that went unnoticed could give a wrong program full
// marks, so each file that looks like a part of one is used, or else the folder is refused.
#ifndef JUDGE_PROGRAM_TEST_FOLDER_H
#define JUDGE_PROGRAM_TEST_FOLDER_H

#include "tests.h"

// All these patterns are matched in any letter case.
#define NO_TESTS_IN "@(._*|.git|.hg|.svn|__MACOSX)"
#define OTHER_TEST_NAMES                                                                           \
    "@(*.@(in|out|ans|args)@(+([ .])|.txt|.gz|.bz2|.xz|.zst|.zip)|"                                \
    "*.@(inp|input|output|answer|expected|exp)|@(in|out|ans|answer|input|output|expected)*([-_.0-" \
    "9]).txt|"                                                                                     \
    "*[-_]@(in|out|ans|input|output|expected).txt)"
// Kattis's packages keep these to try their validators on.
#define VALIDATORS_CASES "data/@(invalid_input?(s)|invalid_output?(s)|valid_output?(s))"

// A test is named after the first of these that it has.
typedef enum { PART_INPUT, PART_ARGUMENTS, PART_DATA, PART_ANSWER, TEST_PARTS } TestPart;

typedef struct {
    char *name; // from the top of the folder
    size_t stem_length;
    TestPart part;
    bool is_used;
} TestFile;

typedef struct {
    const char *top;
    TestFile *files;
    size_t count, complaints;
} TestSearch;

static void refuse_test_file(TestSearch *search, const char *name, const char *problem) {
    if (search->complaints++ < 10)
        note("--tests %s: %s %s", search->top, quote_string(name).text, problem);
}

// ---- finding the files --------------------------------------------------------------------------

// Without its mark, UTF-16 shows as ASCII with a zero beside each character.
static bool starts_as_utf16(const Text *start) {
    const char *text = start->bytes;
    bool fits[2] = {start->length >= 4, start->length >= 4};
    for (size_t i = 0; i < start->length; i++) {
        const bool is_ascii = isprint((unsigned char)text[i]) || isspace((unsigned char)text[i]);
        fits[i % 2] &= is_ascii;
        fits[1 - i % 2] &= text[i] == '\0';
    }
    return starts_with(text, "\xFF\xFE") || starts_with(text, "\xFE\xFF") || fits[0] || fits[1];
}

static void add_test_file(TestSearch *search, const char *name, TestPart part) {
    const Path path = path_in(search->top, name);
    const Text start = read_file(path.text, 64);
    if (!(part == PART_DATA ? is_folder : is_file)(path.text) || access(path.text, R_OK) != 0)
        refuse_test_file(search, name, "cannot be read");
    else if (starts_as_utf16(&start))
        refuse_test_file(search, name, "is saved as UTF-16; save it as UTF-8");
    if (strcmp(last_name(name), "a.out") != 0 || !starts_with(start.bytes, "\177ELF"))
        *PUSH(search->files, search->count) =
            (TestFile){or_give_up(strdup(name)), (size_t)(strrchr(name, '.') - name), part, false};
    free(start.bytes);
}

// `prefix` is empty, or ends with a slash. NOLINTNEXTLINE(misc-no-recursion)
static void find_test_files(TestSearch *search, const char *prefix, int depth) {
    static const char *const patterns[TEST_PARTS] = {"*.in", "*.args", "*.files", "*.@(out|ans)"};
    const Listing listing = list_entries(path_in(search->top, prefix).text, is_entry);
    if (listing.error || depth > 20)
        refuse_test_file(search, prefix, listing.error ? "cannot be read" : "lies too deep");
    for (size_t i = 0; i < listing.count && search->complaints < 10 && depth <= 20; i++) {
        const char *entry = listing.at[i]->d_name;
        Path name = {""};
        append(name.text, sizeof name.text, "%s%s", prefix, entry);
        TestPart part = 0;
        while (part < TEST_PARTS && !matches(patterns[part], entry))
            part++;
        if (matches(NO_TESTS_IN, entry) || matches(VALIDATORS_CASES, name.text))
            continue;
        if (is_folder(path_in(search->top, name.text).text) && part != PART_DATA)
            find_test_files(search, path_in(name.text, "").text, depth + 1);
        else if (part < TEST_PARTS)
            add_test_file(search, name.text, part);
        else if (matches(OTHER_TEST_NAMES, entry))
            refuse_test_file(search, name.text,
                             "looks like a test; name it NAME.in or NAME.out, or move it away");
        else if (access(path_in(search->top, name.text).text, F_OK) != 0)
            refuse_test_file(search, name.text, "is a link that leads nowhere");
    }
    free_listing(&listing);
}

// ---- pairing them -------------------------------------------------------------------------------

static int compare_stems(const void *first, const void *second) {
    const TestFile *a = first, *b = second;
    const int order = strncasecmp(a->name, b->name, min64(a->stem_length, b->stem_length));
    return order ? order : (a->stem_length > b->stem_length) - (a->stem_length < b->stem_length);
}

// In a Kattis package, a sample's .out is one right output, which is only shown in the statement.
static bool is_only_shown(const TestSearch *search, const TestFile *file) {
    Path real = {""};
    return matches("*.out", file->name) &&
           realpath(folder_of(path_in(search->top, file->name).text).text, real.text) &&
           matches("*/data/sample?(/*)", real.text);
}

// `group` has the files whose stems are the input's, but for letter case, which counts only if
// several of them are inputs. Returns the path of that part, to be freed, or NULL.
static char *claim_part(TestSearch *search, TestFile *group, size_t count, const TestFile *input,
                        TestPart part) {
    size_t inputs = 0;
    for (size_t i = 0; i < count; i++)
        inputs += group[i].part == input->part;
    const TestFile *found = NULL;
    for (TestFile *file = group; file < group + count; file++) {
        if (file->part != part ||
            (inputs > 1 && strncmp(file->name, input->name, input->stem_length) != 0))
            continue;
        file->is_used = true;
        if (found && is_only_shown(search, file) && !is_only_shown(search, found))
            continue;
        if (found && is_only_shown(search, file) == is_only_shown(search, found) &&
            (part == PART_DATA || !have_same_bytes(path_in(search->top, found->name).text,
                                                   path_in(search->top, file->name).text)))
            refuse_test_file(search, input->name,
                             part == PART_ANSWER ? "has two answers that differ; keep one"
                                                 : "has two .args or .files that differ; keep one");
        found = file;
    }
    return found ? or_give_up(strdup(path_in(search->top, found->name).text)) : NULL;
}

// Words are parted by blanks, except between quotes. Nothing in them is expanded.
static void read_arguments(Words *arguments, const char *path) {
    const Text text = read_file(path, 1 << 16);
    for (const char *at = skip_byte_order_mark(text.bytes); *(at += strspn(at, " \t\r\n"));) {
        Text word = {0};
        for (char open_quote = 0; *at && (open_quote || !strchr(" \t\r\n", *at)); at++) {
            if (open_quote ? *at == open_quote : (*at == '"' || *at == '\'') && strchr(at + 1, *at))
                open_quote = (char)(open_quote ? 0 : *at);
            else
                add_text(&word, "%c", *at);
        }
        ADD(arguments, text_of(&word));
        free(word.bytes);
    }
    free(text.bytes);
}

// The staff's links are followed. NOLINTNEXTLINE(misc-no-recursion)
static void list_data(TestSearch *search, Test *test, const char *prefix, int depth) {
    const Listing listing = list_entries(path_in(test->data_folder, prefix).text, is_entry);
    for (size_t i = 0; i < listing.count && search->complaints < 10; i++) {
        Path name = {""};
        append(name.text, sizeof name.text, "%s%s", prefix, listing.at[i]->d_name);
        const Path path = path_in(test->data_folder, name.text);
        if (access(path.text, R_OK) != 0 || depth > MAX_FOLDER_DEPTH)
            refuse_test_file(search, path.text + strlen(search->top),
                             "cannot be read, or lies too deep");
        else if (is_folder(path.text))
            list_data(search, test, path_in(name.text, "").text, depth + 1);
        else
            ADD(&test->data, name.text);
    }
    free_listing(&listing);
}

// The folder that was named may itself lie below `secret`, or be a link that leads there.
static bool lies_in_secret(const char *path) {
    Path real = {""};
    return matches("?(*/)secret/*", path) ||
           (realpath(path, real.text) && matches("*/secret/*", real.text));
}

static void add_test(Suite *suite, TestSearch *search, TestFile *group, size_t count,
                     TestFile *input) {
    Test *test = PUSH(suite->tests, suite->count);
    char *arguments = claim_part(search, group, count, input, PART_ARGUMENTS);
    input->is_used = true;
    test->path = or_give_up(strdup(path_in(search->top, input->name).text));
    test->input_path = input->part == PART_INPUT ? or_give_up(strdup(test->path)) : NULL;
    if ((test->data_folder = claim_part(search, group, count, input, PART_DATA)))
        list_data(search, test, "", 0);
    test->expected_path = claim_part(search, group, count, input, PART_ANSWER);
    test->is_secret = lies_in_secret(test->path);
    const size_t left_out = matches("data/@(sample|secret)/*", input->name) ? strlen("data/") : 0;
    append(test->name, sizeof test->name, "%s", quote_string(input->name + left_out).text);
    if (arguments)
        read_arguments(&test->arguments, arguments);
    if (!test->expected_path)
        refuse_test_file(search, input->name, "has no .out or .ans beside it");
    free(arguments);
}

static int compare_tests(const void *first, const void *second) {
    const Test *a = first, *b = second;
    return a->is_secret != b->is_secret ? a->is_secret - b->is_secret
                                        : strverscmp(a->path, b->path);
}

// Returns false after saying what is wrong with the folder.
static bool find_tests(Suite *suite, const char *folder) {
    if (access(path_in(folder, ".").text, R_OK) != 0) {
        note("--tests %s: %s; it takes %s", folder, strerror(errno),
             kind_names_or("a folder").text);
        return false;
    }
    TestSearch search = {.top = folder};
    find_test_files(&search, "", 0);
    TestFile *const end = search.files + search.count;
    if (search.count > 0)
        qsort(search.files, search.count, sizeof *search.files, compare_stems);
    for (TestFile *group = search.files, *next = group; group < end; group = next) {
        while (next < end && compare_stems(group, next) == 0)
            next++;
        for (TestPart part = 0; part < PART_ANSWER; part++)
            for (TestFile *file = group; file < next; file++)
                if (file->part == part && !file->is_used)
                    add_test(suite, &search, group, (size_t)(next - group), file);
    }
    for (TestFile *file = search.files; file < end; file++) {
        if (!file->is_used)
            refuse_test_file(&search, file->name, "has no .in beside it, and no .args or .files");
        free(file->name);
    }
    free(search.files);
    if (suite->count > 0)
        qsort(suite->tests, suite->count, sizeof *suite->tests, compare_tests);
    else if (search.complaints == 0)
        note("--tests %s: there are no tests; each is a pair of files, NAME.in and NAME.out",
             folder);
    return suite->count > 0 && search.complaints == 0;
}

#endif
