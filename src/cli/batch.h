// Batches: the parsed lines that are answered together, and how they are taken from a file.
#ifndef BATCH_H
#define BATCH_H

#include "../kinds/parser.h"

typedef struct {
    // The lines that print something. A refused line has no job, and starts with its answer.
    size_t count;
    Line lines[MAX_BATCH_JOBS];
    Job jobs[MAX_BATCH_JOBS];
    Answer answers[MAX_BATCH_JOBS];

    const char *quirk; // the first, or NULL
    uint64_t quirk_line;
} Batch;

// Parsing is half the work on a short line, so one batch is filled while the other is answered.
typedef struct {
    Reader reader;
    size_t capacity; // of a batch
    bool may_start_thread;

    Batch batches[2];
    size_t filling; // which of them
    bool is_filling_ahead;
    pthread_t thread;
} Intake;

// Takes as many of the reader's complete lines as fit. It can be a thread's function.
static void *fill_batch(void *argument) {
    Intake *intake = argument;
    Batch *batch = &intake->batches[intake->filling];
    const size_t capacity = intake->capacity;
    size_t count = 0;
    batch->quirk = NULL;
    while (count < capacity && reader_next(&intake->reader, &batch->lines[count])) {
        if (read_plain_line(&batch->lines[count], &batch->jobs[count])) {
            batch->answers[count++] = (Answer){0, OUTCOME_PENDING};
            continue;
        }
        Reading reading;
        const bool prints = parse_line(&batch->lines[count], &batch->jobs[count], &reading);
        if (reading.quirk && !batch->quirk) {
            batch->quirk = reading.quirk;
            batch->quirk_line = batch->lines[count].number;
        }
        if (prints)
            batch->answers[count++] = (Answer){0, reading.outcome};
    }
    batch->count = count;
    return NULL;
}

// The next batch, which lasts until the next call, or NULL at the end of the file. It waits for
// input only when every complete line has been handed out.
static Batch *next_batch(Intake *intake) {
    Batch *batch = &intake->batches[intake->filling];
    if (intake->is_filling_ahead)
        pthread_join(intake->thread, NULL);
    else
        fill_batch(intake);
    intake->is_filling_ahead = false;
    while (batch->count == 0 && !batch->quirk) {
        if (!reader_fill(&intake->reader))
            return NULL;
        fill_batch(intake);
    }
    if (batch->count == intake->capacity && intake->may_start_thread) {
        intake->filling ^= 1;
        intake->is_filling_ahead = pthread_create(&intake->thread, NULL, fill_batch, intake) == 0;
    }
    return batch;
}

#endif
