// Putting a student's score into the page and results.json. They are changed where they lie, since
// a correction comes long after the Result that they were made from is gone.
#ifndef JUDGE_REPORT_SCORES_H
#define JUDGE_REPORT_SCORES_H

#include "json.h"
#include "marks.h"
#include "student_page.h"

// Replaces what lies between the first `before` and the next `after`, if the text has those.
static void replace_between(Text *text, const char *before, const char *after, const char *words) {
    const char *start = strstr(text_of(text), before);
    const char *end = start ? strstr(start += strlen(before), after) : NULL;
    if (!end)
        return;
    Text changed = {0};
    add_text(&changed, "%.*s%s%s", (int)(start - text->bytes), text->bytes, words, end);
    free(text->bytes);
    *text = changed;
}

static void put_score_in_page(Text *page, const Student *student, double points) {
    const Mark *mark = &student->mark;
    char words[256] = "";
    append(words, sizeof words,
           is_scored(student) ? "%s of %g points" : "A person must mark its speed",
           show_score(true, score_of(student)).text, points);
    if (student->correction.is_set)
        append(words, sizeof words, ", as corrected by the instructor; the judge gave %s",
               mark->has_score ? show_score(true, mark->score).text : "no score");
    replace_between(page, BEFORE_SCORE, ".</b>", words);
}

static void put_score_in_json(Text *json, const Student *student) {
    const Decimal score = show_score(is_scored(student), score_of(student)),
                  judged = show_score(student->mark.has_score, student->mark.score);
    char scores[256] = "";
    if (student->correction.is_set)
        append(scores, sizeof scores, "\"corrected_score\": %s, " JUDGED_SCORE_KEY "%s, ",
               score.text, *judged.text ? judged.text : "null");
    replace_between(json, SCORE_KEY, ",\n", *score.text ? score.text : "null");
    replace_between(json, EXTRA_DATA_START, "\"seed\"", scores);
}

#endif
