// The students of a report folder: whose each row is, and which folder has each one's pages.
#ifndef JUDGE_REPORT_ROLL_H
#define JUDGE_REPORT_ROLL_H

#include "../../os/files.h"
#include "job.h"
#include "marks.h"

#define OWN_FILES "@(index.html|marks.csv|upload.csv)"

// All that a report folder holds but its pages. It starts as all zeros.
typedef struct {
    Marks marks;
    Marks former;  // students whose rows have been deleted; their folders stay theirs
    double points; // or 0 if there is no row
    bool has_job;
    JobTerms job;
} Ledger;

// ---- folders ------------------------------------------------------------------------------------

static bool owns_folder(const Marks *marks, const char *name) {
    for (size_t i = 0; i < marks->count; i++)
        if (strcasecmp(text_of(&marks->at[i].folder), name) == 0)
            return true;
    return false;
}

// Whether pages in that folder would take the place of files that are there.
static bool is_occupied(const char *top, const char *name) {
    const Path path = path_in(top, name);
    return is_link(path.text) || is_file(path.text) ||
           is_file(path_in(path.text, "report.html").text) ||
           is_file(path_in(path.text, "results.json").text);
}

// The last part of its name, in valid UTF-8, and with a number if another has that. What is in the
// folder `top` counts as another's, unless that is NULL.
static void name_folder(const Ledger *ledger, const char *top, Mark *mark) {
    const Path last = last_part(mark->name.bytes);
    char name[NAME_MAX] = "";
    uint32_t point = 0;
    for (const char *at = last.text; *at && strlen(name) < 200;) {
        const size_t size = read_character(at, &point);
        const bool is_kept =
            size > 0 && !is_control(point) && point != '\\' && (point != '.' || *name);
        append(name, sizeof name, "%.*s", is_kept ? (int)size : 1, is_kept ? at : "_");
        at += max64(size, 1);
    }
    const size_t length = strlen(name);
    for (size_t number = 2;
         !*name || owns_folder(&ledger->marks, name) || owns_folder(&ledger->former, name) ||
         matches(OWN_FILES, name) || (top && is_occupied(top, name));
         number++)
        snprintf(name + length, sizeof name - length, "-%zu", number);
    add_text(&mark->folder, "%s", name);
}

// ---- whose row it is ----------------------------------------------------------------------------

// It leaves out ./ at the start, and slashes at the end.
static Path plain_path(const char *path) {
    Path plain = {""};
    while (starts_with(path, "./") && path[2])
        path += 2;
    append(plain.text, sizeof plain.text, "%s", path);
    for (size_t end = strlen(plain.text); end > 1 && plain.text[end - 1] == '/';)
        plain.text[--end] = '\0';
    return plain;
}

// Or NULL. `is_taken` may be NULL, and otherwise says which marks are not to be had.
static Mark *find_by_name(const Marks *marks, const char *name, const bool *is_taken) {
    const Path wanted = plain_path(name);
    for (size_t i = 0; i < marks->count; i++)
        if (!(is_taken && is_taken[i]) &&
            strcmp(plain_path(marks->at[i].name.bytes).text, wanted.text) == 0)
            return &marks->at[i];
    return NULL;
}

// A student is known by the site's id, by the real path of the hand-in, or else by name. But two
// PATHs that lead to different files are two students, even if they were typed alike.
static Mark *find_student(const Marks *marks, const Mark *wanted, bool is_path,
                          const bool *is_taken) {
    for (size_t i = 0; i < marks->count; i++)
        if (is_same_student(&marks->at[i].who, &wanted->who) && !(is_taken && is_taken[i]))
            return &marks->at[i];
    for (size_t i = 0; i < marks->count && wanted->source.length > 0; i++)
        if (strcmp(text_of(&marks->at[i].source), wanted->source.bytes) == 0)
            return &marks->at[i];
    Mark *namesake = find_by_name(marks, wanted->name.bytes, is_taken);
    return namesake && is_path && namesake->source.length && wanted->source.length ? NULL
                                                                                   : namesake;
}

// Returns the index of the student's row, which is added if there is none. `is_taken` has room for
// that too, and says which rows belong to others of this run.
static size_t enrol(Ledger *ledger, const char *top, const Mark *wanted, bool is_path,
                    bool *is_taken) {
    Marks *marks = &ledger->marks;
    Mark *mark = find_student(marks, wanted, is_path, is_taken);
    if (!mark) {
        Mark fresh = {.seed = wanted->seed};
        add_text(&fresh.name, "%s", wanted->name.bytes);
        for (size_t number = 2; find_by_name(marks, fresh.name.bytes, NULL); number++) {
            fresh.name.length = 0;
            add_text(&fresh.name, "%s (%zu)", wanted->name.bytes, number);
        }
        Mark *former = find_student(&ledger->former, wanted, is_path, NULL);
        if (former) {
            add_text(&fresh.folder, "%s", former->folder.bytes);
            free_mark(former);
            *former = ledger->former.at[--ledger->former.count];
        } else {
            name_folder(ledger, top, &fresh);
        }
        *(mark = PUSH(marks->at, marks->count)) = fresh;
    }
    if (wanted->who.site && (!mark->verdict || !mark->who.site))
        mark->who = wanted->who;
    if (wanted->source.length > 0) {
        mark->source.length = 0;
        add_text(&mark->source, "%s", wanted->source.bytes);
    }
    is_taken[mark - marks->at] = true;
    return (size_t)(mark - marks->at);
}

#endif
