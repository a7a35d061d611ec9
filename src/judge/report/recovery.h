// Reading a report folder that has a ledger of version 1, or none. There marks.csv has the only
// list of the marks, and a student's results.json tells the judge's score from a correction.
#ifndef JUDGE_REPORT_RECOVERY_H
#define JUDGE_REPORT_RECOVERY_H

#include "../handin/sites.h"
#include "html.h"
#include "json.h"
#include "ledger.h"
#include "upload.h"

#define FIRST_LEDGER_NAME ".ledger.csv"

// It has each student's place, folder, fault and id, but no marks.
static void read_first_ledger(Ledger *ledger) {
    const Table table = read_ledger_lines(ledger, FIRST_LEDGER_NAME);
    ledger->has_coursework = table.count > 0;
    for (const Words *cells = table.rows; cells < table.rows + table.count; cells++) {
        char *const *cell = cells->at;
        if (read_folders_line(ledger, cells) || !is_line(cells, "student", 11))
            continue;
        Student *student = add_student(ledger, cell[1]);
        add_words(&student->identity.places, *cell[2] ? LIST(cell[2]) : NULL);
        give_folder(ledger, student, cell[3]);
        add_text(&student->mark.fault, "%s", cell[4]);
        add_text(&student->mark.unchecked, "%s", cell[5]);
        add_text(&student->mark.doubt, "%s", cell[6]);
        student->identity.who = read_site_student(cell + 7);
        student->changed_at = (time_t)strtoll(cell[10], NULL, 10);
    }
    free_table(&table);
}

// ---- the coursework
// ------------------------------------------------------------------------------------

// The next word of a command that add_shell_word has written into a string of JSON.
static Path next_shell_word(const char **at) {
    Path word = {""};
    for (bool is_quoted = false; **at && !starts_with(*at, "\\n") && (is_quoted || **at != ' ');
         ++*at) {
        const bool is_escaped_quote = !is_quoted && starts_with(*at, "\\\\'");
        *at += is_escaped_quote ? 2 : **at == '\\' && (*at)[1];
        if (**at == '\'' && !is_escaped_quote)
            is_quoted = !is_quoted;
        else
            append(word.text, sizeof word.text, "%c", **at);
    }
    *at += **at == ' ';
    return word;
}

// The coursework is in the last line of the student's report, which repeats the run.
static void recover_coursework(Ledger *ledger, const char *json) {
    const char *at = strstr(json, "\\n  to repeat this: ");
    ledger->has_coursework = at != NULL;
    for (at = at ? at + 2 : ""; *at && !starts_with(at, "\\n");) {
        const Path word = next_shell_word(&at);
        const char *value = at;
        if (starts_with(word.text, "--"))
            set_term(&ledger->coursework, word.text + 2,
                     last_part(next_shell_word(&value).text).text, 0);
    }
}

// ---- a student ----------------------------------------------------------------------------------

// The folder's other files, as they were found. Both are to be freed.
typedef struct {
    Text class_page, upload;
} Clues;

static Clues read_clues(const Ledger *ledger) {
    return (Clues){read_file(path_in(ledger->top.text, "index.html").text, SIZE_MAX),
                   read_file(path_in(ledger->top.text, "upload.csv").text, SIZE_MAX)};
}

// The class's page links each name to its folder, whatever order marks.csv has been given since.
static void recover_folder(Ledger *ledger, Student *student, const char *class_page) {
    Text link = {0};
    add_html(&link, "/report.html\">", student->name.bytes, "</a>");
    for (const char *end = class_page; !student->folder.bytes && (end = strstr(end, link.bytes));
         end++) {
        const char *at = memrchr(class_page, '"', (size_t)(end - class_page));
        char name[NAME_MAX + 1] = "";
        for (at = at ? at + 1 : end; at < end; at += *at == '%' ? 3 : 1)
            append(name, sizeof name, "%c",
                   *at == '%' ? (int)read_hex((const char[]){at[1], at[2], '\0'}) : *at);
        give_folder(ledger, student, name);
    }
    if (!student->folder.bytes)
        name_folder(ledger, student);
    free(link.bytes);
}

// Moodle's names speak for themselves. One like Canvas's could be anybody's, so its id is only
// presumed, unless upload.csv has it.
static void recover_identity(Student *student, const char *upload) {
    const char *name = student->name.bytes;
    const Path last = last_part(name);
    const EntryName entry = read_entry_name(last.text, false);
    Identity *identity = &student->identity;
    SiteStudent who = entry.who;
    const bool is_listed =
        !who.site && matches("+([!./])_+([0-9])", name) && !matches("@(submission|anon)_*", name);
    if (is_listed)
        append(who.id, sizeof who.id, "%s", strrchr(name, '_') + 1);
    if (is_listed || who.site == SITE_CANVAS) {
        char cells[64] = "";
        append(cells, sizeof cells, ",%s,,", who.id);
        who.site =
            starts_with(upload, CANVAS_HEADER) && strstr(upload, cells) ? SITE_CANVAS : SITE_NONE;
    }
    if (!identity->who.site)
        identity->who = who;
    if (identity->listed.length == 0 && (is_listed || who.site == SITE_MOODLE))
        add_text(&identity->listed, "%s", is_listed ? name : entry.student);
}

// What follows `key` in the JSON, or NULL.
static const char *after_key(const char *json, const char *key) {
    const char *at = strstr(json, key);
    return at ? at + strlen(key) : NULL;
}

// The student's mark has what a row of marks.csv says. The judge's own score takes the place of
// that row's.
static void recover_student(Ledger *ledger, Student *student, const Clues *clues) {
    Mark *mark = &student->mark;
    if (!student->folder.bytes)
        recover_folder(ledger, student, clues->class_page.bytes);
    recover_identity(student, clues->upload.bytes);
    const Text json = read_file(path_of_page(ledger, student, "results.json").text, 16 << 20);
    const char *judged = after_key(json.bytes, JUDGED_SCORE_KEY),
               *score = judged ? judged : after_key(json.bytes, SCORE_KEY),
               *seed = after_key(json.bytes, "\"seed\": \"");
    mark->has_score = mark->verdict && (score ? !starts_with(score, "null") : mark->has_score);
    mark->score = score ? strtod(score, NULL) : mark->score;
    mark->seed = seed ? strtoull(seed, NULL, 10) : mark->seed;
    if (mark->verdict > VERDICT_AC && !mark->fault.bytes)
        add_text(&mark->fault, "%s, in an earlier run", verdict_names[mark->verdict]);
    if (ends_with(reason_of(mark), NOT_CHECKED) && !mark->unchecked.bytes)
        add_text(&mark->unchecked, "that was in an earlier run; judge it again");
    if (mark->verdict && !ledger->has_coursework)
        recover_coursework(ledger, json.bytes);
    student->has_row = true;
    student->has_stale_pages = judged != NULL;
    free(json.bytes);
}

#endif
