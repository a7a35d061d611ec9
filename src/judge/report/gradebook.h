// The files of --csv and --report. None is touched before there is a verdict to put in it. A report
// folder is one job's marks: a run adds to it, one whole change for each verdict, and loses
// nothing.
#ifndef JUDGE_REPORT_GRADEBOOK_H
#define JUDGE_REPORT_GRADEBOOK_H

#include "../../os/change.h"
#include "class_page.h"
#include "json.h"
#include "ledger.h"
#include "student_page.h"
#include "upload.h"

#include <sys/file.h>

// It starts as all zeros, but for its first three members.
typedef struct {
    const char *csv, *folder; // each may be NULL
    double points;
    Marks marks; // of this run, one for each hand-in

    Path top; // the real path of the folder
    Ledger ledger;
    size_t *rows; // for each hand-in, its place in the ledger

    bool has_verdict;
    bool has_failed; // some file could not be written
} Gradebook;

// ---- opening ------------------------------------------------------------------------------------

// A pipe or a terminal cannot be replaced, so it is written once, at the end.
static bool is_stream(const char *path) {
    return starts_with(path, "/dev/std") || starts_with(path, "/dev/fd/") ||
           (access(path, F_OK) == 0 && !is_file(path));
}

// Whether something is there that holds neither nothing nor those words.
static bool is_foreign_file(const char *path, const char *words) {
    const Text text = read_file(path, 1 << 16);
    const bool is_foreign = is_file(path) && access(path, R_OK) == 0
                                ? text.length > 0 && !strstr(text.bytes, words)
                                : access(path, F_OK) == 0;
    free(text.bytes);
    return is_foreign;
}

// These return NULL, or why the place cannot be used.
static const char *check_csv(const Gradebook *book) {
    const char *csv = book->csv;
    Path folder = {""};
    if (is_folder(csv))
        return strerror(EISDIR);
    if ((access(csv, F_OK) == 0 && access(csv, W_OK) != 0) ||
        (!is_stream(csv) && access(folder_of(csv).text, W_OK) != 0))
        return strerror(errno);
    if (realpath(folder_of(csv).text, folder.text) && strcmp(folder.text, book->top.text) == 0 &&
        matches(OWN_FILES, last_name(csv)))
        return "that is a file of --report; choose another name";
    return !is_stream(csv) && is_foreign_file(csv, VERDICTS_HEADER)
               ? "it holds something that --csv did not write; move it, or choose another name"
               : NULL;
}

// The lock lasts until the run ends. The mover of a run that was just killed may still have it.
static const char *lock_folder(Gradebook *book) {
    if (!make_folder(book->folder, 0777) || !realpath(book->folder, book->top.text))
        return strerror(errno);
    const int lock = open(book->top.text, O_RDONLY | O_CLOEXEC);
    for (int tries = 0; flock(lock, LOCK_EX | LOCK_NB) != 0; tries++) {
        if (errno != EWOULDBLOCK || tries == 10)
            return errno == EWOULDBLOCK ? "it is in use by another run" : strerror(errno);
        poll(NULL, 0, 30);
    }
    const int error = settle_folder(book->top.text);
    return error ? strerror(error) : NULL;
}

static bool has_points(const Marks *marks) {
    for (size_t i = 0; i < marks->count; i++)
        if (marks->at[i].score > 0)
            return true;
    return false;
}

// Says why this run may not add to the folder, if it may not. The words are to be freed.
static Text open_folder(Gradebook *book, const JobTerms *job) {
    Ledger *ledger = &book->ledger;
    Text words = {0};
    const char *obstacle = lock_folder(book);
    const size_t bad_row = obstacle ? 0 : read_ledger(ledger, book->top.text);
    // Marks that are all 0 because no job was named are not worth protecting from the right run.
    const bool is_bound = ledger->has_job && (is_named(&ledger->job) || has_points(&ledger->marks));
    const Text other = is_bound ? find_other_term(&ledger->job, job) : (Text){0};
    char points[32];
    snprintf(points, sizeof points, "%g", book->points);
    if (obstacle)
        add_text(&words, "%s", obstacle);
    else if (bad_row > 1)
        add_text(&words, "row %zu of its marks.csv is not as clbatch writes it; mend that row",
                 bad_row);
    else if (is_foreign_file(path_in(book->folder, "marks.csv").text, MARKS_HEADER) || bad_row)
        add_text(&words, "it holds a marks.csv that is not clbatch's; choose another folder");
    else if (is_foreign_file(path_in(book->folder, "index.html").text, CLASS_PAGE_SIGN))
        add_text(&words, "it holds an index.html that is not clbatch's; choose another folder");
    else if (other.length > 0)
        add_text(&words,
                 "its marks are for another job, which was judged %s; give the same options, or "
                 "choose another folder",
                 other.bytes);
    else if (ledger->points > 0 && ledger->points != strtod(points, NULL))
        add_text(&words,
                 "its marks are out of %g points; give --points %g, or choose another folder",
                 ledger->points, ledger->points);
    ledger->job = *job;
    free(other.bytes);
    return words;
}

// Returns false after saying which place cannot be used.
static bool open_gradebook(Gradebook *book, const JobTerms *job) {
    const Text refusal = book->folder ? open_folder(book, job) : (Text){0};
    const char *problem = book->csv && !refusal.bytes ? check_csv(book) : NULL;
    if (refusal.bytes)
        note("--report %s: %s", book->folder, refusal.bytes);
    if (problem)
        note("--csv %s: %s", book->csv, problem);
    free(refusal.bytes);
    return !refusal.length && !problem;
}

// The marks have their names and sources. The first `path_count` are PATHs of the command line.
// Returns false after saying why the folder cannot take them.
static bool enrol_all(Gradebook *book, size_t path_count) {
    const size_t count = book->marks.count;
    bool *is_taken = or_give_up(calloc(book->ledger.marks.count + count, sizeof *is_taken));
    book->rows = or_give_up(calloc(count, sizeof *book->rows));
    for (size_t nth = 0; nth < count && book->folder; nth++)
        book->rows[nth] =
            enrol(&book->ledger, book->top.text, &book->marks.at[nth], nth < path_count, is_taken);
    free(is_taken);
    const Path upload = path_in(book->top.text, "upload.csv");
    const CourseSite site = site_to_upload_to(&book->ledger.marks);
    if (!site || !is_foreign_file(upload.text, site == SITE_CANVAS ? CANVAS_HEADER : MOODLE_HEADER))
        return true;
    note("--report %s: it holds an upload.csv that is not clbatch's; move it away", book->folder);
    return false;
}

// ---- saving -------------------------------------------------------------------------------------

static void fail_to_save(Gradebook *book, const char *path, int error) {
    if (!book->has_failed)
        note("cannot write %s: %s", path, strerror(error));
    book->has_failed = true;
}

static void save_csv(Gradebook *book, bool is_last) {
    if (!book->has_verdict || !book->csv || is_stream(book->csv) != is_last)
        return;
    const Text text = write_verdicts(&book->marks);
    const int stream =
        is_last ? open(book->csv, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666) : -1;
    if (is_last ? (errno = write_all(stream, text.bytes, text.length)) != 0
                : !replace_file(book->csv, text.bytes, text.length, 0666))
        fail_to_save(book, book->csv, errno);
    close_if_open(stream);
    free(text.bytes);
}

// Changes the tables, and the student's pages with them unless `result` is NULL. After a failure
// the folder stays as it is, since later tables would hold a mark whose pages were never written.
static void save_folder(Gradebook *book, const Mark *row, const Result *result,
                        const Heading *heading) {
    const Ledger *ledger = &book->ledger;
    if (book->has_failed)
        return;
    Change change = begin_change(book->top.text);
    if (result) {
        const char *folder = row->folder.bytes;
        draft_file(&change, path_in(folder, "report.html").text,
                   write_student_page(result, heading));
        draft_file(&change, path_in(folder, "results.json").text, write_json(result, heading));
    }
    draft_file(&change, LEDGER_NAME, write_ledger(ledger, book->top.text));
    draft_file(&change, "marks.csv", write_marks(&ledger->marks, book->points));
    if (site_to_upload_to(&ledger->marks))
        draft_file(&change, "upload.csv",
                   write_upload(&ledger->marks, name_job(&ledger->job).text));
    draft_file(&change, "index.html", write_class_page(&ledger->marks, book->points));
    const int error = finish_change(&change);
    if (error)
        fail_to_save(book, book->folder, error);
}

static void record_verdict(Gradebook *book, size_t nth, const Result *result,
                           const Heading *heading) {
    book->has_verdict = true;
    record_mark(&book->marks.at[nth], result, heading);
    if (book->folder) {
        Mark *row = &book->ledger.marks.at[book->rows[nth]];
        row->who = book->marks.at[nth].who.site ? book->marks.at[nth].who : row->who;
        record_mark(row, result, heading);
    }
    save_csv(book, false);
}

// `result` and `heading` are as the student may see them.
static void save_pages(Gradebook *book, size_t nth, const Result *result, const Heading *heading) {
    save_folder(book, &book->ledger.marks.at[book->rows[nth]], result, heading);
}

// A mark from an earlier run stands.
static void record_no_verdict(Gradebook *book, size_t nth, const char *why) {
    Mark *row = book->folder ? &book->ledger.marks.at[book->rows[nth]] : NULL;
    if (!row || row->verdict)
        return;
    row->reason.length = 0;
    add_text(&row->reason, "not judged: %s", why);
    if (book->has_verdict)
        save_folder(book, row, NULL, NULL);
}

static void free_gradebook(const Gradebook *book) {
    free_marks(&book->marks);
    free_marks(&book->ledger.marks);
    free_marks(&book->ledger.former);
    free(book->rows);
}

#endif
