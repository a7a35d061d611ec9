// The coursework that a report folder's marks are for: the options that say what is right, each
// with a fingerprint of what it names. Coursework stays the same when its files move.
#ifndef JUDGE_REPORT_COURSEWORK_H
#define JUDGE_REPORT_COURSEWORK_H

#include "../source.h"

typedef enum {
    TERM_ASSIGNMENT,
    TERM_TESTS,
    TERM_TOLERANCE,
    TERM_INCLUDE,
    TERM_MAKE,
    TERM_OUTPUT,
    TERM_CHECKER,
    TERM_BUILD,
    TERM_RUN,
    TERM_SPEED,
    // These only let more submissions pass, so a later run may add them, but not forget them.
    TERM_GPUS,
    TERM_NO_KERNEL,
    TERM_COUNT
} Term;

static const char *const term_options[TERM_COUNT] = {
    "assignment", "tests", "tolerance", "include", "make",         "output",
    "checker",    "build", "run",       "speed",   "pretend-gpus", "allow-no-kernel"};

// It starts as all zeros, which is coursework that no option names.
typedef struct {
    struct {
        bool is_given;
        char value[NAME_MAX + 1]; // the last part of it, if it is a path
        uint64_t fingerprint;     // or 0 if the value must stand for itself
    } terms[TERM_COUNT];
} Coursework;

static void set_term(Coursework *coursework, const char *option, const char *value,
                     uint64_t fingerprint) {
    for (Term term = 0; term < TERM_COUNT; term++) {
        if (strcmp(option, term_options[term]) != 0)
            continue;
        coursework->terms[term].is_given = true;
        coursework->terms[term].fingerprint = fingerprint;
        snprintf(coursework->terms[term].value, sizeof coursework->terms[term].value, "%.*s",
                 NAME_MAX, value);
    }
}

static bool is_named(const Coursework *coursework) {
    return coursework->terms[TERM_ASSIGNMENT].is_given || coursework->terms[TERM_TESTS].is_given ||
           coursework->terms[TERM_RUN].is_given;
}

static bool names_any_term(const Coursework *coursework) {
    for (Term term = 0; term < TERM_COUNT; term++)
        if (coursework->terms[term].is_given)
            return true;
    return false;
}

// Such as "histogram".
static Excerpt name_coursework(const Coursework *coursework) {
    Excerpt name = excerpt(
        coursework
            ->terms[coursework->terms[TERM_ASSIGNMENT].is_given ? TERM_ASSIGNMENT : TERM_TESTS]
            .value);
    name.text[strcspn(name.text, ".")] = '\0';
    return *name.text ? name : excerpt("clbatch");
}

// Returns how the coursework of the marks so far differs from that of this run, to be freed. It is
// empty if they are one coursework.
static Text find_other_term(const Coursework *kept, const Coursework *wanted) {
    Text words = {0};
    for (Term term = 0; term < TERM_COUNT && words.length == 0; term++) {
        const __typeof__(*kept->terms) *old = &kept->terms[term], *new = &wanted->terms[term];
        const bool has_same_value = strcmp(old->value, new->value) == 0,
                   is_same =
                       old->fingerprint ? old->fingerprint == new->fingerprint : has_same_value;
        if (!old->is_given && new->is_given && term < TERM_GPUS)
            add_text(&words, "without --%s", term_options[term]);
        else if (old->is_given && (!new->is_given || (!is_same && term < TERM_GPUS)))
            add_text(&words, "with --%s%s%s%s", term_options[term], *old->value ? " " : "",
                     old->value, new->is_given &&has_same_value ? ", which has changed since" : "");
    }
    return words;
}

#endif
