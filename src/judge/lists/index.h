// Numbers that are looked up by a string.
#ifndef JUDGE_LISTS_INDEX_H
#define JUDGE_LISTS_INDEX_H

#include "../../os/heap.h"

#include <search.h>

// It starts as all zeros, and is freed with free_index.
typedef struct {
    void *tree;
} Index;

typedef struct {
    size_t number;
    char key[];
} IndexEntry;

static int compare_keys(const void *first, const void *second) {
    return strcmp(((const IndexEntry *)first)->key, ((const IndexEntry *)second)->key);
}

// The number that belongs to the key `sort` and `name` together. It starts as 0.
static size_t *look_up(Index *index, const char *sort, const char *name) {
    IndexEntry *entry = or_give_up(calloc(1, sizeof *entry + strlen(sort) + strlen(name) + 2));
    stpcpy(stpcpy(stpcpy(entry->key, sort), "\n"), name);
    IndexEntry *found = *(IndexEntry **)or_give_up(tsearch(entry, &index->tree, compare_keys));
    if (found != entry)
        free(entry);
    return &found->number;
}

static void free_index(const Index *index) {
    tdestroy(index->tree, free);
}

#endif
