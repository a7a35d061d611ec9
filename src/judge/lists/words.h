// Lists of strings, such as a command line or an environment.
#ifndef JUDGE_LISTS_WORDS_H
#define JUDGE_LISTS_WORDS_H

#include "../../os/heap.h"

// It ends with NULL. It starts as all zeros, and owns copies of them.
typedef struct {
    char **at;
    size_t count;
} Words;

PRINTF_LIKE(2) static void add_word(Words *words, const char *format, ...) {
    char *word = NULL;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&word, format, arguments);
    va_end(arguments);
    words->at = or_give_up(realloc(words->at, (words->count + 2) * sizeof *words->at));
    words->at[words->count++] = or_give_up(length < 0 ? NULL : word);
    words->at[words->count] = NULL;
}

// `list` ends with NULL, or is NULL.
static void add_words(Words *words, const char *const *list) {
    for (; list && *list; list++)
        add_word(words, "%s", *list);
}

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})
#define ADD(words, ...) add_words(words, LIST(__VA_ARGS__))

static inline const char *const *list_of(const Words *words) {
    return (const char *const *)words->at;
}

static void free_words(const Words *words) {
    for (size_t i = 0; i < words->count; i++)
        free(words->at[i]);
    free(words->at);
}

#endif
