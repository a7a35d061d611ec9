// What is kept of each result for the class's tables, and those tables as CSV.
#ifndef JUDGE_REPORT_MARKS_H
#define JUDGE_REPORT_MARKS_H

#include "../student.h"
#include "csv.h"

#define MARKS_HEADER "submission,verdict,score,max_score,seconds,estimate,seed,reason"
#define VERDICTS_HEADER "submission,verdict,seconds,share_of_best,launches,reason"

// It starts as all zeros but for its name, which is not judged. It is freed with free_mark.
typedef struct {
    Text name;
    Text source; // the real path of what was judged, or empty if that is not known
    Text folder; // of its pages
    SiteStudent who;
    Verdict verdict;
    bool has_score;
    time_t judged_at; // or 0 if that is not known
    double score, seconds, share_of_best, estimate;
    uint64_t launches, seed;
    Text reason;    // the summary, or why there is no verdict
    Text fault;     // in words that others who have it share
    Text unchecked; // why it was not checked to the end, and what would help; or empty
    Text doubt;     // why a person should look at its verdict, or empty
} Mark;

typedef struct {
    Mark *at;
    size_t count;
} Marks;

static void free_mark(const Mark *mark) {
    char *const texts[] = {mark->name.bytes,   mark->source.bytes, mark->folder.bytes,
                           mark->reason.bytes, mark->fault.bytes,  mark->unchecked.bytes,
                           mark->doubt.bytes};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        free(texts[i]);
}

static void free_marks(const Marks *marks) {
    for (size_t i = 0; i < marks->count; i++)
        free_mark(&marks->at[i]);
    free(marks->at);
}

// A cause that names a line, or goes on to advice, is cut short.
static void name_fault(Text *to, const Result *result) {
    static const char *const by_verdict[] = {"",
                                             "",
                                             "",
                                             "wrong answers, with no cause found",
                                             "it cannot be built",
                                             "a crash or a failed call",
                                             "too slow",
                                             "too much memory",
                                             "too much output"};
    const char *cause = text_of(&result->cause);
    if (first_fault(result) && (!*cause || verdict_of(result) == VERDICT_UB))
        add_text(to, "%s", finding_table[first_fault(result)->id].name);
    else if (*cause && !result->is_refused)
        add_text(to, "%.*s", (int)strcspn(cause, ";:"), cause);
    else if (result->lacks_launch)
        add_text(to, "no kernel was launched");
    else
        add_text(to, "%s", by_verdict[verdict_of(result)]);
}

// It takes the place of all that the mark said before.
static void record_mark(Mark *mark, const Result *result, const Heading *heading) {
    free_mark(&(Mark){.reason = mark->reason, mark->fault, mark->unchecked, mark->doubt});
    *mark = (Mark){mark->name,
                   mark->source,
                   mark->folder,
                   mark->who,
                   .verdict = verdict_of(result),
                   .has_score = has_score(result),
                   .judged_at = time(NULL),
                   .score = heading->points * share_passed(result),
                   .seconds = result->times.own.seconds,
                   .share_of_best = share_of_best(&result->times),
                   .estimate = result->estimate.seconds,
                   .launches = result->launches,
                   .seed = heading->seed,
                   .reason = summarise(result)};
    name_fault(&mark->fault, result);
    if (result->test_count == 0)
        add_text(&mark->doubt, "nothing in the hand-in could be judged");
    else if (find_finding(result, NOTE_DISAGREEMENT))
        add_text(&mark->doubt, "it fails on this device, but Oclgrind answers rightly");
    if (was_cut_short(result))
        add_text(&mark->unchecked, "%s; %s", excuse_words[result->check_excuse],
                 result->check_excuse == EXCUSE_LEFT_OUT ? "judge again without that option"
                 : result->lacks_small_test
                     ? "one small test, on which a kernel is launched, would help"
                     : "read the source for races");
}

static inline const char *reason_of(const Mark *mark) {
    return mark->reason.bytes ? mark->reason.bytes : "not judged: the run ended before its turn";
}

// The seed that most of its verdicts have, or `fallback` if it has none.
static uint64_t usual_seed(const Marks *marks, uint64_t fallback) {
    size_t most = 0;
    for (const Mark *mark = marks->at; mark < marks->at + marks->count; mark++) {
        size_t alike = 0;
        for (const Mark *other = mark; other < marks->at + marks->count; other++)
            alike += other->verdict && other->seed == mark->seed;
        fallback = alike > most ? mark->seed : fallback;
        most = max64(most, alike);
    }
    return fallback;
}

// Whether it was not checked to the end, and is the first of the marks with its reason for that.
static bool leads_unchecked(const Marks *marks, const Mark *mark) {
    const Mark *first = marks->at;
    while (strcmp(text_of(&first->unchecked), text_of(&mark->unchecked)) != 0)
        first++;
    return mark->unchecked.length > 0 && first == mark;
}

// The names of all who share the reason of `leader`. They are raw, and to be freed.
static Text name_unchecked(const Marks *marks, const Mark *leader) {
    Text names = {0};
    for (const Mark *mark = leader; mark < marks->at + marks->count; mark++)
        if (strcmp(text_of(&mark->unchecked), leader->unchecked.bytes) == 0)
            add_text(&names, "%s%s", names.length ? ", " : "", mark->name.bytes);
    return names;
}

// ---- writing ------------------------------------------------------------------------------------

// It is empty if it was not measured.
static void add_measure(Text *to, double value, int digits) {
    if (value > 0)
        add_text(to, "%.*f", digits, value);
    add_text(to, ",");
}

// The file of --csv has a row for each verdict of one run.
static Text write_verdicts(const Marks *marks) {
    Text csv = {0};
    add_text(&csv, VERDICTS_HEADER "\n");
    for (const Mark *mark = marks->at; mark < marks->at + marks->count; mark++) {
        if (mark->verdict == VERDICT_NONE)
            continue;
        add_cell(&csv, mark->name.bytes, ',');
        add_cell(&csv, verdict_names[mark->verdict], ',');
        add_measure(&csv, mark->seconds, 6);
        add_measure(&csv, mark->share_of_best, 6);
        add_text(&csv, "%" PRIu64 ",", mark->launches);
        add_cell(&csv, reason_of(mark), '\n');
    }
    return csv;
}

// marks.csv has a row for every submission.
static Text write_marks(const Marks *marks, double points) {
    Text csv = {0};
    add_text(&csv, MARKS_HEADER "\n");
    for (const Mark *mark = marks->at; mark < marks->at + marks->count; mark++) {
        add_cell(&csv, mark->name.bytes, ',');
        add_cell(&csv, verdict_names[mark->verdict], ',');
        if (mark->has_score)
            add_text(&csv, "%g", mark->score);
        add_text(&csv, ",%g,", points);
        add_measure(&csv, mark->seconds, 6);
        add_measure(&csv, mark->estimate, 9);
        add_text(&csv, "%" PRIu64 ",", mark->seed);
        add_cell(&csv, reason_of(mark), '\n');
    }
    return csv;
}

// ---- reading ------------------------------------------------------------------------------------

// An empty cell is 0.
static bool read_measure(const char *cell, double *value) {
    char *end = NULL;
    *value = strtod(cell, &end);
    return *end == '\0';
}

// Returns whether the cells are a row of marks.csv, which write_marks would write again as it is.
static bool read_mark(const Words *cells, Mark *mark, double *points) {
    if (cells->count != 8)
        return false;
    char *const *cell = cells->at, *end = NULL;
    add_text(&mark->name, "%s", cell[0]);
    add_text(&mark->reason, "%s", cell[7]);
    while (mark->verdict < VERDICT_OLE && strcmp(cell[1], verdict_names[mark->verdict]) != 0)
        mark->verdict++;
    mark->seed = strtoull(cell[6], &end, 10);
    mark->has_score = *cell[2] != '\0';
    return strcmp(cell[1], verdict_names[mark->verdict]) == 0 &&
           (mark->verdict == VERDICT_AC || !*cell[1] == !*cell[2]) &&
           read_measure(cell[2], &mark->score) && read_measure(cell[3], points) &&
           read_measure(cell[4], &mark->seconds) && read_measure(cell[5], &mark->estimate) &&
           *end == '\0';
}

#endif
