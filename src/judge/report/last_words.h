// What the instructor must know before the marks go out. It is the run's last words on stderr, so
// that it is not lost among the verdicts.
#ifndef JUDGE_REPORT_LAST_WORDS_H
#define JUDGE_REPORT_LAST_WORDS_H

#include "gradebook.h"

// One line for stderr. All but `joint` may hold any bytes.
static void tell(Writer *err, const char *first, const char *joint, const char *second) {
    Text words = {0};
    add_plain(&words, first);
    add_text(&words, "%s", joint);
    add_plain(&words, second);
    put_line(err, "clbatch: %s", words.bytes);
    free(words.bytes);
}

static void tell_of_unchecked(const Students *students, Writer *err) {
    EACH_STUDENT (student, students) {
        if (!leads_unchecked(students, student))
            continue;
        const Text names = name_unchecked(students, student);
        Text words = {0};
        add_text(&words, "not checked to the end for races: %s", names.bytes);
        tell(err, words.bytes, ": ", student->mark.unchecked.bytes);
        free(words.bytes);
        free(names.bytes);
    }
}

static void tell_of_correction(const Student *student, Writer *err) {
    char words[512] = "";
    append(words, sizeof words,
           "%s; your %s stays, and the judge gives %s %s. Empty the cell in marks.csv to take "
           "the judge's",
           other_work_words(student), show_score(true, score_of(student)).text,
           verdict_names[student->mark.verdict],
           student->mark.has_score ? show_score(true, student->mark.score).text : "with no score");
    tell(err, student->name.bytes, " ", words);
}

// With no upload.csv, a student who has no verdict has been named already.
static void tell_of_rows(Gradebook *book, const Students *rows, Writer *err) {
    const CourseSite site = site_to_upload_to(rows);
    const Upload upload = write_upload(&book->ledger, rows, site);
    EACH_STUDENT (student, rows) {
        const Omission omission = upload.omissions[student - rows->at];
        if (student->was_judged && is_corrected_for_other_work(student))
            tell_of_correction(student, err);
        if (site && omission)
            tell(err, student->name.bytes,
                 " is left out of upload.csv: ", omission_words[omission]);
        else if (omission == LACKS_SCORE && student->mark.verdict)
            tell(err, student->name.bytes, " needs a look: ", omission_words[omission]);
    }
    if (site == SITE_MOODLE && book->ledger.worksheet.count == 0)
        put_line(err, "clbatch: if this Moodle assignment is for teams, upload.csv has teams' ids "
                      "in place of people's; give its grading worksheet with --worksheet FILE");
    free_upload(&upload);
}

// `is_class` says whether the run's own hand-ins are a whole class.
static void say_last_words(Gradebook *book, bool is_class, Writer *err) {
    const Students rows = list_rows(&book->ledger);
    tell_of_unchecked(&book->hand_ins, err);
    if (book->has_saved)
        tell_of_rows(book, &rows, err);
    if (book->folder ? book->has_saved && is_nobody_right(&rows)
                     : is_class && is_nobody_right(&book->hand_ins))
        put_line(err, "clbatch: " NOBODY_IS_RIGHT);
    writer_flush(err);
    tell_refusal(book);
    free(rows.at);
}

#endif
