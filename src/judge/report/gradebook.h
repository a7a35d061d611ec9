// The files of --csv and --report. None is touched before there is a verdict to put in it. A report
// folder is one coursework's marks: a run adds to it in whole changes, and loses nothing.
//
//     verdicts --------------+                +--> marks.csv, upload.csv, index.html
//                            +--> the ledger -+
//     marks.csv, as typed ---+                +--> the scores on the students' pages
#ifndef JUDGE_REPORT_GRADEBOOK_H
#define JUDGE_REPORT_GRADEBOOK_H

#include "change.h"
#include "class_page.h"
#include "corrections.h"
#include "enrolment.h"
#include "scores.h"

#include <sys/file.h>

// It starts as all zeros, but for its first two members.
typedef struct {
    const char *csv, *folder; // each may be NULL
    Students hand_ins;        // of this run

    Ledger ledger;
    size_t *rows; // for each hand-in, its student's place in the ledger
    Text marks;   // marks.csv, as it was last read or written
    Text refusal; // why the folder or that file cannot be taken in, a line for each reason

    bool has_verdict, has_news, has_saved;
    double next_save; // the time before which news waits for more
    bool has_failed;  // some file could not be written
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
    if (realpath(folder_of(csv).text, folder.text) &&
        strcmp(folder.text, book->ledger.top.text) == 0 && matches(OWN_FILES, last_name(csv)))
        return "that is a file of --report; choose another name";
    return !is_stream(csv) && is_foreign_file(csv, VERDICTS_HEADER)
               ? "it holds something that --csv did not write; move it, or choose another name"
               : NULL;
}

// The lock lasts until the run ends. The mover of a run that was just killed may still have it.
static const char *lock_folder(Gradebook *book) {
    char *top = book->ledger.top.text;
    if (!make_folder(book->folder, 0777) || !realpath(book->folder, top))
        return strerror(errno);
    const int lock = open(top, O_RDONLY | O_CLOEXEC);
    for (int tries = 0; flock(lock, LOCK_EX | LOCK_NB) != 0; tries++) {
        if (errno != EWOULDBLOCK || tries == 10)
            return errno == EWOULDBLOCK ? "it is in use by another run" : strerror(errno);
        poll(NULL, 0, 30);
    }
    const int error = settle_folder(top);
    return error ? strerror(error) : NULL;
}

// Takes in marks.csv if it has changed. A program may be in the middle of saving it, so during a
// run it must first stay the same for a moment. Returns whether it had changed.
static bool look_at_marks(Gradebook *book) {
    const Path path = path_in(book->ledger.top.text, "marks.csv");
    size_t changes = 0;
    for (bool is_watched = book->marks.bytes; changes < (is_watched ? 20 : 1); changes++) {
        poll(NULL, 0, changes ? 50 : 0);
        const Text text = read_file(path.text, SIZE_MAX);
        const bool is_same = is_watched && are_same_texts(&text, &book->marks);
        free(book->marks.bytes);
        book->marks = text;
        if (is_same)
            break;
    }
    if (changes == 0)
        return false;
    clear_text(&book->refusal);
    if (exists(path.text) && (!is_file(path.text) || access(path.text, R_OK) != 0))
        add_text(&book->refusal, "its marks.csv cannot be read\n");
    else
        book->refusal = take_in_marks(&book->ledger, &book->marks);
    return true;
}

// Returns whether there was a refusal.
static bool tell_refusal(const Gradebook *book) {
    for (const char *line = text_of(&book->refusal); *line; line = next_line(line))
        note("--report %s: %.*s", book->folder, (int)line_length(line), line);
    return book->refusal.length > 0;
}

static bool has_points(const Students *students) {
    EACH_STUDENT (student, students)
        if (student->has_row && score_of(student) > 0)
            return true;
    return false;
}

static void read_folder_of_marks(Gradebook *book) {
    Ledger *ledger = &book->ledger;
    const char *obstacle = lock_folder(book);
    if (!obstacle && exists(path_in(ledger->top.text, LEDGER_NAME).text))
        obstacle = read_ledger(ledger);
    else if (!obstacle)
        read_first_ledger(ledger);
    if (obstacle)
        add_text(&book->refusal, "%s\n", obstacle);
    else
        look_at_marks(book);
    if (book->refusal.length == 0 &&
        is_foreign_file(path_in(book->folder, "index.html").text, CLASS_PAGE_SIGN))
        add_text(&book->refusal,
                 "it holds an index.html that is not clbatch's; choose another folder\n");
    follow_move(ledger);
}

// Refuses a run that is for another coursework or other points than the folder's marks. A run that
// judges nobody need name neither, and then has NULL for its coursework or 0 for its points.
static void bind_folder(Gradebook *book, const Coursework *coursework, double points) {
    Ledger *ledger = &book->ledger;
    // Marks that are all 0 because no coursework was named are not worth protecting from the right
    // run.
    const bool is_bound =
        ledger->has_coursework && (is_named(&ledger->coursework) || has_points(&ledger->students));
    const Text other =
        coursework && is_bound ? find_other_term(&ledger->coursework, coursework) : (Text){0};
    if (other.length > 0)
        add_text(&book->refusal,
                 "its marks are for another job, which was judged %s; give the same options, or "
                 "choose another folder\n",
                 other.bytes);
    else if (points > 0 && ledger->points > 0 && ledger->points != to_six_digits(points))
        add_text(&book->refusal,
                 "its marks are out of %g points; give --points %g, or choose another folder\n",
                 ledger->points, ledger->points);
    ledger->points = points > 0 ? to_six_digits(points) : ledger->points;
    ledger->coursework = coursework ? *coursework : ledger->coursework;
    ledger->has_coursework |= coursework != NULL;
    free(other.bytes);
}

// `worksheet` is a path, or NULL to keep the folder's. Returns false after saying which place
// cannot be used.
static bool open_gradebook(Gradebook *book, const Coursework *coursework, double points,
                           const char *worksheet) {
    Worksheet members = {0};
    const char *problem = worksheet ? read_worksheet(&members, worksheet) : NULL;
    if (problem)
        note("--worksheet %s: %s", worksheet, problem);
    if (book->folder && !problem)
        read_folder_of_marks(book);
    if (book->folder && !problem && book->refusal.length == 0)
        bind_folder(book, coursework, points);
    if (worksheet) {
        free_worksheet(&book->ledger.worksheet);
        book->ledger.worksheet = members;
    }
    if (problem || tell_refusal(book))
        return false;
    if (book->csv && (problem = check_csv(book)))
        note("--csv %s: %s", book->csv, problem);
    return !problem;
}

// Whether a PATH with a name like Canvas's is one of that site's files, as far as the folder knows.
static bool is_for_canvas(const Gradebook *book) {
    EACH_STUDENT (student, &book->ledger.students) {
        const Identity *identity = &student->identity;
        if (is_of_canvas(&identity->who) ||
            (!identity->who.site && *identity->who.id && identity->listed.length > 0))
            return true;
    }
    return false;
}

// Gives each of the run's hand-ins its row. Returns false after saying why the folder cannot.
static bool enrol_hand_ins(Gradebook *book) {
    if (!book->folder)
        return true;
    book->rows = or_give_up(calloc(book->hand_ins.count + 1, sizeof *book->rows));
    enrol_all(&book->ledger, &book->hand_ins, book->rows);
    const Path upload = path_in(book->ledger.top.text, "upload.csv");
    const CourseSite site = site_to_upload_to(&book->ledger.students);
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
    const Text text = write_verdicts(&book->hand_ins);
    const int stream =
        is_last ? open(book->csv, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666) : -1;
    if (is_last ? (errno = write_all(stream, text.bytes, text.length)) != 0
                : !replace_file(book->csv, text.bytes, text.length, 0666))
        fail_to_save(book, book->csv, errno);
    close_if_open(stream);
    free(text.bytes);
}

// A page that waits is new. Otherwise the one in the folder is changed, if it is there.
static void draft_page(Change *change, const Ledger *ledger, Student *student, bool is_json) {
    const char *file = is_json ? "results.json" : "report.html";
    Text *waiting = is_json ? &student->json : &student->page;
    Text text =
        waiting->bytes ? *waiting : read_file(path_of_page(ledger, student, file).text, SIZE_MAX);
    *waiting = (Text){0};
    if (is_json)
        put_score_in_json(&text, student);
    else
        put_score_in_page(&text, student, ledger->points);
    if (text.length > 0)
        draft_file(change, path_in(text_of(&student->folder), file).text, text);
    else
        free(text.bytes);
}

// A marks.csv that could not be taken in stays as it is, and so does one that is saved meanwhile.
static void draft_marks(Change *change, Gradebook *book, const Students *rows) {
    if (book->refusal.length > 0)
        return;
    Text text = write_marks(&book->ledger, rows), copy = {0};
    add_text(&copy, "%s", text.bytes);
    draft_unless_changed(change, "marks.csv", text, book->marks);
    book->marks = copy;
}

// After a failure the folder stays as it is, since later tables would hold a mark whose pages were
// never written.
static void save_folder(Gradebook *book) {
    Ledger *ledger = &book->ledger;
    if (book->has_failed)
        return;
    Change change = begin_change(ledger->top.text);
    EACH_STUDENT (student, &ledger->students) {
        for (int is_json = 0; is_json <= 1 && student->has_stale_pages; is_json++)
            draft_page(&change, ledger, student, is_json);
        student->has_stale_pages = false;
    }
    const Students rows = list_rows(ledger);
    const CourseSite site = site_to_upload_to(&rows);
    if (site) {
        const Upload upload = write_upload(ledger, &rows, site);
        draft_file(&change, "upload.csv", upload.csv);
        free(upload.omissions);
    }
    draft_file(&change, LEDGER_NAME, write_ledger(ledger));
    draft_file(&change, "index.html", write_class_page(&rows, ledger->points));
    draft_marks(&change, book, &rows);
    free(rows.at);
    const int error = finish_change(&change);
    if (error) {
        fail_to_save(book, book->folder, error);
        return;
    }
    if (ledger->version == 1)
        unlink(path_in(ledger->top.text, FIRST_LEDGER_NAME).text);
    ledger->version = 2;
    book->has_saved = true;
}

// A save writes each table whole, so it takes longer in a larger class. The verdicts that come soon
// after one wait and share the next, which keeps saving to about a fifth of the run.
static void save_news(Gradebook *book) {
    if (!book->has_news)
        return;
    if (book->folder)
        look_at_marks(book);
    const double started = seconds_now();
    save_csv(book, false);
    if (book->folder)
        save_folder(book);
    const double now = seconds_now(), pause = 4 * (now - started);
    book->next_save = now + (pause < 2 ? pause : 2);
    book->has_news = false;
}

// The last save, and more if marks.csv is saved meanwhile. Returns how the run must end at best.
static Status close_gradebook(Gradebook *book) {
    save_news(book);
    for (int tries = 0; tries < 20 && book->has_saved && look_at_marks(book); tries++)
        save_folder(book);
    save_csv(book, true);
    return book->has_failed ? STATUS_MACHINE : book->refusal.length ? STATUS_USAGE : STATUS_OK;
}

// ---- recording ----------------------------------------------------------------------------------

static void record_verdict(Gradebook *book, size_t nth, const Result *result,
                           const Heading *heading) {
    Student *hand_in = &book->hand_ins.at[nth];
    book->has_verdict = true;
    book->has_news = book->folder || book->csv;
    hand_in->mark = make_mark(result, heading, hand_in->mark.work);
    if (!book->folder)
        return;
    Student *student = &book->ledger.students.at[book->rows[nth]];
    if (hand_in->identity.who.site)
        student->identity.who = hand_in->identity.who;
    replace_mark(student, make_mark(result, heading, hand_in->mark.work));
    merge_rows(&book->ledger, student);
}

// `result` and `heading` are as the student may see them.
static void record_pages(Gradebook *book, size_t nth, const Result *result,
                         const Heading *heading) {
    Student *student = &book->ledger.students.at[book->rows[nth]];
    clear_text(&student->page);
    clear_text(&student->json);
    if (book->has_failed)
        return;
    student->page = write_student_page(result, heading);
    student->json = write_json(result, heading);
    student->has_stale_pages = true;
}

// A mark from an earlier run stands.
static void record_no_verdict(Gradebook *book, size_t nth, const char *why) {
    Mark *mark = book->folder ? &book->ledger.students.at[book->rows[nth]].mark : NULL;
    if (!mark || mark->verdict)
        return;
    clear_text(&mark->reason);
    add_text(&mark->reason, NOT_JUDGED "%s", why);
    book->has_news |= book->has_verdict;
}

static void free_gradebook(const Gradebook *book) {
    free_students(&book->hand_ins);
    free_ledger(&book->ledger);
    free(book->rows);
    free(book->marks.bytes);
    free(book->refusal.bytes);
}

#endif
