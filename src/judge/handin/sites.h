// What the names in a course site's download say.
//
//     Canvas    name[_LATE]_userid_attachmentid_filename    or, typed in:  ..._userid_text.html
//               [LATE_]anon_ID_attachmentid_filename        if it is marked anonymously
//     Moodle    Full Name_id_assignsubmission_file          a folder, or the start of a file's name
#ifndef JUDGE_HANDIN_SITES_H
#define JUDGE_HANDIN_SITES_H

#include "../source.h"
#include "../student.h"

typedef struct {
    SiteStudent who;            // its site is SITE_NONE if the name is no site's
    char student[NAME_MAX + 1]; // as the reports name the student
    uint64_t attachment;        // Canvas's number for the file, or 0 for a typed entry
    const char *file;           // the name that the student gave it
} EntryName;

// The length of "_123" at `at` if an underscore follows it, or else 0.
static size_t number_length(const char *at) {
    const size_t digits = *at == '_' ? strspn(at + 1, "0123456789") : 0;
    return digits > 0 && digits < 20 && at[digits + 1] == '_' ? digits + 1 : 0;
}

static inline bool is_typed_entry(const char *file) {
    return strcmp(file, "text.html") == 0 || strcmp(file, "link.html") == 0;
}

// The user's id starts at `id`, and `end` is the underscore after it.
static EntryName read_canvas_name_at(const char *entry, const char *id, const char *end,
                                     bool is_anonymous) {
    const bool is_late =
        is_anonymous ? id > entry : id - entry > 6 && !strncasecmp(id - 6, "_LATE_", 6);
    const size_t attachment = number_length(end);
    EntryName name = {.file = end + attachment + 1};
    if (!attachment && !is_typed_entry(name.file))
        return (EntryName){.file = entry};
    name.who = (SiteStudent){is_anonymous ? SITE_ANONYMOUS : SITE_CANVAS, .is_late = is_late};
    name.attachment = attachment ? strtoull(end + 1, NULL, 10) : 0;
    append(name.who.id, sizeof name.who.id, "%.*s", (int)(end - id), id);
    append(name.student, sizeof name.student, "%.*s%s", (int)(id - entry) - 5 * is_late, entry,
           name.who.id);
    return name;
}

// A group's name may end in a number, so three numbers in a row can be read in two ways. With
// `is_group` the first belongs to the name, and otherwise the last belongs to the file's.
static EntryName read_canvas_name(const char *entry, bool is_group) {
    const char *anonymous = entry + (starts_with(entry, "LATE_") ? 5 : 0);
    if (matches("anon_+([a-z0-9])_*", anonymous))
        return is_group ? (EntryName){.file = entry}
                        : read_canvas_name_at(entry, anonymous, strchr(anonymous + 5, '_'), true);
    for (const char *at = entry + 1; *at; at++) {
        const char *next = at + number_length(at);
        const EntryName name =
            next > at ? read_canvas_name_at(entry, at + 1, next, false) : (EntryName){0};
        if (name.who.site && is_group && !name.who.is_late && number_length(next))
            return read_canvas_name_at(entry, next + 1, next + number_length(next), false);
        if (name.who.site && !is_group)
            return name;
        if (name.who.site)
            break;
    }
    return (EntryName){.file = entry};
}

static EntryName read_moodle_name(const char *entry, bool is_a_folder) {
    EntryName name = {.file = entry};
    const char *sign = strstr(entry, "_assignsubmission_"), *id = sign;
    while (id && id > entry && isdigit((unsigned char)id[-1]))
        id--;
    const bool is_default_team = starts_with(entry, "Default group_assignsubmission_");
    if (id == sign && !is_default_team)
        return name;
    const char *end = sign + strlen("_assignsubmission_");
    end += strcspn(end, "_");
    name.who.site = SITE_MOODLE;
    append(name.who.id, sizeof name.who.id, is_default_team ? DEFAULT_TEAM_ID : "%.*s",
           (int)(sign - id), id);
    append(name.student, sizeof name.student, "%.*s", is_a_folder ? NAME_MAX : (int)(end - entry),
           entry);
    name.file = *end && end[1] ? end + 1 : entry;
    return name;
}

static EntryName read_entry_name(const char *entry, bool is_a_folder) {
    const EntryName name = read_moodle_name(entry, is_a_folder);
    return name.who.site || is_a_folder ? name : read_canvas_name(entry, false);
}

// Canvas gives a file that is uploaded again a number, and in the end a UUID: main-1.c, hw-2.tar.gz
// or hw.tar-1.gz. Returns the length of that, and sets `*start`; or else returns 0.
static size_t find_upload_number(const char *name, const char **start) {
    for (const char *at = name; *name && (at = strchr(at + 1, '-'));) {
        const size_t digits = strspn(at + 1, "0123456789");
        const size_t length = strspn(at + 1, "0123456789abcdef-") == 36 ? 36
                              : digits <= 2                             ? digits
                                                                        : 0;
        const char *rest = at + 1 + length;
        if (length > 0 && at[1] != (length < 36 ? '0' : '-') && (!*rest || *rest == '.') &&
            !strchr(rest, '-')) {
            *start = at;
            return length + 1;
        }
    }
    return 0;
}

// The name that the file had when it was first uploaded.
static Path first_name_of(const char *name) {
    const char *start = name;
    const size_t length = find_upload_number(name, &start);
    Path first = {""};
    append(first.text, sizeof first.text, "%.*s%s", (int)(start - name), name, start + length);
    return first;
}

#endif
