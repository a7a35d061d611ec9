// Who has handed in what, and the students of a site's download.
#ifndef JUDGE_HANDIN_DOWNLOAD_H
#define JUDGE_HANDIN_DOWNLOAD_H

#include "layout.h"

typedef struct {
    char *name; // as the report shows it
    SiteStudent who;
    HandInPart *parts;
    size_t part_count;
    Text listed;     // the name that a download has for the student, or empty
    Text companions; // the names of the parts that no PATH gave
} HandIn;

typedef struct {
    HandIn *at;
    size_t count;
} HandIns;

static char *copy_of_text(const char *text, size_t length) {
    return or_give_up(strndup(text, length));
}

static void free_hand_in(const HandIn *hand_in) {
    for (size_t i = 0; i < hand_in->part_count; i++) {
        free(hand_in->parts[i].path);
        free(hand_in->parts[i].name);
    }
    free(hand_in->parts);
    free(hand_in->name);
    free(hand_in->listed.bytes);
    free(hand_in->companions.bytes);
}

static void free_hand_ins(const HandIns *hand_ins) {
    for (size_t i = 0; i < hand_ins->count; i++)
        free_hand_in(&hand_ins->at[i]);
    free(hand_ins->at);
}

static bool mentions(const char *path, const char *words, size_t length) {
    const Text text = read_file(path, MAX_SOURCE_BYTES);
    const bool is_there = !is_archive(path) && memmem(text.bytes, text.length, words, length);
    free(text.bytes);
    return is_there;
}

// Gives a file that Canvas has renamed its old name back, unless another file has that name, or
// asks for the new one.
static void restore_name(const HandIn *hand_in, HandInPart *part) {
    const char *start = NULL;
    const size_t length = find_upload_number(part->name, &start);
    if (length == 0)
        return;
    const size_t stem = (size_t)(start - part->name);
    const Path old = first_name_of(part->name);
    bool is_wanted = false, is_in_use = false;
    for (const HandInPart *other = hand_in->parts; other < hand_in->parts + hand_in->part_count;
         other++) {
        if (strcmp(other->name, old.text) == 0)
            return;
        is_wanted |= other != part && mentions(other->path, old.text, strlen(old.text));
        is_in_use |= other != part && mentions(other->path, part->name, stem + length);
    }
    if (is_wanted || !is_in_use)
        memcpy(part->name, old.text, strlen(old.text) + 1);
}

static void restore_names(const HandIn *hand_in) {
    for (size_t i = 0; i < hand_in->part_count && is_of_canvas(&hand_in->who); i++)
        restore_name(hand_in, &hand_in->parts[i]);
}

static int compare_names(const void *first, const void *second) {
    return strcmp(((const HandIn *)first)->name, ((const HandIn *)second)->name);
}

// The download's own hand-ins start at `first`. A PATH of the same student takes its place.
static void add_entry(HandIns *hand_ins, size_t first, const char *folder, const Entry *item) {
    const EntryName *name = &item->name;
    size_t nth = name->who.site ? 0 : hand_ins->count;
    while (nth < hand_ins->count && strcmp(hand_ins->at[nth].who.id, name->who.id) != 0)
        nth++;
    if (nth < first) {
        hand_ins->at[nth].who.site = name->who.site;
        note("%s is left out, since the PATH %s is the same student's",
             quote_string(item->entry).text, quote_string(hand_ins->at[nth].name).text);
        return;
    }
    if (nth == hand_ins->count) {
        HandIn *added = PUSH(hand_ins->at, hand_ins->count);
        *added =
            (HandIn){.name = copy_of_text(name->who.site ? name->student : item->entry, PATH_MAX),
                     name->who};
        add_text(&added->listed, "%s", added->name);
    }
    HandIn *hand_in = &hand_ins->at[nth];
    *PUSH(hand_in->parts, hand_in->part_count) = (HandInPart){
        copy_of_text(path_in(folder, item->entry).text, PATH_MAX),
        copy_of_text(*name->file && *name->file != '.' ? name->file : item->entry, PATH_MAX)};
}

// Adds one hand-in for each student, in name order. A loose file that holds no code, and that no
// site says is a student's, is nobody's. Returns whether the download has any.
static bool add_download(HandIns *hand_ins, const Layout *layout) {
    const size_t first = hand_ins->count;
    bool has_any = false;
    EACH_ENTRY (item, layout) {
        if (!is_hand_in(layout, item)) {
            note("%s is left out of the class, since it is no code, folder or archive",
                 quote_string(item->entry).text);
            continue;
        }
        add_entry(hand_ins, first, layout->folder.text, item);
        has_any = true;
    }
    for (size_t i = first; i < hand_ins->count; i++)
        restore_names(&hand_ins->at[i]);
    if (hand_ins->count > first)
        qsort(hand_ins->at + first, hand_ins->count - first, sizeof(HandIn), compare_names);
    return has_any;
}

#endif
