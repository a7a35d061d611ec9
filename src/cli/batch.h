// Batches: the lines that are answered together.
#ifndef BATCH_H
#define BATCH_H

#include "../kinds/parser.h"

typedef enum { FORMULA_PENDING, FORMULA_DONE, FORMULA_NO_JOB } FormulaState;

typedef struct {
    Page page;
    // Once it is parsed, the lines that print something. A refused line has no job, and starts with
    // its answer.
    size_t count;
    Line lines[MAX_BATCH_JOBS];
    Job jobs[MAX_BATCH_JOBS];
    Answer answers[MAX_BATCH_JOBS];
    Survey survey;
    double parse_seconds;

    // The same answers by formula, as far as precompute.h has got. These are accessed atomically.
    Answer precomputed[MAX_BATCH_JOBS];
    uint8_t formula_states[MAX_BATCH_JOBS]; // a FormulaState
    bool is_all_precomputed, is_answered;

    const char *quirk; // the first, or NULL
    uint64_t quirk_line;
} Batch;

// Makes jobs of the lines that have been read into the batch, and surveys them.
static void parse_batch(Batch *batch, RouteChooser *choose_route) {
    const double started = seconds_now();
    const Kind *likely = kinds;
    size_t count = 0;
    batch->quirk = NULL;
    memset(batch->formula_states, FORMULA_PENDING, batch->count);
    for (const Line *line = batch->lines, *end = line + batch->count; line < end; line++) {
        Job *job = &batch->jobs[count];
        batch->lines[count] = *line;
        if (read_plain_line(line, likely, job)) {
            likely = job->kind;
            batch->answers[count++] = (Answer){0, OUTCOME_PENDING};
            continue;
        }
        Reading reading;
        if (parse_line(line, job, &reading)) {
            batch->formula_states[count] =
                reading.outcome == OUTCOME_PENDING ? FORMULA_PENDING : FORMULA_NO_JOB;
            batch->answers[count++] = (Answer){0, reading.outcome};
        }
        if (reading.quirk && !batch->quirk) {
            batch->quirk = reading.quirk;
            batch->quirk_line = line->number;
        }
    }
    batch->count = count;
    batch->is_all_precomputed = batch->is_answered = false;
    survey_jobs(&batch->survey, choose_route, batch->jobs, batch->answers, 0, count);
    batch->parse_seconds = seconds_now() - started;
}

#endif
