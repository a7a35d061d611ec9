// upload.csv: the scores as Canvas's gradebook or Moodle's grading worksheet imports them.
#ifndef JUDGE_REPORT_UPLOAD_H
#define JUDGE_REPORT_UPLOAD_H

#include "marks.h"

#define CANVAS_HEADER "Student,ID,Section,"
#define MOODLE_HEADER "Identifier,Grade,Last modified (grade)"

// An anonymous download does not say who its students are, so it has none.
static CourseSite site_to_upload_to(const Marks *marks) {
    for (size_t i = 0; i < marks->count; i++)
        if (marks->at[i].who.site == SITE_CANVAS || marks->at[i].who.site == SITE_MOODLE)
            return marks->at[i].who.site;
    return SITE_NONE;
}

// Moodle keeps a grade that it has been given since the row's time.
static void add_moodle_row(Text *to, const Mark *mark) {
    struct tm parts;
    char when[32] = "-";
    if (mark->judged_at)
        strftime(when, sizeof when, "%F %T UTC", gmtime_r(&mark->judged_at, &parts));
    add_text(to, "Participant %s,%g,%s\n", mark->who.id, mark->score, when);
}

// Canvas asks which of the course's assignments the title is.
static Text write_upload(const Marks *marks, const char *title) {
    const CourseSite site = site_to_upload_to(marks);
    Text csv = {0};
    add_text(&csv, site == SITE_CANVAS ? CANVAS_HEADER : MOODLE_HEADER "\n");
    if (site == SITE_CANVAS)
        add_cell(&csv, title, '\n');
    for (const Mark *mark = marks->at; mark < marks->at + marks->count; mark++) {
        const CourseSite own = mark->who.site ? mark->who.site : SITE_CANVAS; // see recover_id
        if (own != site || !*mark->who.id || !mark->has_score)
            continue;
        if (site == SITE_MOODLE) {
            add_moodle_row(&csv, mark);
        } else {
            add_cell(&csv, mark->name.bytes, ',');
            add_text(&csv, "%s,,%g\n", mark->who.id, mark->score);
        }
    }
    return csv;
}

#endif
