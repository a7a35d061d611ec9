// Whose row a hand-in is. Each student has one, however the files arrive.
#ifndef JUDGE_REPORT_ENROLMENT_H
#define JUDGE_REPORT_ENROLMENT_H

#include "ledger.h"

enum { MOST_PLACES = 8 };

static inline bool exists(const char *path) {
    return access(path, F_OK) == 0;
}

// The oldest place makes room for a new one.
static void add_place_of_work(Identity *identity, const char *place) {
    Words *places = &identity->places;
    for (size_t i = 0; i < places->count; i++)
        if (strcmp(places->at[i], place) == 0)
            return;
    if (places->count == MOST_PLACES) {
        free(places->at[0]);
        memmove(places->at, places->at + 1, places->count-- * sizeof *places->at);
    }
    ADD(places, place);
}

// ---- when the folder has moved ------------------------------------------------------------------

// Where a hand-in lies if it has kept its way from the report folder.
static Path moved_with_folder(const Ledger *ledger, const char *place) {
    Path from = ledger->last_top, to = ledger->top;
    while (!lies_in(place, from.text) && strchr(from.text, '/') && strchr(to.text, '/')) {
        *strrchr(from.text, '/') = '\0';
        *strrchr(to.text, '/') = '\0';
    }
    if (!lies_in(place, from.text))
        return name_at(place);
    append(to.text, sizeof to.text, "%s", place + strlen(from.text));
    return to;
}

// A hand-in that is gone from its place may have moved with the folder. One that is still there has
// a second place only if the whole course was copied: the old folder is there too, and most
// hand-ins have a copy.
static void follow_move(Ledger *ledger) {
    if (!*ledger->last_top.text || strcmp(ledger->last_top.text, ledger->top.text) == 0)
        return;
    size_t left = 0, copied = 0;
    EACH_STUDENT (student, &ledger->students) {
        const Words *places = &student->identity.places;
        bool is_left = false, is_copied = false;
        for (size_t i = 0; i < places->count; i++) {
            is_left |= exists(places->at[i]);
            is_copied |= exists(moved_with_folder(ledger, places->at[i]).text);
        }
        left += is_left;
        copied += is_left && is_copied;
    }
    const bool is_course_copied =
        is_file(path_in(ledger->last_top.text, "marks.csv").text) && 2 * copied > left;
    EACH_STUDENT (student, &ledger->students) {
        Words before = {0};
        add_words(&before, list_of(&student->identity.places));
        for (size_t i = 0; i < before.count; i++) {
            const Path moved = moved_with_folder(ledger, before.at[i]);
            if (!exists(before.at[i]) || (is_course_copied && exists(moved.text)))
                add_place_of_work(&student->identity, moved.text);
        }
        free_words(&before);
    }
}

// ---- finding a student --------------------------------------------------------------------------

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

// A row's name without the number that sets it apart from a namesake's.
static Path name_as_typed(const Student *student) {
    Path name = plain_path(student->name.bytes);
    if (matches("* (+([0-9]))", name.text))
        *strrchr(name.text, ' ') = '\0';
    return plain_path(name.text);
}

// The index leads from what is known of a student to the place in the ledger, counted from 1. A key
// that fits several leads to the first of them.
typedef struct {
    Ledger *ledger;
    Index index;
} Enrolment;

static void add_key(Enrolment *enrolment, const char *sort, const char *key, size_t nth) {
    size_t *entry = look_up(&enrolment->index, sort, key);
    *entry = *entry || !*key ? *entry : nth + 1;
}

// The key of an id that is only presumed has no site's name.
static void index_student(Enrolment *enrolment, size_t nth) {
    const Student *student = &enrolment->ledger->students.at[nth];
    const Identity *identity = &student->identity;
    add_key(enrolment, site_names[identity->who.site], identity->who.id, nth);
    add_key(enrolment, "name", plain_path(student->name.bytes).text, nth);
    add_key(enrolment, "listed", text_of(&identity->listed), nth);
    for (size_t i = 0; i < identity->places.count; i++)
        add_key(enrolment, "place", identity->places.at[i], nth);
}

// Or NULL. Two ids are two students, and so are two hand-ins of one run that lie apart.
static Student *find_by(Enrolment *enrolment, const Student *wanted, const char *sort,
                        const char *key) {
    const size_t nth = *look_up(&enrolment->index, sort, key);
    Student *found = nth ? &enrolment->ledger->students.at[nth - 1] : NULL;
    if (!found || (found->is_enrolled && strcmp(sort, "place") != 0))
        return NULL;
    const SiteStudent *a = &found->identity.who, *b = &wanted->identity.who;
    return a->site && b->site && !is_same_student(a, b) ? NULL : found;
}

// Whether the student's hand-in has left all its places, and `wanted` is the same work under the
// same name, or under a longer or a shorter path with that end.
static bool has_moved_to(const Student *student, const Student *wanted) {
    if (!student->mark.work || student->mark.work != wanted->mark.work || student->is_enrolled)
        return false;
    const Path old = path_in("", name_as_typed(student).text),
               new = path_in("", plain_path(wanted->name.bytes).text);
    bool has_moved = ends_with(old.text, new.text) || ends_with(new.text, old.text);
    for (size_t i = 0; i < student->identity.places.count && has_moved; i++)
        has_moved = !exists(student->identity.places.at[i]);
    return has_moved;
}

// A download that no site has made names its students, and a PATH may end in such a name. That
// counts only if no other PATH does. The first rule that finds somebody decides.
static Student *find_student(Enrolment *enrolment, const Student *wanted) {
    const Identity *identity = &wanted->identity;
    const Path name = plain_path(wanted->name.bytes), last = last_part(name.text);
    const bool is_listed = identity->listed.length > 0, has_place = identity->places.count > 0;
    Student *found = NULL;
    if (identity->who.site)
        found = find_by(enrolment, wanted, site_names[identity->who.site], identity->who.id);
    if (!found && identity->who.site == SITE_CANVAS)
        found = find_by(enrolment, wanted, site_names[SITE_NONE], identity->who.id);
    if (!found && has_place)
        found = find_by(enrolment, wanted, "place", identity->places.at[0]);
    if (!found && is_listed)
        found = find_by(enrolment, wanted, "listed", identity->listed.bytes);
    if (found)
        return found;

    // Two PATHs that lead to different files are two students, even if they were typed alike.
    found = find_by(enrolment, wanted, "name", name.text);
    if (found && (is_listed || !has_place || found->identity.places.count == 0))
        return found;
    if (*look_up(&enrolment->index, "PATHs that end in", last.text) == 1 &&
        (found = find_by(enrolment, wanted, is_listed ? "end" : "listed", last.text))) {
        note("%s is taken as the work of %s, who has a row already",
             quote_string(wanted->name.bytes).text, quote_string(found->name.bytes).text);
        return found;
    }
    if (*look_up(&enrolment->index, "judged as", last.text))
        EACH_STUDENT (student, &enrolment->ledger->students)
            if (has_moved_to(student, wanted))
                return student;
    return NULL;
}

// ---- enrolling ----------------------------------------------------------------------------------

static Student *add_newcomer(Enrolment *enrolment, const char *name) {
    Student *student = add_student(enrolment->ledger, name);
    size_t *tried = look_up(&enrolment->index, "numbers tried", name);
    while (*look_up(&enrolment->index, "name", plain_path(student->name.bytes).text)) {
        student->name.length = 0;
        add_text(&student->name, "%s (%zu)", name, ++*tried + 1);
    }
    return student;
}

// Returns the student's place in the ledger.
static size_t enrol(Enrolment *enrolment, const Student *wanted) {
    Student *student = find_student(enrolment, wanted);
    student = student ? student : add_newcomer(enrolment, wanted->name.bytes);
    Identity *identity = &student->identity;
    if (!student->folder.bytes)
        name_folder(enrolment->ledger, student);
    if (*wanted->identity.who.id && !identity->who.site)
        identity->who = wanted->identity.who;
    if (wanted->identity.listed.length > 0) {
        clear_text(&identity->listed);
        add_text(&identity->listed, "%s", wanted->identity.listed.bytes);
    }
    if (wanted->identity.places.count > 0)
        add_place_of_work(identity, wanted->identity.places.at[0]);
    if (!student->mark.verdict) {
        student->mark.seed = wanted->mark.seed;
        student->mark.work = wanted->mark.work;
    }
    student->has_row = student->is_enrolled = true;
    const size_t nth = (size_t)(student - enrolment->ledger->students.at);
    index_student(enrolment, nth);
    return nth;
}

// Each of the run's hand-ins has a name, an identity, and a mark with its seed and its work. `rows`
// gets their places in the ledger.
static void enrol_all(Ledger *ledger, const Students *hand_ins, size_t *rows) {
    Enrolment enrolment = {ledger, {0}};
    Index *index = &enrolment.index;
    for (int has_row = 1; has_row >= 0; has_row--)
        for (size_t nth = 0; nth < ledger->students.count; nth++)
            if (ledger->students.at[nth].has_row == has_row)
                index_student(&enrolment, nth);
    EACH_STUDENT (student, &ledger->students) {
        const Path last = last_part(name_as_typed(student).text);
        ++*look_up(index, "judged as", last.text);
        if (student->identity.listed.length > 0 || !student->has_row)
            continue;
        ++*look_up(index, "PATHs that end in", last.text);
        add_key(&enrolment, "end", last.text, (size_t)(student - ledger->students.at));
    }
    EACH_STUDENT (hand_in, hand_ins)
        *look_up(index, "PATHs that end in", last_part(hand_in->name.bytes).text) +=
            hand_in->identity.listed.length == 0;
    for (size_t nth = 0; nth < hand_ins->count; nth++)
        rows[nth] = enrol(&enrolment, &hand_ins->at[nth]);
    free_index(index);
}

// Rows that were made before their id was known may be one student's. The one that has just been
// judged stays, and takes over a correction.
static void merge_rows(Ledger *ledger, Student *student) {
    EACH_STUDENT (other, &ledger->students) {
        if (other == student || !other->has_row || other->is_enrolled ||
            !is_same_student(&other->identity.who, &student->identity.who) ||
            (other->correction.is_set && student->correction.is_set))
            continue;
        student->correction = other->correction.is_set ? other->correction : student->correction;
        remove_row(other);
    }
}

#endif
