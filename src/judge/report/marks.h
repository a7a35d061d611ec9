// What is kept of each student. The judge's mark and the instructor's correction are two things,
// and neither ever overwrites the other.
#ifndef JUDGE_REPORT_MARKS_H
#define JUDGE_REPORT_MARKS_H

#include "../lists/index.h"
#include "../student.h"
#include "csv.h"

#define VERDICTS_HEADER "submission,verdict,seconds,share_of_best,launches,reason"
#define NOT_JUDGED "not judged: "

// What the judge found. It starts as all zeros, which is not judged.
typedef struct {
    Verdict verdict;
    bool has_score;
    double score, seconds, share_of_best, estimate;
    uint64_t launches, seed;
    uint64_t work;  // the fingerprint of what was judged, or 0 if that is not known
    Text reason;    // the summary, or why there is no verdict
    Text fault;     // in words that others who have it share
    Text unchecked; // why it was not checked to the end, and what would help; or empty
    Text doubt;     // why a person should look at its verdict, or empty
} Mark;

// Enough of a mark to know its row again. An open spreadsheet may still hold an earlier one.
typedef struct {
    Verdict verdict;
    uint64_t reason, work; // fingerprints
    double score;          // or -1 if it had none
} MarkTrace;

// What the instructor decided.
typedef struct {
    bool is_set;
    double score;
    uint64_t work; // that it was made for; or 0 if that is not known
} Correction;

// Who a student is. Nothing here depends on where the report folder lies.
typedef struct {
    SiteStudent who;
    Text listed;  // the name that a download has for the student, or empty
    Words places; // the real paths at which the hand-in has lain
} Identity;

// It starts as all zeros but for its name, and is freed with free_student.
typedef struct {
    Text name;   // of its row, which no other has
    Text folder; // of its pages
    Identity identity;
    Mark mark;
    MarkTrace *earlier;
    size_t earlier_count;
    Correction correction;
    time_t changed_at; // when its score was last set, or 0 if that is not known
    bool has_row;      // a student whom the instructor has removed keeps only the folder's name

    // marks.csv alone holds these.
    size_t position;
    Text remark;       // typed over the reason
    Words added_cells; // in the instructor's own columns

    // These last for one run.
    bool is_enrolled, was_judged;
    bool has_stale_pages;
    Text page, json; // that wait to be saved
} Student;

typedef struct {
    Student *at;
    size_t count;
} Students;

#define EACH_STUDENT(student, students)                                                            \
    for (Student *student = (students)->at; /* NOLINT(*-macro-parentheses) */                      \
         (student) < (students)->at + (students)->count; (student)++)

static void clear_mark(Mark *mark) {
    free(mark->reason.bytes);
    free(mark->fault.bytes);
    free(mark->unchecked.bytes);
    free(mark->doubt.bytes);
    *mark = (Mark){0};
}

static void free_students(const Students *students) {
    EACH_STUDENT (student, students) {
        void *const blocks[] = {student->name.bytes,   student->folder.bytes,
                                student->remark.bytes, student->identity.listed.bytes,
                                student->page.bytes,   student->json.bytes,
                                student->earlier};
        for (size_t i = 0; i < COUNT_OF(blocks); i++)
            free(blocks[i]);
        clear_mark(&student->mark);
        free_words(&student->identity.places);
        free_words(&student->added_cells);
    }
    free(students->at);
}

// ---- the score that counts ----------------------------------------------------------------------

static inline bool is_scored(const Student *student) {
    return student->correction.is_set || student->mark.has_score;
}

static inline double score_of(const Student *student) {
    return student->correction.is_set ? student->correction.score : student->mark.score;
}

typedef struct {
    char text[32];
} Decimal;

// It is empty if there is no score.
static Decimal show_score(bool is_known, double score) {
    Decimal words = {""};
    snprintf(words.text, is_known ? sizeof words.text : 1, "%.12g", score);
    return words;
}

// The judge's scores, and the points, have six digits.
static double to_six_digits(double value) {
    Decimal words;
    snprintf(words.text, sizeof words.text, "%g", value);
    return strtod(words.text, NULL);
}

// Whether the judge has marked other work than the correction was made for, or may have.
static inline bool is_corrected_for_other_work(const Student *student) {
    return student->correction.is_set && student->mark.verdict &&
           student->correction.work != student->mark.work;
}

static inline const char *other_work_words(const Student *student) {
    return student->correction.work ? "has handed in other work since the score was corrected"
                                    : "has been judged since the score was corrected, perhaps on "
                                      "other work";
}

// ---- making a mark ------------------------------------------------------------------------------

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
    if (first_fault(result) && (!result->common_cause || verdict_of(result) == VERDICT_UB))
        add_text(to, "%s", finding_table[first_fault(result)->id].name);
    else if (result->common_cause)
        add_text(to, "%s", result->common_cause);
    else if (result->lacks_launch)
        add_text(to, "no kernel was launched");
    else
        add_text(to, "%s", by_verdict[verdict_of(result)]);
}

static Mark make_mark(const Result *result, const Heading *heading, uint64_t work) {
    Mark mark = {.verdict = verdict_of(result),
                 .has_score = has_score(result),
                 .score = to_six_digits(heading->points * share_passed(result)),
                 .seconds = result->times.own.seconds,
                 .share_of_best = share_of_best(&result->times),
                 .estimate = result->estimate.seconds,
                 .launches = result->launches,
                 .seed = heading->seed,
                 .work = work,
                 .reason = summarise(result)};
    name_fault(&mark.fault, result);
    if (result->test_count == 0)
        add_text(&mark.doubt, "nothing in the hand-in could be judged");
    else if (result->needs_other_group)
        add_text(&mark.doubt, "%s, so it needs a mark", result->common_cause);
    else if (find_finding(result, NOTE_DISAGREEMENT))
        add_text(&mark.doubt, "it fails on this device, but Oclgrind answers rightly");
    if (was_cut_short(result))
        add_text(&mark.unchecked, "%s; %s", excuse_words[result->check_excuse],
                 result->check_excuse == EXCUSE_LEFT_OUT ? "judge again without that option"
                 : result->lacks_small_test
                     ? "one small test, on which a kernel is launched, would help"
                     : "read the source for races");
    return mark;
}

static inline const char *reason_of(const Mark *mark) {
    return mark->reason.bytes ? mark->reason.bytes : NOT_JUDGED "the run ended before its turn";
}

// VERDICT_NONE if the name is no verdict's.
static Verdict verdict_named(const char *name) {
    Verdict verdict = VERDICT_OLE;
    while (verdict && strcmp(name, verdict_names[verdict]) != 0)
        verdict--;
    return verdict;
}

// ---- a class's marks ----------------------------------------------------------------------------

// The seed that most of its verdicts have, or `fallback` if it has none.
static uint64_t usual_seed(const Students *students, uint64_t fallback) {
    Index counts = {0};
    size_t most = 0;
    EACH_STUDENT (student, students) {
        char seed[24];
        snprintf(seed, sizeof seed, "%" PRIu64, student->mark.seed);
        const size_t alike = student->mark.verdict ? ++*look_up(&counts, "seed", seed) : 0;
        fallback = alike > most ? student->mark.seed : fallback;
        most = max64(most, alike);
    }
    free_index(&counts);
    return fallback;
}

// When a whole class fails, the coursework is more often at fault than the students.
#define NOBODY_IS_RIGHT "nobody has AC; check the job and its tests, as with --solution"

static bool is_nobody_right(const Students *students) {
    size_t wrong = 0;
    EACH_STUDENT (student, students) {
        if (student->mark.verdict == VERDICT_AC)
            return false;
        wrong += student->mark.verdict != VERDICT_NONE;
    }
    return wrong > 1;
}

// Whether it was not checked to the end, and is the first of the students with its reason for that.
static bool leads_unchecked(const Students *students, const Student *student) {
    const Student *first = student->mark.unchecked.length ? students->at : NULL;
    while (first && strcmp(text_of(&first->mark.unchecked), student->mark.unchecked.bytes) != 0)
        first++;
    return first == student;
}

// The names of all who share the reason of `leader`. They are raw, and to be freed.
static Text name_unchecked(const Students *students, const Student *leader) {
    Text names = {0};
    EACH_STUDENT (student, students)
        if (strcmp(text_of(&student->mark.unchecked), leader->mark.unchecked.bytes) == 0)
            add_text(&names, "%s%s", names.length ? ", " : "", student->name.bytes);
    return names;
}

// It is empty if it was not measured.
static void add_measure(Text *to, double value, int digits) {
    if (value > 0)
        add_text(to, "%.*f", digits, value);
    add_text(to, ",");
}

// The file of --csv has a row for each verdict of one run.
static Text write_verdicts(const Students *students) {
    Text csv = {0};
    add_text(&csv, VERDICTS_HEADER "\n");
    EACH_STUDENT (student, students) {
        const Mark *mark = &student->mark;
        if (mark->verdict == VERDICT_NONE)
            continue;
        add_cell(&csv, student->name.bytes, ',');
        add_cell(&csv, verdict_names[mark->verdict], ',');
        add_measure(&csv, mark->seconds, 6);
        add_measure(&csv, mark->share_of_best, 6);
        add_text(&csv, "%" PRIu64 ",", mark->launches);
        add_cell(&csv, reason_of(mark), '\n');
    }
    return csv;
}

#endif
