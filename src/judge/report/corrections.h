// marks.csv, which clbatch and the instructor both write: making it from the ledger, and taking in
// what the instructor has typed there.
//
// A spreadsheet saves all that it opened, so a row may be older than the judge's latest mark. Its
// verdict and reason say which mark it showed, and only a score that differs from that was typed.
#ifndef JUDGE_REPORT_CORRECTIONS_H
#define JUDGE_REPORT_CORRECTIONS_H

#include "../../core/hash.h"
#include "recovery.h"

enum {
    COLUMN_NAME,
    COLUMN_VERDICT,
    COLUMN_SCORE,
    COLUMN_POINTS,
    COLUMN_SECONDS,
    COLUMN_ESTIMATE,
    COLUMN_SEED,
    COLUMN_REASON,
    OWN_COLUMNS
};

static const char *const own_headings[OWN_COLUMNS] = {
    "submission", "verdict", "score", "max_score", "seconds", "estimate", "seed", "reason"};

// ---- writing ------------------------------------------------------------------------------------

// Ends a row whose last cell is followed by a comma.
static void end_row(Text *to, const Words *added, size_t added_count) {
    to->length--;
    for (size_t i = 0; i < added_count; i++) {
        add_text(to, ",");
        add_typed_cell(to, i < added->count ? added->at[i] : "");
    }
    add_text(to, "\n");
}

static Text write_marks(const Ledger *ledger, const Students *rows) {
    Text csv = {0};
    for (size_t i = 0; i < OWN_COLUMNS; i++)
        add_cell(&csv, own_headings[i], ',');
    end_row(&csv, &ledger->added_headings, ledger->added_headings.count);
    EACH_STUDENT (student, rows) {
        const Mark *mark = &student->mark;
        add_cell(&csv, student->name.bytes, ',');
        add_text(&csv, "%s,%s,%g,", verdict_names[mark->verdict],
                 show_score(is_scored(student), score_of(student)).text, ledger->points);
        add_measure(&csv, mark->seconds, 6);
        add_measure(&csv, mark->estimate, 9);
        add_text(&csv, "%" PRIu64 ",", mark->seed);
        if (student->remark.length > 0) {
            add_typed_cell(&csv, student->remark.bytes);
            add_text(&csv, ",");
        } else {
            add_cell(&csv, reason_of(mark), ',');
        }
        end_row(&csv, &student->added_cells, ledger->added_headings.count);
    }
    return csv;
}

// ---- the marks that a row may show --------------------------------------------------------------

// What is left of a cell in any encoding and after any spreadsheet: its ASCII letters and digits,
// without zeros at the start.
static Path essence_of(const char *cell) {
    Path essence = {""};
    for (size_t length = 0; *cell && length + 1 < sizeof essence.text; cell++)
        if (isalnum((unsigned char)*cell) && (length > 0 || *cell != '0'))
            essence.text[length++] = *cell;
    return essence;
}

static uint64_t fingerprint_reason(const char *reason) {
    const Path essence = essence_of(reason);
    return hash_text(essence.text);
}

static MarkTrace trace_of(const Mark *mark) {
    return (MarkTrace){mark->verdict, fingerprint_reason(reason_of(mark)), mark->work,
                       mark->has_score ? mark->score : -1};
}

// Or NULL.
static MarkTrace *find_earlier(const Student *student, Verdict verdict, uint64_t reason) {
    for (size_t i = 0; i < student->earlier_count; i++)
        if (student->earlier[i].verdict == verdict && student->earlier[i].reason == reason)
            return &student->earlier[i];
    return NULL;
}

// The student takes over `mark`. If its row would differ from an earlier one only in the score, its
// reason gets a number.
static void replace_mark(Student *student, Mark mark) {
    const MarkTrace last = trace_of(&student->mark);
    MarkTrace *twin = find_earlier(student, last.verdict, last.reason);
    *(twin ? twin : PUSH(student->earlier, student->earlier_count)) = last;
    const size_t length = mark.reason.length;
    for (size_t number = 2; (twin = find_earlier(student, mark.verdict, trace_of(&mark).reason)) &&
                            twin->score != trace_of(&mark).score && length < PATH_MAX / 2;
         number++) {
        mark.reason.length = length;
        add_text(&mark.reason, " (marking %zu)", number);
    }
    clear_mark(&student->mark);
    student->mark = mark;
    student->changed_at = time(NULL);
    student->has_row = student->was_judged = true;
}

// ---- reading: whose each row is -----------------------------------------------------------------

// marks.csv as it was saved.
typedef struct {
    Table table;
    size_t columns[OWN_COLUMNS]; // SIZE_MAX for one that has been deleted
    size_t *owners;              // for each row, its student in the ledger, counted from 1; or 0
    bool *is_owner;              // for each student that the ledger had
    Text refusal;                // a line for each thing that is wrong with it
} Sheet;

static Path cell_of(const Sheet *sheet, size_t row, size_t column) {
    return trimmed_cell(&sheet->table.rows[row], sheet->columns[column]);
}

// A name keeps its blanks.
static Path name_in(const Sheet *sheet, size_t row) {
    const Words *cells = &sheet->table.rows[row];
    const size_t column = sheet->columns[COLUMN_NAME];
    Path name = {""};
    append(name.text, sizeof name.text, "%s", column < cells->count ? cells->at[column] : "");
    unescape_cell(name.text);
    return name;
}

static bool is_blank_row(const Words *cells) {
    for (size_t i = 0; i < cells->count; i++)
        if (*trimmed_cell(cells, i).text)
            return false;
    return true;
}

static void refuse_row(Sheet *sheet, size_t row, const char *words) {
    add_text(&sheet->refusal, "row %zu of its marks.csv, for ", row + 1);
    add_plain(&sheet->refusal, *name_in(sheet, row).text ? name_in(sheet, row).text : "nobody");
    add_text(&sheet->refusal, ", %s\n", words);
}

// A row is that of the student with its name. A spreadsheet may have spoilt the name, so the rows
// that are left go by its essence, where that fits one student alone.
static void find_owners(Sheet *sheet, const Students *students) {
    for (int is_loose = 0; is_loose <= 1; is_loose++) {
        Index names = {0};
        for (size_t i = 0; i < students->count; i++) {
            const char *name = students->at[i].name.bytes;
            size_t *entry = look_up(&names, "name", is_loose ? essence_of(name).text : name);
            if (!sheet->is_owner[i])
                *entry = !*entry ? i + 1 : is_loose ? SIZE_MAX : *entry;
        }
        for (size_t row = 1; row < sheet->table.count; row++) {
            const Path name = name_in(sheet, row);
            const size_t owner =
                *look_up(&names, "name", is_loose ? essence_of(name.text).text : name.text);
            if (!*name.text || sheet->owners[row] || owner == 0 || owner == SIZE_MAX)
                continue;
            if (sheet->is_owner[owner - 1])
                refuse_row(sheet, row, "is that student's second; keep one");
            sheet->owners[row] = owner;
            sheet->is_owner[owner - 1] = true;
        }
        free_index(&names);
    }
}

// ---- reading: what is refused -------------------------------------------------------------------

static void check_row(Sheet *sheet, size_t row, double *points, bool lacks_rows) {
    const Path score = cell_of(sheet, row, COLUMN_SCORE), most = cell_of(sheet, row, COLUMN_POINTS);
    char words[512] = "";
    double value = 0;
    const bool has_points = read_figure(most.text, &value);
    *points = *points > 0 || !has_points ? *points : value;
    if (!*name_in(sheet, row).text)
        append(words, sizeof words, "has no submission; fill that in, or delete the row");
    else if (*most.text && (!has_points || value != *points))
        append(words, sizeof words,
               "has the max_score '%s' and not %g; mend that, or put a score with a decimal comma "
               "in quotes",
               quote_string(most.text).text, *points);
    else if (*score.text && (!read_figure(score.text, &value) || value > *points))
        append(words, sizeof words,
               "has the score '%s', which is no number from 0 to %g; mend it, or empty the cell",
               quote_string(score.text).text, *points);
    else if (lacks_rows && !sheet->owners[row] && *cell_of(sheet, row, COLUMN_VERDICT).text)
        append(words, sizeof words,
               "has a name that the folder does not know, and another's row is missing; leave the "
               "names as they were, and save it as UTF-8");
    if (*words)
        refuse_row(sheet, row, words);
}

// A ledger without points takes those of the sheet.
static Sheet open_sheet(Ledger *ledger, const Text *text) {
    Sheet sheet = {.table = read_sheet(text->bytes, own_headings[COLUMN_NAME])};
    const Table *table = &sheet.table;
    sheet.owners = or_give_up(calloc(table->count + 1, sizeof *sheet.owners));
    sheet.is_owner = or_give_up(calloc(ledger->students.count + 1, sizeof *sheet.is_owner));
    size_t found = 0;
    for (size_t i = 0; i < OWN_COLUMNS; i++)
        found += (sheet.columns[i] = find_column(table, own_headings[i])) != SIZE_MAX;
    if (strlen(text->bytes) < text->length)
        add_text(&sheet.refusal, "its marks.csv is saved as UTF-16 or as a workbook; save it as "
                                 "CSV in UTF-8\n");
    else if (found < OWN_COLUMNS && ledger->version < 2)
        add_text(&sheet.refusal, ledger->version || found > OWN_COLUMNS / 2
                                     ? "its marks.csv lacks one of clbatch's columns; put it back\n"
                                     : "it holds a marks.csv that is not clbatch's; choose another "
                                       "folder\n");
    else if (sheet.columns[COLUMN_SCORE] == SIZE_MAX)
        add_text(&sheet.refusal,
                 "the first row of its marks.csv lacks the heading submission or score; put it "
                 "back, or delete the file to have it made again\n");
    else if (table->open_row || table->is_cut_short)
        refuse_row(&sheet, (table->open_row ? table->open_row : table->count) - 1,
                   table->open_row ? "has a quote that is never closed" : "is cut short");
    if (sheet.refusal.length > 0)
        return sheet;

    find_owners(&sheet, &ledger->students);
    bool lacks_rows = false;
    for (size_t i = 0; i < ledger->students.count; i++)
        lacks_rows |= ledger->students.at[i].mark.verdict && !sheet.is_owner[i];
    for (size_t row = 1; row < table->count; row++)
        if (!is_blank_row(&table->rows[row]))
            check_row(&sheet, row, &ledger->points, lacks_rows);
    return sheet;
}

// ---- reading: what is taken in ------------------------------------------------------------------

// A row that the ledger has no mark for is the only record of one.
static void adopt_row(Ledger *ledger, Student *student, const Sheet *sheet, size_t row,
                      const Clues *clues) {
    Mark *mark = &student->mark;
    Path reason = cell_of(sheet, row, COLUMN_REASON);
    mark->verdict = verdict_named(cell_of(sheet, row, COLUMN_VERDICT).text);
    mark->has_score = read_figure(cell_of(sheet, row, COLUMN_SCORE).text, &mark->score);
    mark->seed = strtoull(cell_of(sheet, row, COLUMN_SEED).text, NULL, 10);
    read_figure(cell_of(sheet, row, COLUMN_SECONDS).text, &mark->seconds);
    read_figure(cell_of(sheet, row, COLUMN_ESTIMATE).text, &mark->estimate);
    add_text(&mark->reason, "%s",
             *reason.text || mark->verdict ? unescape_cell(reason.text)
                                           : NOT_JUDGED "the row was added by hand");
    recover_student(ledger, student, clues);
}

// A spreadsheet may save 33.3333 as 33.33.
static bool is_same_score(const char *cell, double typed, double shown) {
    const char *point = cell + strcspn(cell, ".,");
    const int places = *point ? (int)min64(strlen(point + 1), 15) : 0;
    Decimal rounded;
    snprintf(rounded.text, sizeof rounded.text, "%.*f", places < 2 ? 15 : places, shown);
    return strtod(rounded.text, NULL) == typed;
}

static void take_in_row(Student *student, const Sheet *sheet, size_t row) {
    const Path score = cell_of(sheet, row, COLUMN_SCORE),
               remark = cell_of(sheet, row, COLUMN_REASON);
    Path reason = remark;
    const Verdict verdict = verdict_named(cell_of(sheet, row, COLUMN_VERDICT).text);
    const uint64_t fingerprint = fingerprint_reason(unescape_cell(reason.text));
    const MarkTrace latest = trace_of(&student->mark);
    const MarkTrace *shown = verdict == latest.verdict && fingerprint == latest.reason
                                 ? &latest
                                 : find_earlier(student, verdict, fingerprint);
    clear_text(&student->remark);
    if (!shown && fingerprint != latest.reason && !starts_with(reason.text, NOT_JUDGED))
        add_text(&student->remark, "%s", remark.text);
    // Without the judge's reason, only the verdict can show that the row is an earlier one.
    for (size_t i = student->earlier_count; !shown && verdict != latest.verdict && i-- > 0;)
        shown = student->earlier[i].verdict == verdict ? &student->earlier[i] : NULL;
    shown = shown ? shown : &latest;

    Correction typed = {.work = shown->work}, *correction = &student->correction;
    typed.is_set = read_figure(score.text, &typed.score);
    const bool is_as_corrected =
                   typed.is_set == correction->is_set && typed.score == correction->score,
               is_as_judged = typed.is_set &&
                              is_same_score(score.text, typed.score, shown->score) &&
                              (!correction->is_set || shown != &latest);
    if (is_as_corrected || is_as_judged)
        return;
    *correction = typed;
    student->changed_at = time(NULL);
    student->has_stale_pages = true;
}

// The columns that are not clbatch's, but for those that hold nothing at all.
static void take_in_added_columns(Ledger *ledger, const Sheet *sheet) {
    const Table *table = &sheet->table;
    free_words(&ledger->added_headings);
    ledger->added_headings = (Words){0};
    EACH_STUDENT (student, &ledger->students) {
        free_words(&student->added_cells);
        student->added_cells = (Words){0};
    }
    for (size_t column = 0, width = 1; column < width; column++) {
        bool is_added = false;
        for (const Words *cells = table->rows; cells < table->rows + table->count; cells++) {
            width = max64(width, cells->count);
            is_added |= column < cells->count && *cells->at[column];
        }
        for (size_t i = 0; i < OWN_COLUMNS; i++)
            is_added &= sheet->columns[i] != column;
        for (size_t row = 0; row < table->count && is_added; row++) {
            const Words *cells = &table->rows[row];
            const size_t owner = sheet->owners[row];
            if (row == 0 || owner)
                ADD(owner ? &ledger->students.at[owner - 1].added_cells : &ledger->added_headings,
                    column < cells->count ? cells->at[column] : "");
        }
    }
}

// A missing row may only be newer than what the spreadsheet opened. So a student is removed only if
// the pages are gone too.
static void take_in_missing_row(const Ledger *ledger, Student *student) {
    student->position = SIZE_MAX;
    if (student->is_enrolled)
        return;
    if (student->has_row && is_file(path_of_page(ledger, student, "results.json").text))
        note("marks.csv had no row for %s, so it gets it back; to remove a student, delete the "
             "row and the student's folder",
             quote_string(student->name.bytes).text);
    else
        remove_row(student);
}

static void take_in_sheet(Ledger *ledger, Sheet *sheet) {
    const Clues clues = read_clues(ledger);
    Index names = {0};
    for (size_t i = 0; i < ledger->students.count; i++)
        if (!sheet->is_owner[i])
            take_in_missing_row(ledger, &ledger->students.at[i]);
    for (size_t row = 1; row < sheet->table.count; row++) {
        const Path name = name_in(sheet, row);
        if (is_blank_row(&sheet->table.rows[row]))
            continue;
        if (!sheet->owners[row]) {
            add_student(ledger, name.text);
            sheet->owners[row] = ledger->students.count;
        }
        Student *student = &ledger->students.at[sheet->owners[row] - 1];
        if (!student->has_row)
            adopt_row(ledger, student, sheet, row, &clues);
        const size_t namesakes = ++*look_up(&names, "name", student->name.bytes);
        if (namesakes > 1)
            add_text(&student->name, " (%zu)", namesakes);
        student->position = row;
        take_in_row(student, sheet, row);
    }
    take_in_added_columns(ledger, sheet);
    free_index(&names);
    free(clues.class_page.bytes);
    free(clues.upload.bytes);
}

// Takes in all of marks.csv, or else nothing. Returns a line for each reason why not, to be freed.
static Text take_in_marks(Ledger *ledger, const Text *text) {
    if (text->length == 0)
        return (Text){0};
    Sheet sheet = open_sheet(ledger, text);
    if (sheet.refusal.length == 0)
        take_in_sheet(ledger, &sheet);
    free_table(&sheet.table);
    free(sheet.owners);
    free(sheet.is_owner);
    return sheet.refusal;
}

#endif
