// An engine: workers that fill in the answers of a batch between them.
//
// Each worker runs one loop: take a piece, run it, then commit it or hand it back. A piece is cut
// to last about `piece_seconds` on the worker that takes it, and starts with the earliest
// unfinished job. So answers come out in order while the batch runs, and a slow worker holds nobody
// up for long. The calling thread drives the first worker; a lone worker needs no other thread.
#ifndef ENGINE_H
#define ENGINE_H

#include "piece.h"

#include <pthread.h>

#define PIECE_SECONDS 0.1
#define FIRST_HOST_BUDGET 1e8

enum { MAX_WATCHED_ENTRIES = 1 << 22 };

// What an engine tells its caller while it runs.
typedef struct {
    void *context;
    // Jobs first..end-1 have their final answers. In order, on the calling thread.
    void (*settled)(void *context, size_t first, size_t end);
    // The earliest unfinished job has come this far. On the calling thread.
    void (*progress)(void *context, size_t job, double fraction);
    // Optional: a finished block of P, row by row. On any thread, but one call at a time.
    void (*block)(void *context, const Part *part, const uint32_t *entries);
} Listener;

// The work of one route that nobody has taken: leftover parts first, then the jobs from `next` on.
typedef struct {
    Part *leftovers; // a stack, with the earliest on top
    size_t count, capacity;
    size_t next;
} Queue;

typedef struct {
    const char *name;
    bool by_algebra;
    size_t worker_count;
    Worker workers[MAX_WORKERS];
    double startup_seconds;
    uint64_t lines[KIND_COUNT];

    // The run in progress, guarded by `lock`.
    pthread_mutex_t lock;
    pthread_cond_t changed;
    const Job *jobs;
    Answer *answers;
    size_t settled, end;
    Listener listener;
    uint64_t present; // the workers that have a thread
    Queue queues[ROUTE_COUNT];
    uint8_t routes[MAX_BATCH_JOBS]; // ROUTE_COUNT where there is nothing to do
    uint64_t terms_left[MAX_BATCH_JOBS];

    // For messages about a settled job.
    uint64_t worked_on_by[MAX_BATCH_JOBS];
    Fault faults[MAX_BATCH_JOBS];
} Engine;

static const Fault host_out_of_memory = {OUTCOME_OUT_OF_MEMORY, "the host is out of memory", NULL};

static void engine_start(Engine *engine, const char *name) {
    engine->name = name;
    pthread_mutex_init(&engine->lock, NULL);
    pthread_cond_init(&engine->changed, NULL);
}

// A host engine has one worker, which uses all cores by itself.
static void engine_start_on_host(Engine *engine, const char *name,
                                 PieceEnd (*run)(Worker *, Piece *)) {
    engine_start(engine, name);
    Worker *worker = &engine->workers[engine->worker_count++];
    *worker = (Worker){.run = run,
                       .piece_seconds = PIECE_SECONDS,
                       .max_parts = MAX_PIECE_PARTS,
                       .max_entries = UINT64_MAX};
    snprintf(worker->name, sizeof worker->name, "the %s engine", name);
    for (size_t route = 0; route < ROUTE_COUNT; route++)
        worker->budget[route] = FIRST_HOST_BUDGET;
}

static uint64_t worker_bit(const Engine *engine, const Worker *worker) {
    return UINT64_C(1) << (worker - engine->workers);
}

static void fail_job(Engine *engine, const Worker *worker, uint32_t job, Fault fault) {
    if (engine->terms_left[job] == 0)
        return;
    engine->terms_left[job] = 0;
    engine->answers[job] = (Answer){0, fault.outcome};
    engine->worked_on_by[job] = worker_bit(engine, worker);
    engine->faults[job] = fault;
}

// ---- taking -------------------------------------------------------------------------------------

static void hand_back(Engine *engine, const Worker *worker, Route route, const Part *part) {
    Queue *queue = &engine->queues[route];
    if (queue->count == queue->capacity) {
        const size_t capacity = 2 * queue->capacity + 64;
        Part *grown = realloc(queue->leftovers, capacity * sizeof *grown);
        if (!grown) {
            fail_job(engine, worker, part->job, host_out_of_memory);
            return;
        }
        queue->leftovers = grown;
        queue->capacity = capacity;
    }
    queue->leftovers[queue->count++] = *part;
}

// Shows the route's next part without taking it. Returns false if there is none.
static inline bool peek_part(Engine *engine, Route route, Part *part) {
    Queue *queue = &engine->queues[route];
    for (; queue->count > 0; queue->count--) {
        *part = queue->leftovers[queue->count - 1];
        if (engine->terms_left[part->job] > 0) // or else the job has failed
            return true;
    }
    if (queue->next < engine->end && engine->routes[queue->next] != route) {
        const uint8_t *found =
            memchr(engine->routes + queue->next, (int)route, engine->end - queue->next);
        queue->next = found ? (size_t)(found - engine->routes) : engine->end;
    }
    if (queue->next == engine->end)
        return false;
    *part = whole_job(&engine->jobs[queue->next], (uint32_t)queue->next);
    return true;
}

static inline void drop_peeked_part(Queue *queue) {
    if (queue->count > 0)
        queue->count--;
    else
        queue->next++;
}

static bool another_can_run(const Engine *engine, const Worker *worker, Route route) {
    for (size_t i = 0; i < engine->worker_count; i++)
        if (&engine->workers[i] != worker && engine->present >> i & 1 &&
            !engine->workers[i].retired[route])
            return true;
    return false;
}

// The route of the earliest job that this worker may take, or ROUTE_COUNT.
static Route choose_route(Engine *engine, const Worker *worker) {
    Route chosen = ROUTE_COUNT;
    uint32_t earliest = UINT32_MAX;
    for (Route route = 0; route < ROUTE_COUNT; route++) {
        Part part;
        if (worker->retired[route] && another_can_run(engine, worker, route))
            continue;
        if (peek_part(engine, route, &part) && part.job < earliest) {
            earliest = part.job;
            chosen = route;
        }
    }
    return chosen;
}

static bool is_watched(const Engine *engine, Route route) {
    return engine->listener.block && route_kinds[route] == KIND_GEMM;
}

// Fills the piece: the first part is halved until it fits, and others follow while they do.
// Returns its cost.
static double take_piece(Engine *engine, const Worker *worker, Route route, Piece *piece) {
    const bool watched = is_watched(engine, route);
    const uint64_t room = min64(worker->max_entries, watched ? MAX_WATCHED_ENTRIES : UINT64_MAX);
    // Tiled blocks take turns in one buffer. Direct and watched ones lie side by side.
    const bool side_by_side = watched || route == ROUTE_DIRECT_GEMM;
    uint64_t entries = 0;
    double cost = 0;

    piece->route = route;
    piece->jobs = engine->jobs;
    piece->count = 0;
    for (Part *part = piece->parts, rest;
         piece->count < worker->max_parts && peek_part(engine, route, part);) {
        const double more = part_cost(route, part, engine->by_algebra);
        const bool fits =
            cost + more <= worker->budget[route] && entries + part_entries(route, part) <= room;
        if (!fits && piece->count > 0)
            break;
        drop_peeked_part(&engine->queues[route]);
        if (!fits && halve_part(route, part, &rest, engine->by_algebra, worker->wave)) {
            hand_back(engine, worker, route, &rest);
            hand_back(engine, worker, route, part);
            continue;
        }
        cost += more;
        entries += side_by_side ? part_entries(route, part) : 0;
        piece->count++;
        part++;
    }
    return cost;
}

// ---- committing ---------------------------------------------------------------------------------

static void commit_piece(Engine *engine, Worker *worker, const Piece *piece) {
    const uint32_t *entries = piece->entries;
    uint64_t terms = 0;
    for (size_t i = 0; i < piece->count; i++) {
        const Part *part = &piece->parts[i];
        if (engine->terms_left[part->job] > 0) {
            Answer *answer = &engine->answers[part->job];
            if (answer->outcome == OUTCOME_PENDING)
                *answer = piece->answers[i];
            else
                answer->magnitude = (uint32_t)(answer->magnitude + piece->answers[i].magnitude);
            if (entries)
                engine->listener.block(engine->listener.context, part, entries);
            engine->terms_left[part->job] -= part_terms(part);
            engine->worked_on_by[part->job] |= worker_bit(engine, worker);
            terms += part_terms(part);
        }
        if (entries)
            entries += (size_t)part->rows * part->cols;
    }
    worker->terms_done[route_kinds[piece->route]] += (double)terms;
}

// The piece goes back if there is any hope for it. Otherwise its jobs get the error.
static void give_up_piece(Engine *engine, Worker *worker, const Piece *piece, PieceEnd end) {
    const Fault *fault = &piece->fault;
    if (end == PIECE_FAILED && another_can_run(engine, worker, piece->route)) {
        note("%s: %s%s%s; the other devices take over its %s work", worker->name, fault->what,
             fault->code ? " failed with " : "", fault->code ? fault->code : "",
             kind_names[route_kinds[piece->route]]);
        worker->retired[piece->route] = true;
        end = PIECE_RETRY;
    }
    for (size_t i = piece->count; i-- > 0;) {
        if (end == PIECE_RETRY)
            hand_back(engine, worker, piece->route, &piece->parts[i]);
        else
            fail_job(engine, worker, piece->parts[i].job, *fault);
    }
}

// A short piece is mostly latency, so it can show that the budget is too low, but not too high.
static void adjust_budget(Worker *worker, Route route, double cost, double seconds) {
    const double measured = cost * worker->piece_seconds / (seconds + 1e-6);
    if (seconds > worker->piece_seconds / 2 || measured > worker->budget[route])
        worker->budget[route] = measured;
}

// ---- the loop -----------------------------------------------------------------------------------

// Called with the lock held, which it lets go while the worker runs.
static void work_on_piece(Engine *engine, Worker *worker, Route route, Piece *piece) {
    const double cost = take_piece(engine, worker, route, piece);
    if (piece->count == 0)
        return;
    const bool watched = is_watched(engine, route);
    pthread_mutex_unlock(&engine->lock);

    const double started = seconds_now(), startup_before = worker->startup_seconds;
    size_t entries = 0;
    for (size_t i = 0; watched && i < piece->count; i++)
        entries += (size_t)piece->parts[i].rows * piece->parts[i].cols;
    piece->entries = entries ? malloc(entries * sizeof *piece->entries) : NULL;
    piece->fault = host_out_of_memory;
    const PieceEnd end = watched && !piece->entries ? PIECE_FAILED : worker->run(worker, piece);
    const double startup = worker->startup_seconds - startup_before;
    worker->busy_seconds[route_kinds[route]] += seconds_now() - started - startup;

    pthread_mutex_lock(&engine->lock);
    if (end == PIECE_DONE)
        commit_piece(engine, worker, piece);
    else
        give_up_piece(engine, worker, piece, end);
    // Some drivers finish compiling at the first launch, so a piece with a build tells nothing.
    if (end == PIECE_DONE && startup <= 0)
        adjust_budget(worker, route, cost, seconds_now() - started);
    free(piece->entries);
}

static void advance_settled(Engine *engine) {
    while (engine->settled < engine->end && engine->terms_left[engine->settled] == 0)
        engine->settled++;
}

// Tells the listener what has happened since job `*reported`. Lets go of the lock meanwhile.
static void report(Engine *engine, size_t *reported) {
    const size_t settled = engine->settled;
    double fraction = 0;
    if (settled < engine->end) {
        const Part whole = whole_job(&engine->jobs[settled], 0);
        fraction = 1 - (double)engine->terms_left[settled] / (double)part_terms(&whole);
    }
    pthread_mutex_unlock(&engine->lock);
    if (settled > *reported)
        engine->listener.settled(engine->listener.context, *reported, settled);
    else
        engine->listener.progress(engine->listener.context, settled, fraction);
    *reported = settled;
    pthread_mutex_lock(&engine->lock);
}

// Runs a worker until the batch is settled. `reported` is NULL but on the calling thread.
static void drive(Engine *engine, Worker *worker, size_t *reported) {
    Piece piece;
    while (reported ? *reported < engine->end : engine->settled < engine->end) {
        if (!reported || *reported == engine->settled) {
            const Route route = choose_route(engine, worker);
            if (route == ROUTE_COUNT) {
                pthread_cond_wait(&engine->changed, &engine->lock);
            } else {
                work_on_piece(engine, worker, route, &piece);
                advance_settled(engine);
                pthread_cond_broadcast(&engine->changed);
            }
        }
        if (reported)
            report(engine, reported);
    }
}

typedef struct {
    Engine *engine;
    Worker *worker;
    pthread_t thread;
} Helper;

static void *run_helper(void *argument) {
    const Helper *helper = argument;
    pthread_mutex_lock(&helper->engine->lock);
    drive(helper->engine, helper->worker, NULL);
    pthread_mutex_unlock(&helper->engine->lock);
    return NULL;
}

static void enrol_job(Engine *engine, size_t index) {
    engine->routes[index] = ROUTE_COUNT;
    engine->terms_left[index] = engine->worked_on_by[index] = 0;
    if (engine->answers[index].outcome != OUTCOME_PENDING)
        return;
    const Job *job = &engine->jobs[index];
    const Part whole = whole_job(job, 0);
    engine->lines[job->kind]++;
    engine->terms_left[index] = part_terms(&whole);
    if (engine->terms_left[index] == 0)
        engine->answers[index] = number_answer(0); // a sum of no terms
    else
        engine->routes[index] = (uint8_t)route_of(job);
}

// Answers those of jobs first..end-1 whose answers are pending.
static void engine_run(Engine *engine, const Job *jobs, Answer *answers, size_t first, size_t end,
                       Listener listener) {
    pthread_mutex_lock(&engine->lock);
    engine->jobs = jobs;
    engine->answers = answers;
    engine->settled = first;
    engine->end = end;
    engine->listener = listener;
    for (size_t route = 0; route < ROUTE_COUNT; route++)
        engine->queues[route] = (Queue){.next = first};
    for (size_t i = first; i < end; i++)
        enrol_job(engine, i);
    advance_settled(engine);

    // A worker whose thread cannot start sits this batch out.
    Helper helpers[MAX_WORKERS];
    const size_t workers = engine->worker_count;
    engine->present = 1;
    for (size_t i = 1; i < workers; i++) {
        helpers[i] = (Helper){.engine = engine, .worker = &engine->workers[i]};
        if (pthread_create(&helpers[i].thread, NULL, run_helper, &helpers[i]) == 0)
            engine->present |= UINT64_C(1) << i;
    }
    drive(engine, &engine->workers[0], &first);
    pthread_mutex_unlock(&engine->lock);

    for (size_t i = 1; i < workers; i++)
        if (engine->present >> i & 1)
            pthread_join(helpers[i].thread, NULL);
    for (size_t route = 0; route < ROUTE_COUNT; route++)
        free(engine->queues[route].leftovers);
}

#endif
