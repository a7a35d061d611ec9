// upload.csv: the scores as Canvas's gradebook or Moodle's grading worksheet imports them.
#ifndef JUDGE_REPORT_UPLOAD_H
#define JUDGE_REPORT_UPLOAD_H

#include "ledger.h"

#define CANVAS_HEADER "Student,ID,Section,"
#define MOODLE_HEADER "Identifier,Grade,Last modified (grade)"

// An anonymous download does not say who its students are, so it has none.
static CourseSite site_to_upload_to(const Students *students) {
    EACH_STUDENT (student, students) {
        const CourseSite site = student->identity.who.site;
        if (student->has_row && (site == SITE_CANVAS || site == SITE_MOODLE))
            return site;
    }
    return SITE_NONE;
}

typedef enum { UPLOADED, LACKS_SCORE, LACKS_ID, LACKS_MEMBERS, HAS_RIVAL, OMISSION_COUNT } Omission;

static const char *const omission_words[OMISSION_COUNT] = {
    [LACKS_SCORE] = "there is no score; type one into marks.csv",
    [LACKS_ID] = "the name has no id of that site; enter the score there by hand",
    [LACKS_MEMBERS] = "the worksheet has no such person or team, or has two teams of that name",
    [HAS_RIVAL] =
        "rows with one id have different scores; judge that student again, or correct one"};

// It is freed with free_upload.
typedef struct {
    Text csv;
    Omission *omissions; // for each row
} Upload;

static void free_upload(const Upload *upload) {
    free(upload->csv.bytes);
    free(upload->omissions);
}

// The ids of those who get the student's score.
static Words find_ids(Ledger *ledger, const Student *student, CourseSite site) {
    const Identity *identity = &student->identity;
    const char *id = identity->who.id;
    Words ids = {0};
    if (site == SITE_MOODLE && identity->who.site == site && ledger->worksheet.count > 0)
        return find_members(&ledger->worksheet, text_of(&identity->listed), id);
    if ((identity->who.site ? identity->who.site : SITE_CANVAS) == site && *id &&
        strcmp(id, DEFAULT_TEAM_ID) != 0)
        ADD(&ids, id);
    return ids;
}

// Moodle keeps a grade that it has been given since the row's time.
static void add_upload_row(Text *to, CourseSite site, const Student *student, const char *id) {
    const Decimal score = show_score(true, score_of(student));
    struct tm parts;
    char when[32] = "-";
    if (student->changed_at)
        strftime(when, sizeof when, "%F %T UTC", gmtime_r(&student->changed_at, &parts));
    if (site == SITE_MOODLE) {
        add_text(to, PARTICIPANT "%s,%s,%s\n", id, score.text, when);
    } else {
        add_cell(to, student->name.bytes, ',');
        add_text(to, "%s,,%s\n", id, score.text);
    }
}

// Of the rows that have one id, a corrected one counts. The id is in doubt if the rows that count
// as much disagree. `chosen` leads from the id to a row, counted from 1.
static void choose_row(Index *chosen, const Students *rows, size_t nth, const char *id) {
    size_t *best = look_up(chosen, "row", id), *is_in_doubt = look_up(chosen, "doubt", id);
    const Student *student = &rows->at[nth], *rival = *best ? &rows->at[*best - 1] : NULL;
    if (!rival || student->correction.is_set > rival->correction.is_set) {
        *best = nth + 1;
        *is_in_doubt = false;
    } else if (student->correction.is_set == rival->correction.is_set) {
        *is_in_doubt |= score_of(student) != score_of(rival);
    }
}

// Canvas asks which of the course's assignments the last heading is.
static Upload write_upload(Ledger *ledger, const Students *rows, CourseSite site) {
    Upload upload = {.omissions = or_give_up(calloc(rows->count + 1, sizeof(Omission)))};
    Words *ids = or_give_up(calloc(rows->count + 1, sizeof *ids));
    Index chosen = {0};
    add_text(&upload.csv, site == SITE_CANVAS ? CANVAS_HEADER : MOODLE_HEADER "\n");
    if (site == SITE_CANVAS)
        add_cell(&upload.csv, name_coursework(&ledger->coursework).text, '\n');
    for (size_t nth = 0; nth < rows->count; nth++) {
        const Student *student = &rows->at[nth];
        ids[nth] = is_scored(student) ? find_ids(ledger, student, site) : (Words){0};
        upload.omissions[nth] = !is_scored(student) ? LACKS_SCORE
                                : ids[nth].count    ? UPLOADED
                                : student->identity.who.site == site && ledger->worksheet.count
                                    ? LACKS_MEMBERS
                                    : LACKS_ID;
        for (size_t i = 0; i < ids[nth].count; i++)
            choose_row(&chosen, rows, nth, ids[nth].at[i]);
    }
    for (size_t nth = 0; nth < rows->count; nth++) {
        for (size_t i = 0; i < ids[nth].count; i++) {
            if (*look_up(&chosen, "doubt", ids[nth].at[i]))
                upload.omissions[nth] = HAS_RIVAL;
            else if (*look_up(&chosen, "row", ids[nth].at[i]) == nth + 1)
                add_upload_row(&upload.csv, site, &rows->at[nth], ids[nth].at[i]);
        }
        free_words(&ids[nth]);
    }
    free(ids);
    free_index(&chosen);
    return upload;
}

#endif
