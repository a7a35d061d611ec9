// Who a student is on the course's site.
#ifndef JUDGE_STUDENT_H
#define JUDGE_STUDENT_H

#include "../core/base.h"

typedef enum { SITE_NONE, SITE_CANVAS, SITE_ANONYMOUS, SITE_MOODLE, SITE_COUNT } CourseSite;

static const char *const site_names[SITE_COUNT] = {"", "canvas", "anonymous", "moodle"};

// Moodle's team of all who are in no other has no id in a download, and nobody has this one.
#define DEFAULT_TEAM_ID "0"

// It starts as all zeros, which is nobody that a site knows. An id with no site is presumed to be
// Canvas's, from a name that might also be a student's own choice.
typedef struct {
    CourseSite site;
    char id[32];
    bool is_late;
} SiteStudent;

static inline bool is_of_canvas(const SiteStudent *who) {
    return who->site == SITE_CANVAS || who->site == SITE_ANONYMOUS;
}

static inline bool is_same_student(const SiteStudent *a, const SiteStudent *b) {
    return a->site && a->site == b->site && strcmp(a->id, b->id) == 0;
}

#endif
