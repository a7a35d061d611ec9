// Who has handed in what: the PATHs of the command line, and the students of a site's download.
#ifndef JUDGE_HANDIN_DOWNLOAD_H
#define JUDGE_HANDIN_DOWNLOAD_H

#include "take.h"

typedef struct {
    char *name;  // as the report shows it
    char *owner; // what all of a student's parts have in common
    HandInPart *parts;
    size_t part_count;
} HandIn;

typedef struct {
    HandIn *at;
    size_t count;
} HandIns;

static char *copy_of_text(const char *text, size_t length) {
    return or_give_up(strndup(text, length));
}

static void add_path(HandIns *hand_ins, const char *path) {
    HandIn *hand_in = PUSH(hand_ins->at, hand_ins->count);
    hand_in->name = copy_of_text(path, strlen(path));
    PUSH(hand_in->parts, hand_in->part_count)->path = copy_of_text(path, strlen(path));
}

static void free_hand_ins(const HandIns *hand_ins) {
    for (HandIn *hand_in = hand_ins->at; hand_in < hand_ins->at + hand_ins->count; hand_in++) {
        for (size_t i = 0; i < hand_in->part_count; i++) {
            free(hand_in->parts[i].path);
            free(hand_in->parts[i].name);
        }
        free(hand_in->parts);
        free(hand_in->name);
        free(hand_in->owner);
    }
    free(hand_ins->at);
}

// What the name of one entry of a download says.
typedef struct {
    bool is_from_site;
    Path student, owner;
    const char *file; // the name that the student gave it
} EntryName;

// The length of "_123" at `at` if an underscore follows it, or else 0.
static size_t id_length(const char *at) {
    const size_t digits = *at == '_' ? strspn(at + 1, "0123456789") : 0;
    return digits > 0 && at[digits + 1] == '_' ? digits + 1 : 0;
}

// Canvas has files name[_LATE]_userid_attachmentid_filename. Moodle has folders, or the starts of
// files' names, Full Name_id_assignsubmission_file. Any other entry is a student's whole hand-in.
static EntryName read_entry_name(const char *entry, bool is_a_folder) {
    EntryName name = {starts_with(entry, "submission_"), name_at(entry), name_at(entry), entry};
    const char *moodle = strstr(entry, "_assignsubmission_"), *canvas = entry;
    while (*canvas && !(id_length(canvas) && id_length(canvas + id_length(canvas))))
        canvas++;
    if (moodle) {
        const char *end = moodle + strlen("_assignsubmission_");
        end += strcspn(end, "_");
        name.owner.text[moodle - entry] = '\0';
        name.student.text[is_a_folder ? strlen(entry) : (size_t)(end - entry)] = '\0';
        name.file = *end && end[1] ? end + 1 : entry;
    } else if (*canvas && !is_a_folder) {
        const int length = (int)(canvas - entry), id = (int)id_length(canvas);
        const bool is_late = length >= 5 && strncasecmp(canvas - 5, "_LATE", 5) == 0;
        snprintf(name.student.text, sizeof name.student.text, "%.*s%.*s", length - 5 * is_late,
                 entry, id, canvas);
        snprintf(name.owner.text, sizeof name.owner.text, "/%.*s", id, canvas);
        name.file = canvas + id + id_length(canvas + id) + 1;
    }
    name.is_from_site |= moodle || (*canvas && !is_a_folder);
    name.file = *name.file && *name.file != '.' ? name.file : entry;
    return name;
}

// A download may have been packed inside one folder.
static bool is_wrapper(const char *folder) {
    const Listing listing = list_folder(folder);
    bool has_site_names = false, has_main_file = false;
    for (size_t i = 0; i < listing.count; i++) {
        const char *entry = listing.at[i]->d_name;
        has_site_names |=
            read_entry_name(entry, is_folder(path_in(folder, entry).text)).is_from_site;
        has_main_file |= is_program_file(entry) || is_makefile(entry) ||
                         (listing.count == 1 && is_code_file(entry));
    }
    free_listing(&listing);
    return is_folder(folder) && !read_entry_name(last_name(folder), true).is_from_site &&
           (has_site_names || !has_main_file);
}

static int compare_names(const void *first, const void *second) {
    return strcmp(((const HandIn *)first)->name, ((const HandIn *)second)->name);
}

// Adds one hand-in for each student, in name order. `report` is the real path of a folder that may
// lie among them, or is empty.
static void add_download(HandIns *hand_ins, const char *top, const char *report) {
    Path folder = name_at(top);
    Listing listing = list_folder(top);
    if (listing.count == 1 && is_wrapper(path_in(top, listing.at[0]->d_name).text)) {
        folder = path_in(top, listing.at[0]->d_name);
        free_listing(&listing);
        listing = list_folder(folder.text);
    }
    const size_t first = hand_ins->count;
    for (size_t i = 0; i < listing.count; i++) {
        const char *entry = listing.at[i]->d_name;
        const Path path = path_in(folder.text, entry);
        const EntryName name = read_entry_name(entry, is_folder(path.text));
        Path real;
        if (strcmp(entry, "submission_metadata.yml") == 0 ||
            (realpath(path.text, real.text) && strcmp(real.text, report) == 0))
            continue;
        size_t nth = first;
        while (nth < hand_ins->count && strcmp(hand_ins->at[nth].owner, name.owner.text) != 0)
            nth++;
        if (nth == hand_ins->count)
            *PUSH(hand_ins->at, hand_ins->count) =
                (HandIn){.name = copy_of_text(name.student.text, PATH_MAX),
                         copy_of_text(name.owner.text, PATH_MAX)};
        HandIn *hand_in = &hand_ins->at[nth];
        *PUSH(hand_in->parts, hand_in->part_count) =
            (HandInPart){copy_of_text(path.text, PATH_MAX), copy_of_text(name.file, PATH_MAX)};
    }
    if (hand_ins->count > first)
        qsort(hand_ins->at + first, hand_ins->count - first, sizeof(HandIn), compare_names);
    free_listing(&listing);
}

#endif
