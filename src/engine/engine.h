// An engine: workers that fill in the answers of a batch between them. The caller pulls:
//
//     engine_begin(engine, jobs, answers, first, end);
//     while (engine_next(engine, &news))
//         ... jobs news.first to news.end - 1 now have their answers ...
//     engine_end(engine);
//
// Each worker takes a piece, runs it, and then commits it or hands it back. A piece is cut to last
// about `piece_seconds` on the worker that takes it, and starts with the earliest unfinished job.
// So answers come out in order while the batch runs, and a slow worker holds nobody up for long.
// The first worker runs inside engine_next, so a lone worker needs no thread.
#ifndef ENGINE_H
#define ENGINE_H

#include "backlog.h"

#include <pthread.h>

enum { MAX_SHOWN_ENTRIES = 1 << 22 }; // in the blocks of one piece

// What has happened since the caller last asked.
typedef struct {
    size_t first, end;     // these jobs have become settled; there may be none
    double fraction;       // of job `end` that is done
    bool has_wrong_answer; // some worker has found one of its own, in any batch so far
    // Or NULL: a finished piece with its blocks, valid until the next call. A job is not given as
    // settled until all its blocks have been shown, in this news or earlier.
    const Piece *piece;
} News;

typedef struct Engine Engine;

// The thread of a worker other than the first.
typedef struct {
    Engine *engine;
    pthread_t thread;
} Helper;

struct Engine {
    const char *name;
    RouteChooser *choose_route;
    bool shows_blocks; // the caller wants to see the entries of each matrix
    double startup_seconds;
    size_t worker_count;
    Worker workers[MAX_WORKERS];
    Helper helpers[MAX_WORKERS];
    PieceStore first_store; // so that an engine with one worker can always be started
    Survey survey;          // for a caller who brings none

    // The rest is guarded by `lock`.
    pthread_mutex_t lock;
    pthread_cond_t changed;
    Backlog backlog;
    size_t reported;  // the caller knows of the jobs before this one
    uint64_t present; // the workers that have a thread
    uint64_t showing; // those that wait until the caller has seen their blocks
    Worker *shown;    // the one whose blocks the caller has now, or NULL
    double shown_at;
};

// `engine` is all zeros, or has been stopped.
static void engine_start(Engine *engine, const char *name, RouteChooser *choose_route) {
    engine->name = name;
    engine->choose_route = choose_route;
    engine->startup_seconds = 0;
    engine->backlog.has_wrong_answer = false;
    engine->worker_count = engine->backlog.queue_count = 0;
    pthread_mutex_init(&engine->lock, NULL);
    pthread_cond_init(&engine->changed, NULL);
}

// Returns false if there is no memory for the worker's pieces, which cannot befall the first.
static bool engine_add_worker(Engine *engine, Worker worker) {
    worker.store = engine->worker_count == 0 ? &engine->first_store : malloc(sizeof *worker.store);
    if (worker.store)
        engine->workers[engine->worker_count++] = worker;
    return worker.store != NULL;
}

// Has the system provide the memory that a full batch needs, which it would do page by page at the
// first use. No batch may be running.
static inline void engine_touch_memory(Engine *engine) {
    memset(&engine->first_store, 0, sizeof engine->first_store);
    memset(engine->backlog.terms_left, 0, sizeof engine->backlog.terms_left);
    memset(engine->backlog.worked_on_by, 0, sizeof engine->backlog.worked_on_by);
}

static void engine_stop(Engine *engine) {
    for (; engine->worker_count > 0; engine->worker_count--) {
        if (engine->worker_count > 1)
            free(engine->workers[engine->worker_count - 1].store);
        free(engine->workers[engine->worker_count - 1].entries);
    }
    for (; engine->backlog.queue_count > 0; engine->backlog.queue_count--)
        free(engine->backlog.queues[engine->backlog.queue_count - 1].leftovers);
}

// ---- one worker's turn --------------------------------------------------------------------------

static uint64_t bit_of(const Engine *engine, const Worker *worker) {
    return UINT64_C(1) << (worker - engine->workers);
}

static bool another_can_run(const Engine *engine, const Worker *worker, size_t route_index) {
    for (size_t i = 0; i < engine->worker_count; i++)
        if (&engine->workers[i] != worker && engine->present >> i & 1 &&
            !engine->workers[i].records[route_index].retired)
            return true;
    return false;
}

// The route of the earliest job that this worker may take, or NO_ROUTE.
static size_t earliest_route(Engine *engine, const Worker *worker) {
    size_t chosen = NO_ROUTE;
    uint32_t earliest = UINT32_MAX;
    for (size_t index = 0; index < engine->backlog.queue_count; index++) {
        Stretch work;
        if (worker->records[index].retired && another_can_run(engine, worker, index))
            continue;
        if (peek_work(&engine->backlog, index, &work) && work.whole.job < earliest) {
            earliest = work.whole.job;
            chosen = index;
        }
    }
    return chosen;
}

// The piece goes back if there is any hope for it. Otherwise its jobs get the error.
static void give_up_piece(Engine *engine, Worker *worker, PieceEnd end) {
    const Piece *piece = &worker->piece;
    const Fault *fault = &piece->fault;
    if (end == PIECE_FAILED && another_can_run(engine, worker, piece->route_index)) {
        note("%s: %s; the other devices take over its %s work", worker->name,
             describe_fault(fault).text, piece->route->name);
        worker->records[piece->route_index].retired = true;
        end = PIECE_RETRY;
    }
    const uint64_t bit = bit_of(engine, worker);
    for (size_t i = piece->count; i-- > 0;) {
        if (end == PIECE_RETRY)
            hand_back(&engine->backlog, piece->route_index, &piece->parts[i], bit);
        else
            fail_job(&engine->backlog, piece->parts[i].job, *fault, bit);
    }
}

// Lets go of the lock while the worker runs.
static void work_on_piece(Engine *engine, Worker *worker, size_t route_index) {
    Backlog *backlog = &engine->backlog;
    const Route *route = backlog->queues[route_index].route;
    const uint64_t bit = bit_of(engine, worker);
    const bool is_shown = engine->shows_blocks && route->room;
    const uint64_t room = is_shown               ? min64(worker->max_room, MAX_SHOWN_ENTRIES)
                          : route->can_skip_room ? INT32_MAX
                                                 : worker->max_room;
    const Allowance allowance = {budget_of(worker, route_index), worker->max_parts, room, is_shown,
                                 worker->wave};
    Piece *piece = start_piece(worker, route, route_index, backlog->jobs);
    take_piece(backlog, piece, allowance, bit);
    if (piece->count == 0)
        return;

    pthread_mutex_unlock(&engine->lock);
    const PieceEnd end = run_piece(worker, is_shown);
    pthread_mutex_lock(&engine->lock);

    if (end != PIECE_DONE) {
        give_up_piece(engine, worker, end);
        return;
    }
    worker->records[route_index].terms_done += (double)commit_piece(backlog, piece, bit);
    worker->records[route_index].kernel = piece->kernel;
    if (is_shown)
        engine->showing |= bit;
    else
        adjust_budget(worker);
}

// Runs one piece, or else waits for something to change.
static void take_turn(Engine *engine, Worker *worker) {
    const bool is_free = !(engine->showing & bit_of(engine, worker));
    const size_t route_index = is_free ? earliest_route(engine, worker) : NO_ROUTE;
    if (route_index == NO_ROUTE) {
        pthread_cond_wait(&engine->changed, &engine->lock);
        return;
    }
    work_on_piece(engine, worker, route_index);
    advance_settled(&engine->backlog);
    pthread_cond_broadcast(&engine->changed);
}

static void *run_helper(void *argument) {
    const Helper *helper = argument;
    Engine *engine = helper->engine;
    pthread_mutex_lock(&engine->lock);
    while (engine->backlog.settled < engine->backlog.end)
        take_turn(engine, &engine->workers[helper - engine->helpers]);
    pthread_mutex_unlock(&engine->lock);
    return NULL;
}

// ---- the caller's side --------------------------------------------------------------------------

// Starts on the jobs of a survey that was made with the engine's RouteChooser.
static void engine_begin_surveyed(Engine *engine, const Job *jobs, Answer *answers,
                                  const Survey *survey) {
    backlog_fill(&engine->backlog, jobs, answers, survey);
    engine->reported = survey->first;
    engine->showing = 0;
    engine->shown = NULL;

    pthread_mutex_lock(&engine->lock);
    engine->present = 1;
    for (size_t i = 1; i < engine->worker_count; i++) {
        Helper *helper = &engine->helpers[i];
        helper->engine = engine;
        if (pthread_create(&helper->thread, NULL, run_helper, helper) == 0)
            engine->present |= UINT64_C(1) << i; // or else it sits this batch out
    }
    pthread_mutex_unlock(&engine->lock);
}

// Starts on those of jobs first..end-1 whose answers are pending.
static void engine_begin(Engine *engine, const Job *jobs, Answer *answers, size_t first,
                         size_t end) {
    survey_jobs(&engine->survey, engine->choose_route, jobs, answers, first, end);
    engine_begin_surveyed(engine, jobs, answers, &engine->survey);
}

// The caller has finished with some blocks. The time that it took counts as the piece's, so that a
// slow look at the entries makes the pieces smaller.
static void release_shown_worker(Engine *engine) {
    engine->shown->seconds += seconds_now() - engine->shown_at;
    adjust_budget(engine->shown);
    engine->showing &= ~bit_of(engine, engine->shown);
    engine->shown = NULL;
    pthread_cond_broadcast(&engine->changed);
}

// The earliest job with a block that the caller has not been given, if that is before `job`.
static size_t earliest_unseen(const Engine *engine, size_t job) {
    for (size_t i = 0; i < engine->worker_count; i++) {
        const Worker *worker = &engine->workers[i];
        if (engine->showing >> i & 1 && worker != engine->shown)
            for (size_t part = 0; part < worker->piece.count; part++)
                job = min64(job, worker->piece.parts[part].job);
    }
    return job;
}

static News gather_news(Engine *engine) {
    News news = {.first = engine->reported,
                 .fraction = backlog_fraction(&engine->backlog),
                 .has_wrong_answer = engine->backlog.has_wrong_answer};
    if (engine->showing) {
        engine->shown = &engine->workers[__builtin_ctzll(engine->showing)];
        engine->shown_at = seconds_now();
        news.piece = &engine->shown->piece;
    }
    news.end = engine->reported =
        max64(news.first, earliest_unseen(engine, engine->backlog.settled));
    return news;
}

// Works for about one piece's time at most. Returns false once every job has been reported.
static bool engine_next(Engine *engine, News *news) {
    pthread_mutex_lock(&engine->lock);
    if (engine->shown)
        release_shown_worker(engine);
    const bool has_more = engine->reported < engine->backlog.end;
    if (has_more && !engine->showing && engine->reported == engine->backlog.settled)
        take_turn(engine, &engine->workers[0]);
    if (has_more)
        *news = gather_news(engine);
    pthread_mutex_unlock(&engine->lock);
    return has_more;
}

// Waits for the other workers' threads, which end when the last job is settled.
static void engine_end(Engine *engine) {
    for (size_t i = 1; i < engine->worker_count; i++)
        if (engine->present >> i & 1)
            pthread_join(engine->helpers[i].thread, NULL);
}

// Runs one part outside any batch, on the first worker. Returns the piece that it became, with its
// blocks, or NULL if that failed.
static const Piece *engine_run_part(Engine *engine, const Job *jobs, const Part *part) {
    const Job *job = &jobs[part->job];
    const Route *route = engine->choose_route(job);
    const size_t index = find_queue(&engine->backlog, route, job->kind);
    Worker *worker = &engine->workers[0];
    Piece *piece = start_piece(worker, route, index, jobs);
    piece->parts[piece->count++] = *part;
    piece->cost = route->cost(part);
    if (run_piece(worker, true) != PIECE_DONE)
        return NULL;
    engine->backlog.queues[index].job_count += part->row == 0 && part->col == 0;
    worker->records[index].terms_done += (double)part_terms(part);
    return piece;
}

#endif
