// Reading what a report folder holds from earlier runs, and writing its ledger.
//
// The marks are those of marks.csv, which an instructor may have corrected. The ledger beside it
// has what that file has no column for: the job, and each student's path, folder, fault and id.
#ifndef JUDGE_REPORT_LEDGER_H
#define JUDGE_REPORT_LEDGER_H

#include "../handin/sites.h"
#include "roll.h"

#define LEDGER_NAME ".ledger.csv"

// ---- the file -----------------------------------------------------------------------------------

static void add_students(Text *to, const Marks *marks) {
    for (const Mark *mark = marks->at; mark < marks->at + marks->count; mark++) {
        const char *const cells[] = {"student",
                                     text_of(&mark->name),
                                     text_of(&mark->source),
                                     text_of(&mark->folder),
                                     text_of(&mark->fault),
                                     text_of(&mark->unchecked),
                                     text_of(&mark->doubt),
                                     site_names[mark->who.site],
                                     mark->who.id,
                                     mark->who.is_late ? "late" : ""};
        for (size_t i = 0; i < COUNT_OF(cells); i++)
            add_cell(to, cells[i], ',');
        add_text(to, "%jd\n", (intmax_t)mark->judged_at);
    }
}

// `top` is the real path of the folder.
static Text write_ledger(const Ledger *ledger, const char *top) {
    Text csv = {0};
    add_text(&csv, "format,1\nfolder,");
    add_cell(&csv, top, '\n');
    for (Term term = 0; term < TERM_COUNT; term++) {
        if (!ledger->job.terms[term].is_given)
            continue;
        add_text(&csv, "option,%s,", term_options[term]);
        add_cell(&csv, ledger->job.terms[term].value, ',');
        add_text(&csv, "%016" PRIx64 "\n", ledger->job.terms[term].fingerprint);
    }
    add_students(&csv, &ledger->marks);
    add_students(&csv, &ledger->former);
    return csv;
}

// Once the folder has moved, the hand-ins may have moved with it, so their paths say nothing.
static void read_student(Ledger *ledger, char *const *cell, bool has_moved) {
    if (!*cell[3] || *cell[3] == '.' || strchr(cell[3], '/'))
        return;
    Mark *mark = ledger->marks.at, *end = mark + ledger->marks.count;
    while (mark < end && (mark->folder.bytes || strcmp(mark->name.bytes, cell[1]) != 0))
        mark++;
    if (mark == end)
        add_text(&(mark = PUSH(ledger->former.at, ledger->former.count))->name, "%s", cell[1]);
    add_text(&mark->source, "%s", has_moved ? "" : cell[2]);
    add_text(&mark->folder, "%s", cell[3]);
    add_text(&mark->fault, "%s", cell[4]);
    add_text(&mark->unchecked, "%s", cell[5]);
    add_text(&mark->doubt, "%s", cell[6]);
    for (CourseSite site = 0; site < SITE_COUNT; site++)
        mark->who.site = strcmp(cell[7], site_names[site]) == 0 ? site : mark->who.site;
    append(mark->who.id, sizeof mark->who.id, "%s", cell[8]);
    mark->who.is_late = *cell[9] != '\0';
    mark->judged_at = (time_t)strtoll(cell[10], NULL, 10);
}

static void read_ledger_file(Ledger *ledger, const char *top) {
    const Text text = read_file(path_in(top, LEDGER_NAME).text, SIZE_MAX);
    bool has_moved = true;
    for (const char *at = text.bytes; *at;) {
        const Words cells = read_row(&at);
        char *const *cell = cells.at;
        ledger->has_job = true;
        if (cells.count == 2 && strcmp(cell[0], "folder") == 0)
            has_moved = strcmp(cell[1], top) != 0;
        else if (cells.count == 4 && strcmp(cell[0], "option") == 0)
            set_term(&ledger->job, cell[1], cell[2], strtoull(cell[3], NULL, 16));
        else if (cells.count == 11 && strcmp(cell[0], "student") == 0)
            read_student(ledger, cell, has_moved);
        free_words(&cells);
    }
    free(text.bytes);
}

// ---- a folder with no ledger --------------------------------------------------------------------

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

// The job is in the last line of the student's report, which repeats the run.
static void recover_job(Ledger *ledger, const char *results_path) {
    const Text json = read_file(results_path, 16 << 20);
    const char *at = strstr(json.bytes, "\\n  to repeat this: ");
    ledger->has_job = at != NULL;
    for (at = at ? at + 2 : ""; *at && !starts_with(at, "\\n");) {
        const Path word = next_shell_word(&at);
        const char *value = at;
        if (starts_with(word.text, "--"))
            set_term(&ledger->job, word.text + 2, last_part(next_shell_word(&value).text).text, 0);
    }
    free(json.bytes);
}

// Moodle's names speak for themselves. One like Canvas's could be any folder's, so it gets no site.
static SiteStudent recover_id(const char *name) {
    SiteStudent who = read_moodle_name(last_part(name).text, true).who;
    if (!who.site && matches("+([!./])_+([0-9])", name) && !matches("@(submission|anon)_*", name))
        append(who.id, sizeof who.id, "%s", strrchr(name, '_') + 1);
    return who;
}

// Folders were named in the order of the rows. What the class's page had of a fault is not kept.
static void recover_students(Ledger *ledger, const char *top) {
    const bool has_ledger = ledger->has_job;
    for (Mark *mark = ledger->marks.at; mark < ledger->marks.at + ledger->marks.count; mark++) {
        if (mark->folder.bytes)
            continue;
        name_folder(ledger, has_ledger ? top : NULL, mark);
        mark->who = recover_id(mark->name.bytes);
        if (mark->verdict > VERDICT_AC)
            add_text(&mark->fault, "%s, in an earlier run", verdict_names[mark->verdict]);
        if (ends_with(mark->reason.bytes, NOT_CHECKED))
            add_text(&mark->unchecked, "that was in an earlier run; judge it again");
        if (mark->verdict && !ledger->has_job)
            recover_job(ledger,
                        path_in(path_in(top, mark->folder.bytes).text, "results.json").text);
    }
}

// ---- all of it ----------------------------------------------------------------------------------

// Returns 0, or the number of the first row of marks.csv that clbatch could not have written.
static size_t read_ledger(Ledger *ledger, const char *top) {
    const Text text = read_file(path_in(top, "marks.csv").text, SIZE_MAX);
    const char *at = skip_byte_order_mark(text.bytes);
    size_t row = 1;
    bool is_sound = text.length == 0 || are_same_lines(at, MARKS_HEADER);
    for (at = next_line(at); is_sound && *(at += strspn(at, "\r\n")); row++) {
        const Words cells = read_row(&at);
        const double before = ledger->points;
        is_sound =
            read_mark(&cells, PUSH(ledger->marks.at, ledger->marks.count), &ledger->points) &&
            (before == 0 || before == ledger->points);
        free_words(&cells);
    }
    free(text.bytes);
    if (!is_sound)
        return row;
    read_ledger_file(ledger, top);
    recover_students(ledger, top);
    return 0;
}

#endif
