// The ledger: all that a report folder knows of its coursework and its students, and the file that
// keeps it. marks.csv, upload.csv and index.html are made from it. docs/marks.md has the format.
#ifndef JUDGE_REPORT_LEDGER_H
#define JUDGE_REPORT_LEDGER_H

#include "../../os/files.h"
#include "coursework.h"
#include "marks.h"
#include "worksheet.h"

// It is not hidden, so that `cp -r marks/* copy` takes it along.
#define LEDGER_NAME "ledger.txt"
#define OWN_FILES "@(index.html|marks.csv|upload.csv|" LEDGER_NAME ")"

// It starts as all zeros.
typedef struct {
    int version;   // of the file that it was read from, or 0 if there was none
    Path top;      // the real path of the folder
    Path last_top; // and where that lay when the file was written
    double points; // or 0 if there is no row
    bool has_coursework;
    Coursework coursework;
    Worksheet worksheet;
    Students students;
    Index folders;        // the names that students' folders have, in small letters
    Words added_headings; // of the instructor's own columns in marks.csv
} Ledger;

static void free_ledger(const Ledger *ledger) {
    free_worksheet(&ledger->worksheet);
    free_students(&ledger->students);
    free_index(&ledger->folders);
    free_words(&ledger->added_headings);
}

// ---- students -----------------------------------------------------------------------------------

static Student *add_student(Ledger *ledger, const char *name) {
    Student *student = PUSH(ledger->students.at, ledger->students.count);
    add_text(&student->name, "%s", name);
    student->position = SIZE_MAX;
    return student;
}

static void remove_row(Student *student) {
    clear_mark(&student->mark);
    student->correction = (Correction){0};
    student->has_row = false;
}

static int compare_positions(const void *first, const void *second) {
    const Student *a = first, *b = second;
    return (a->position > b->position) - (a->position < b->position);
}

// Those who have a row, in the order of marks.csv, with the new ones last. They share their text
// with the ledger, so only the array is to be freed.
static Students list_rows(const Ledger *ledger) {
    Students rows = {0};
    EACH_STUDENT (student, &ledger->students) {
        if (!student->has_row)
            continue;
        Student *row = PUSH(rows.at, rows.count);
        *row = *student;
        row->position = min64(row->position, SIZE_MAX / 2 + rows.count);
    }
    if (rows.count > 0)
        qsort(rows.at, rows.count, sizeof *rows.at, compare_positions);
    return rows;
}

// ---- their folders ------------------------------------------------------------------------------

static size_t *count_owners(Ledger *ledger, const char *folder) {
    char small[NAME_MAX + 1] = "";
    for (size_t i = 0; folder[i] && i < NAME_MAX; i++)
        small[i] = (char)tolower((unsigned char)folder[i]);
    return look_up(&ledger->folders, "folder", small);
}

// A name from a file that could lead out of the report folder is not taken.
static void give_folder(Ledger *ledger, Student *student, const char *name) {
    if (*name && *name != '.' && !strchr(name, '/') && (*count_owners(ledger, name))++ == 0)
        add_text(&student->folder, "%s", name);
}

static inline Path path_of_page(const Ledger *ledger, const Student *student, const char *file) {
    return path_in(path_in(ledger->top.text, text_of(&student->folder)).text, file);
}

// Whether pages in that folder would take the place of files that are there.
static bool is_occupied(const char *top, const char *name) {
    const Path path = path_in(top, name);
    return is_link(path.text) || is_file(path.text) ||
           is_file(path_in(path.text, "report.html").text) ||
           is_file(path_in(path.text, "results.json").text);
}

// The last part of its name, in valid UTF-8, and with a number if another has that.
static void name_folder(Ledger *ledger, Student *student) {
    const Path last = last_part(student->name.bytes);
    char name[NAME_MAX] = "";
    uint32_t point = 0;
    for (const char *at = last.text; *at && strlen(name) < 200;) {
        const size_t size = read_character(at, &point);
        const bool is_kept =
            size > 0 && !is_control(point) && point != '\\' && (point != '.' || *name);
        append(name, sizeof name, "%.*s", is_kept ? (int)size : 1, is_kept ? at : "_");
        at += max64(size, 1);
    }
    const size_t length = strlen(name);
    size_t *tried = look_up(&ledger->folders, "numbers tried", name);
    while (!*name || *count_owners(ledger, name) || matches(OWN_FILES, name) ||
           is_occupied(ledger->top.text, name))
        snprintf(name + length, sizeof name - length, "-%zu", ++*tried + 1);
    give_folder(ledger, student, name);
}

// ---- writing the file ---------------------------------------------------------------------------

static void add_line(Text *to, const char *const *cells) {
    for (; *cells; cells++)
        add_cell(to, *cells, cells[1] ? ',' : '\n');
}

static void add_student_lines(Text *to, const Student *student) {
    const Identity *identity = &student->identity;
    const Mark *mark = &student->mark;
    add_text(to, "student,%jd,", (intmax_t)student->changed_at);
    add_line(to, LIST(student->name.bytes, text_of(&student->folder),
                      site_names[identity->who.site], identity->who.id,
                      identity->who.is_late ? "late" : "", text_of(&identity->listed)));
    for (size_t i = 0; i < identity->places.count; i++)
        add_line(to, LIST("place", identity->places.at[i]));
    for (const MarkTrace *old = student->earlier; old < student->earlier + student->earlier_count;
         old++)
        add_text(to, "earlier,%s,%s,%" PRIx64 ",%" PRIx64 "\n", verdict_names[old->verdict],
                 show_score(old->score >= 0, old->score).text, old->work, old->reason);
    if (!student->has_row)
        return;
    add_text(to, "mark,%s,%s,%" PRIx64 ",%" PRIu64 ",%.17g,%.17g,", verdict_names[mark->verdict],
             show_score(mark->has_score, mark->score).text, mark->work, mark->seed, mark->seconds,
             mark->estimate);
    add_line(to, LIST(reason_of(mark), text_of(&mark->fault), text_of(&mark->unchecked),
                      text_of(&mark->doubt)));
    if (student->correction.is_set)
        add_text(to, "correction,%s,%" PRIx64 "\n",
                 show_score(true, student->correction.score).text, student->correction.work);
}

static Text write_ledger(const Ledger *ledger) {
    const Worksheet *worksheet = &ledger->worksheet;
    Text csv = {0};
    add_text(&csv, "format,2\npoints,%g\n%s", ledger->points,
             ledger->has_coursework ? "job\n" : "");
    add_line(&csv, LIST("folder", ledger->top.text));
    for (Term term = 0; term < TERM_COUNT; term++) {
        if (!ledger->coursework.terms[term].is_given)
            continue;
        add_text(&csv, "option,%s,", term_options[term]);
        add_cell(&csv, ledger->coursework.terms[term].value, ',');
        add_text(&csv, "%016" PRIx64 "\n", ledger->coursework.terms[term].fingerprint);
    }
    for (size_t i = 0; i < worksheet->count; i++)
        add_line(&csv, LIST("participant", worksheet->at[i].id,
                            worksheet->has_teams ? worksheet->at[i].team : NULL));
    EACH_STUDENT (student, &ledger->students)
        add_student_lines(&csv, student);
    add_text(&csv, "end\n");
    return csv;
}

// ---- reading it ---------------------------------------------------------------------------------

static inline bool is_line(const Words *cells, const char *word, size_t count) {
    return cells->count == count && strcmp(cells->at[0], word) == 0;
}

static inline uint64_t read_hex(const char *cell) {
    return strtoull(cell, NULL, 16);
}

// `cell` has the site, the id and the word "late".
static SiteStudent read_site_student(char *const *cell) {
    SiteStudent who = {.is_late = *cell[2] != '\0'};
    for (CourseSite site = 0; site < SITE_COUNT; site++)
        who.site = strcmp(cell[0], site_names[site]) == 0 ? site : who.site;
    append(who.id, sizeof who.id, "%s", cell[1]);
    return who;
}

// These two return whether the line is of their sort.
static bool read_folders_line(Ledger *ledger, const Words *cells) {
    char *const *cell = cells->at;
    if (is_line(cells, "format", 2))
        ledger->version = (int)strtol(cell[1], NULL, 10);
    else if (is_line(cells, "points", 2))
        ledger->points = strtod(cell[1], NULL);
    else if (is_line(cells, "job", 1))
        ledger->has_coursework = true;
    else if (is_line(cells, "folder", 2))
        append(ledger->last_top.text, sizeof ledger->last_top.text, "%s", cell[1]);
    else if (is_line(cells, "option", 4))
        set_term(&ledger->coursework, cell[1], cell[2], read_hex(cell[3]));
    else if (is_line(cells, "participant", 2) || is_line(cells, "participant", 3))
        add_participant(&ledger->worksheet, cell[1], cell[2]);
    else
        return false;
    return true;
}

static bool read_students_line(Student *student, const Words *cells) {
    char *const *cell = cells->at;
    if (is_line(cells, "place", 2)) {
        ADD(&student->identity.places, cell[1]);
    } else if (is_line(cells, "earlier", 5)) {
        *PUSH(student->earlier, student->earlier_count) =
            (MarkTrace){verdict_named(cell[1]), read_hex(cell[4]), read_hex(cell[3]),
                        *cell[2] ? strtod(cell[2], NULL) : -1};
    } else if (is_line(cells, "correction", 3)) {
        student->correction = (Correction){true, strtod(cell[1], NULL), read_hex(cell[2])};
    } else if (is_line(cells, "mark", 11) && !student->has_row) {
        Mark *mark = &student->mark;
        *mark = (Mark){verdict_named(cell[1]),
                       *cell[2] != '\0',
                       strtod(cell[2], NULL),
                       .work = read_hex(cell[3]),
                       .seed = strtoull(cell[4], NULL, 10),
                       .seconds = strtod(cell[5], NULL),
                       .estimate = strtod(cell[6], NULL)};
        add_text(&mark->reason, "%s", cell[7]);
        add_text(&mark->fault, "%s", cell[8]);
        add_text(&mark->unchecked, "%s", cell[9]);
        add_text(&mark->doubt, "%s", cell[10]);
        student->has_row = true;
    } else {
        return false;
    }
    return true;
}

static Table read_ledger_lines(const Ledger *ledger, const char *name) {
    const Text text = read_file(path_in(ledger->top.text, name).text, SIZE_MAX);
    const Table table = read_table(skip_byte_order_mark(text.bytes), ',');
    for (const Words *cells = table.rows; cells < table.rows + table.count; cells++)
        for (size_t i = 0; i < cells->count; i++)
            unescape_cell(cells->at[i]);
    free(text.bytes);
    return table;
}

// Returns NULL, or what is wrong with the file.
static const char *read_ledger(Ledger *ledger) {
    const Table table = read_ledger_lines(ledger, LEDGER_NAME);
    Student *student = NULL;
    size_t nth = 0;
    for (; nth < table.count; nth++) {
        const Words *cells = &table.rows[nth];
        if (is_line(cells, "student", 8)) {
            student = add_student(ledger, cells->at[2]);
            student->changed_at = (time_t)strtoll(cells->at[1], NULL, 10);
            student->identity.who = read_site_student(cells->at + 4);
            add_text(&student->identity.listed, "%s", cells->at[7]);
            give_folder(ledger, student, cells->at[3]);
        } else if (student ? !read_students_line(student, cells)
                           : !read_folders_line(ledger, cells)) {
            break;
        }
    }
    const bool is_whole = nth < table.count && is_line(&table.rows[nth], "end", 1);
    free_table(&table);
    return ledger->version > 2   ? "its " LEDGER_NAME " is of a later release of clbatch"
           : ledger->version < 2 ? "it holds a " LEDGER_NAME " that is not clbatch's; move it away"
           : !is_whole ? "its " LEDGER_NAME " is damaged; delete it, and it is made again from "
                         "marks.csv and the pages"
                       : NULL;
}

#endif
