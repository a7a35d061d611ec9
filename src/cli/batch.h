// A batch of parsed lines, on its way from the reader to an engine.
#ifndef INTAKE_H
#define INTAKE_H

#include "../text/plain.h"

typedef struct {
    Reader *reader;
    size_t capacity;

    // The lines that print something. A refused line has no job, and starts with its answer.
    size_t count;
    Line lines[MAX_BATCH_JOBS];
    Job jobs[MAX_BATCH_JOBS];
    Answer answers[MAX_BATCH_JOBS];

    Quirk quirk; // the first, if any
    uint64_t quirk_line;
} Intake;

// Fills an Intake with its reader's complete lines, as many as fit. It can be a thread's function.
static void *take_lines(void *argument) {
    Intake *intake = argument;
    size_t count = 0;
    intake->quirk = QUIRK_NONE;
    while (count < intake->capacity && reader_next(intake->reader, &intake->lines[count])) {
        if (read_plain_line(&intake->lines[count], &intake->jobs[count])) {
            intake->answers[count++] = (Answer){0, OUTCOME_PENDING};
            continue;
        }
        Verdict verdict;
        const bool prints = parse_line(&intake->lines[count], &intake->jobs[count], &verdict);
        if (verdict.quirk && !intake->quirk) {
            intake->quirk = verdict.quirk;
            intake->quirk_line = intake->lines[count].number;
        }
        if (prints)
            intake->answers[count++] = (Answer){0, verdict.outcome};
    }
    intake->count = count;
    return NULL;
}

#endif
