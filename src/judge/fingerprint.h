// Fingerprints of files, by which a report folder knows whether a later run is for its coursework,
// and whether a student has handed in other work.
#ifndef JUDGE_FINGERPRINT_H
#define JUDGE_FINGERPRINT_H

#include "handin/take.h"

// Line ends and a byte order mark do not count, so a copy from another machine is the same file.
static uint64_t hash_file(uint64_t hash, const char *path) {
    const Text text = read_file(path, SIZE_MAX);
    for (const char *at = skip_byte_order_mark(text.bytes); at < text.bytes + text.length; at++)
        hash = hash_bytes(hash, at, *at != '\r');
    free(text.bytes);
    return hash_bytes(hash, "", 1);
}

static uint64_t hash_words(uint64_t hash, const Words *words) {
    for (size_t i = 0; i < words->count; i++)
        hash = hash_bytes(hash, words->at[i], strlen(words->at[i]) + 1);
    return hash;
}

static uint64_t fingerprint_tests(const Suite *suite) {
    uint64_t sum = 0; // in any order, since renaming a test changes that
    for (const Test *test = suite->tests; test < suite->tests + suite->count; test++) {
        uint64_t hash = hash_file(HASH_START, test->input_path ? test->input_path : "");
        for (size_t i = 0; i < test->data.count; i++)
            hash = hash_file(hash, path_in(test->data_folder, test->data.at[i]).text);
        hash = hash_words(hash_words(hash, &test->arguments), &test->flags);
        sum += hash_file(hash, test->expected_path);
    }
    return sum;
}

// Comments and spacing do not count.
static uint64_t fingerprint_assignment(const char *path) {
    const Text text = read_file(path, MAX_SOURCE_BYTES);
    char *code = blank_comments(skip_byte_order_mark(text.bytes));
    uint64_t hash = HASH_START;
    for (const char *at = code; *at; at++)
        hash = hash_bytes(hash, at, !isspace((unsigned char)*at));
    free(code);
    free(text.bytes);
    return hash;
}

// Only the sources and the Makefiles count, since building in the folder leaves other files there.
static uint64_t fingerprint_staff_files(const char *folder) {
    Text names = {0};
    list_files(&names, folder, "");
    uint64_t hash = HASH_START;
    for (const char *line = text_of(&names); *line; line = next_line(line))
        if (is_source_file(name_at(line).text) || is_makefile(last_name(name_at(line).text)))
            hash = hash_file(hash_bytes(hash, line, line_length(line)),
                             path_in(folder, name_at(line).text).text);
    free(names.bytes);
    return hash;
}

// Only the contents count, since a site renames files. `*room` is how many more bytes are read.
// NOLINTNEXTLINE(misc-no-recursion)
static uint64_t fingerprint_work(const char *path, const Words *withheld, int depth, size_t *room) {
    if (depth > 0 && (is_link(path) || is_among(withheld, path)))
        return 0;
    const Listing listing = depth <= MAX_FOLDER_DEPTH ? list_folder(path) : (Listing){0};
    const Text text = read_file(path, is_file(path) ? *room : 0);
    uint64_t sum = is_file(path) ? hash_bytes(HASH_START, text.bytes, text.length) : 0;
    *room -= min64(*room, text.length + 1024);
    free(text.bytes);
    for (size_t i = 0; i<listing.count && * room> 0; i++)
        sum +=
            fingerprint_work(path_in(path, listing.at[i]->d_name).text, withheld, depth + 1, room);
    free_listing(&listing);
    return sum;
}

#endif
