// Taking a file batch by batch.
//
// A cheap line costs more to read, parse and print than to answer. So once a file has shown many
// such lines, clerks are hired. Each is a thread with a batch of its own, and they stand in a ring:
//
//     clerk 0   read  parse  (answer)  format  write  read  parse ...
//     clerk 1         read   parse    (answer)  format  write  read ...
//     clerk 2                read     parse    (answer)  format  write ...
//
// The turn to read and the turn to write pass round the ring, which keeps the lines in order. The
// caller does the answering, and is the only thread that touches an engine. Where there are cores
// to spare, a clerk that waits for its answers works them out by formula meanwhile.
#ifndef INTAKE_H
#define INTAKE_H

#include "../text/answer.h"
#include "precompute.h"

#include <semaphore.h>

enum {
    MAX_CLERKS = 6,       // more would only wait for the engine
    MAX_AHEAD = 8,        // batches
    FLOOD_BYTES = 1 << 14 // so much input is worth reading ahead
};

typedef struct Intake Intake;
typedef struct Clerk Clerk;

struct Clerk {
    Intake *intake;
    Clerk *next;
    pthread_t thread;
    sem_t may_read, is_parsed, is_answered, may_write;
    bool found_end;
    bool holds_write_turn; // the caller has taken it on the clerk's behalf
    size_t first_to_print; // the caller has printed the answers before this one
    Batch batch;
    char output[MAX_BATCH_JOBS * (LONGEST_ANSWER + 1) + ANSWER_BYTES];
};

struct Intake {
    Reader reader;
    size_t capacity;     // of a batch
    bool starts_small;   // after each pause in the input
    size_t steady_lines; // since the last one
    RouteChooser *choose_route;
    CheckingTime *checking_time; // or NULL if clerks are not to precompute

    // Until there are clerks.
    Batch batch;
    Batch *ahead[MAX_AHEAD]; // a file's first, if another thread has read them
    size_t ahead_count, ahead_taken;
    size_t batches_given;
    const Batch *given; // the latest
    double given_at;

    bool has_tried_hiring;
    Clerk *clerk; // or NULL: the one whose batch is being answered
};

// "-" is standard input. A failure shows in `reader.error`, once next_batch has returned NULL.
static void intake_open(Intake *intake, const char *path, size_t capacity,
                        RouteChooser *choose_route) {
    reader_open(&intake->reader, path);
    intake->capacity = capacity;
    intake->choose_route = choose_route;
    intake->has_tried_hiring = intake->starts_small = false;
    intake->ahead_count = intake->ahead_taken = intake->batches_given = 0;
}

// After the last file.
static void intake_free(const Intake *intake) {
    for (size_t i = 0; i < MAX_AHEAD; i++)
        free(intake->ahead[i]);
}

// A small batch is soon ready, and large ones need fewer launches. Returns false at the end of the
// file.
static bool read_batch(Intake *intake, Batch *batch) {
    enum { SMALL_BATCH = MAX_BATCH_JOBS / 4, STEADY_LINES = 4 * MAX_BATCH_JOBS };
    const size_t most = intake->starts_small && intake->steady_lines < STEADY_LINES
                            ? min64(intake->capacity, SMALL_BATCH)
                            : intake->capacity;
    batch->count = reader_fill_page(&intake->reader, &batch->page, batch->lines, most, true);
    intake->steady_lines = batch->count < SMALL_BATCH ? 0 : intake->steady_lines + batch->count;
    return batch->count > 0;
}

static void await(sem_t *event) {
    while (sem_wait(event) != 0) // a signal has interrupted it
        continue;
}

// ---- reading ahead ------------------------------------------------------------------------------

static bool is_flooded(const Intake *intake) {
    return are_bytes_waiting(intake->reader.fd, FLOOD_BYTES);
}

// Another thread may read ahead until a file's first batch is answered, which takes the longest.
static bool can_read_ahead(const Intake *intake) {
    return !intake->clerk && intake->batches_given <= 1 && intake->ahead_count < MAX_AHEAD &&
           !intake->reader.ended && !intake->reader.error;
}

// Reads and parses a batch of the lines that are waiting. Returns false if there are none, or no
// room for them.
static bool read_ahead(Intake *intake) {
    if (!can_read_ahead(intake))
        return false;
    Batch **place = &intake->ahead[intake->ahead_count];
    Batch *batch = *place = *place ? *place : malloc(sizeof *batch);
    if (!batch)
        return false;
    batch->count =
        reader_fill_page(&intake->reader, &batch->page, batch->lines, intake->capacity, false);
    if (batch->count == 0)
        return false;
    parse_batch(batch, intake->choose_route);
    intake->ahead_count++;
    return true;
}

// ---- a clerk's side -----------------------------------------------------------------------------

static void print_answers(Clerk *clerk) {
    char *end = clerk->output;
    for (size_t i = clerk->first_to_print, count = clerk->batch.count; i < count; i++) {
        end = format_answer(end, clerk->batch.answers[i]);
        *end++ = '\n';
    }
    if (!clerk->holds_write_turn)
        await(&clerk->may_write);
    write_lines(STDOUT_FILENO, clerk->output, (size_t)(end - clerk->output));
    sem_post(&clerk->next->may_write);
}

static void *run_clerk(void *argument) {
    Clerk *clerk = argument;
    for (;;) {
        await(&clerk->may_read);
        clerk->found_end = !read_batch(clerk->intake, &clerk->batch);
        sem_post(&clerk->next->may_read);
        parse_batch(&clerk->batch, clerk->intake->choose_route);
        clerk->first_to_print = clerk->batch.count;
        clerk->holds_write_turn = false;
        sem_post(&clerk->is_parsed);
        if (clerk->found_end)
            return NULL;
        CheckingTime *time = clerk->intake->checking_time;
        if (time)
            precompute_batch(&clerk->batch, __builtin_inf(),
                             (Precomputer){&clerk->batch.is_answered, &time->free, true});
        await(&clerk->is_answered);
        print_answers(clerk);
    }
}

// ---- hiring and dismissing ----------------------------------------------------------------------

// A course's site counts threads, and a GPU's driver has nearly used up its allowance. So there are
// no clerks for a short file, for lines that come a few at a time, or for jobs that take far longer
// than their text.
static bool needs_clerks(const Intake *intake) {
    enum { LEAST_LINES = 32768, LEAST_BATCH = 1024, MOST_ANSWERING = 30 };
    return !intake->has_tried_hiring && !intake->reader.ended &&
           intake->reader.line_count >= LEAST_LINES && intake->given->count >= LEAST_BATCH &&
           seconds_now() - intake->given_at < MOST_ANSWERING * intake->given->parse_seconds;
}

// Or NULL, if there is no memory or no thread to be had.
static Clerk *hire_clerk(Intake *intake) {
    Clerk *clerk = calloc(1, sizeof *clerk);
    if (!clerk)
        return NULL;
    clerk->intake = intake;
    sem_init(&clerk->may_read, 0, 0);
    sem_init(&clerk->is_parsed, 0, 0);
    sem_init(&clerk->is_answered, 0, 0);
    sem_init(&clerk->may_write, 0, 0);
    if (start_small_thread(&clerk->thread, run_clerk, clerk))
        return clerk;
    free(clerk);
    return NULL;
}

// One more than there are cores, since a clerk waits while its batch is answered.
static void hire_clerks(Intake *intake) {
    const int cores = omp_get_max_threads();
    intake->has_tried_hiring = true;
    Clerk *first = cores > 1 ? hire_clerk(intake) : NULL, *last = first;
    if (!first)
        return;
    for (int hired = 1; hired < MAX_CLERKS && hired <= cores && (last->next = hire_clerk(intake));
         hired++)
        last = last->next;
    last->next = intake->clerk = first;
    // On few cores, each batch costs several switches of thread.
    intake->starts_small = cores > MAX_CLERKS;
    intake->steady_lines = 0;
    sem_post(&first->may_write);
    sem_post(&first->may_read);
}

// Each clerk ends when it has printed its last batch and found the end of the file.
static void dismiss_clerks(Intake *intake) {
    Clerk *first = intake->clerk, *clerk = first;
    do {
        pthread_join(clerk->thread, NULL);
    } while ((clerk = clerk->next) != first);
    clerk = first->next;
    first->next = NULL;
    for (Clerk *next; clerk; clerk = next) {
        next = clerk->next;
        free(clerk);
    }
    intake->clerk = NULL;
}

// ---- the caller's side --------------------------------------------------------------------------

static Batch *next_own_batch(Intake *intake) {
    Batch *batch = &intake->batch;
    if (intake->ahead_taken < intake->ahead_count)
        batch = intake->ahead[intake->ahead_taken++];
    else if (read_batch(intake, batch))
        parse_batch(batch, intake->choose_route);
    else
        return NULL;
    intake->batches_given++;
    intake->given = batch;
    intake->given_at = seconds_now();
    return batch;
}

// The next batch, which lasts until the next call. At the end of the file it returns NULL, once all
// has been printed. No complete line is held back to wait for more input.
static Batch *next_batch(Intake *intake) {
    if (intake->clerk) {
        sem_post(&intake->clerk->is_answered);
        intake->clerk = intake->clerk->next;
    } else if (intake->ahead_taken == intake->ahead_count && needs_clerks(intake)) {
        hire_clerks(intake);
    }
    if (!intake->clerk)
        return next_own_batch(intake);
    await(&intake->clerk->is_parsed);
    if (!intake->clerk->found_end)
        return &intake->clerk->batch;
    dismiss_clerks(intake);
    return NULL;
}

// Waits until the earlier batches have been printed. The caller may then print, until it asks for
// the next batch.
static void take_write_turn(const Intake *intake) {
    Clerk *clerk = intake->clerk;
    if (clerk && !clerk->holds_write_turn) {
        await(&clerk->may_write);
        clerk->holds_write_turn = true;
    }
}

// Has the batch's clerk print its answers from `first` on. There must be a clerk.
static void leave_to_clerk(const Intake *intake, size_t first) {
    intake->clerk->first_to_print = first;
}

#endif
