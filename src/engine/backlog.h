// The work of a batch that is not done yet: pieces are taken from it, and then committed, handed
// back or failed. It knows nothing of threads; engine.h holds a lock around every call.
#ifndef BACKLOG_H
#define BACKLOG_H

#include "worker.h"

enum { NO_ROUTE = MAX_ROUTES };

// The work on one route that nobody has taken: leftover parts first, then the jobs from `next` on.
typedef struct {
    const Route *route;
    const Kind *kind;
    uint64_t job_count; // in all batches so far

    Part *leftovers; // a stack, with the earliest on top
    size_t count, capacity;
    size_t next;
} Queue;

typedef struct {
    size_t queue_count; // a route gets a queue when it is first met, and keeps it
    Queue queues[MAX_ROUTES];

    const Job *jobs;
    Answer *answers;
    size_t settled, end; // the jobs before `settled` have their final answers
    uint8_t route_indices[MAX_BATCH_JOBS];
    uint64_t terms_left[MAX_BATCH_JOBS];

    // For messages about a settled job.
    uint64_t worked_on_by[MAX_BATCH_JOBS]; // a set of workers
    Fault faults[MAX_BATCH_JOBS];
} Backlog;

typedef const Route *RouteChooser(const Job *job);

static void advance_settled(Backlog *backlog) {
    while (backlog->settled < backlog->end && backlog->terms_left[backlog->settled] == 0)
        backlog->settled++;
}

// ---- filling ------------------------------------------------------------------------------------

static inline size_t find_queue(Backlog *backlog, const Route *route, const Kind *kind) {
    size_t index = 0;
    while (index < backlog->queue_count && backlog->queues[index].route != route)
        index++;
    if (index == backlog->queue_count)
        backlog->queues[backlog->queue_count++] =
            (Queue){.route = route, .kind = kind, .next = backlog->settled};
    return index;
}

static void enrol_job(Backlog *backlog, size_t job, const Route *route) {
    const size_t index = find_queue(backlog, route, backlog->jobs[job].kind);
    const Part whole = whole_part(route, &backlog->jobs[job]);
    backlog->queues[index].job_count++;
    backlog->terms_left[job] = part_terms(&whole);
    if (backlog->terms_left[job] > 0)
        backlog->route_indices[job] = (uint8_t)index;
    else
        backlog->answers[job] = number_answer(0); // a sum of no terms
}

// Takes on those of jobs first..end-1 whose answers are pending.
static void backlog_fill(Backlog *backlog, const Job *jobs, Answer *answers, size_t first,
                         size_t end, RouteChooser *choose_route) {
    backlog->jobs = jobs;
    backlog->answers = answers;
    backlog->settled = first;
    backlog->end = end;
    for (size_t i = 0; i < backlog->queue_count; i++) {
        backlog->queues[i].count = 0;
        backlog->queues[i].next = first;
    }
    for (size_t job = first; job < end; job++) {
        backlog->route_indices[job] = NO_ROUTE;
        backlog->terms_left[job] = backlog->worked_on_by[job] = 0;
        if (answers[job].outcome == OUTCOME_PENDING)
            enrol_job(backlog, job, choose_route(&jobs[job]));
    }
    advance_settled(backlog);
}

// How much of the earliest unsettled job is done, from 0 to 1.
static double backlog_fraction(const Backlog *backlog) {
    const size_t job = backlog->settled;
    if (job == backlog->end)
        return 0;
    const Route *route = backlog->queues[backlog->route_indices[job]].route;
    const Part whole = whole_part(route, &backlog->jobs[job]);
    return 1 - (double)backlog->terms_left[job] / (double)part_terms(&whole);
}

// ---- giving work back ---------------------------------------------------------------------------

static void fail_job(Backlog *backlog, uint32_t job, Fault fault, uint64_t worker_bit) {
    if (backlog->terms_left[job] == 0)
        return;
    backlog->terms_left[job] = 0;
    backlog->answers[job] = (Answer){0, fault.outcome};
    backlog->worked_on_by[job] = worker_bit;
    backlog->faults[job] = fault;
}

static void hand_back(Backlog *backlog, size_t route_index, const Part *part, uint64_t worker_bit) {
    Queue *queue = &backlog->queues[route_index];
    if (queue->count == queue->capacity) {
        const size_t capacity = 2 * queue->capacity + 64;
        Part *grown = realloc(queue->leftovers, capacity * sizeof *grown);
        if (!grown) {
            fail_job(backlog, part->job, host_out_of_memory, worker_bit);
            return;
        }
        queue->leftovers = grown;
        queue->capacity = capacity;
    }
    queue->leftovers[queue->count++] = *part;
}

// Adds the piece's answers to those of its jobs. Returns how many terms that finished.
static uint64_t commit_piece(Backlog *backlog, const Piece *piece, uint64_t worker_bit) {
    uint64_t terms = 0;
    for (size_t i = 0; i < piece->count; i++) {
        const Part *part = &piece->parts[i];
        Answer *answer = &backlog->answers[part->job];
        if (piece->answers[i].outcome == OUTCOME_WRONG)
            fail_job(backlog, part->job, piece->fault, worker_bit);
        if (backlog->terms_left[part->job] == 0)
            continue; // some part of the job has failed
        if (answer->outcome == OUTCOME_PENDING)
            *answer = piece->answers[i];
        else
            answer->magnitude = (uint32_t)(answer->magnitude + piece->answers[i].magnitude);
        backlog->terms_left[part->job] -= part_terms(part);
        backlog->worked_on_by[part->job] |= worker_bit;
        terms += part_terms(part);
    }
    return terms;
}

// ---- taking -------------------------------------------------------------------------------------

// Shows the route's next part without taking it. Returns false if there is none.
static inline bool peek_part(Backlog *backlog, size_t route_index, Part *part) {
    Queue *queue = &backlog->queues[route_index];
    for (; queue->count > 0; queue->count--) {
        *part = queue->leftovers[queue->count - 1];
        if (backlog->terms_left[part->job] > 0) // or else the job has failed
            return true;
    }
    const uint8_t *indices = backlog->route_indices;
    if (queue->next < backlog->end && indices[queue->next] != route_index) {
        const uint8_t *found =
            memchr(indices + queue->next, (int)route_index, backlog->end - queue->next);
        queue->next = found ? (size_t)(found - indices) : backlog->end;
    }
    if (queue->next == backlog->end)
        return false;
    take_whole(queue->route, &backlog->jobs[queue->next], part);
    part->job = (uint32_t)queue->next;
    return true;
}

static inline void drop_peeked_part(Queue *queue) {
    if (queue->count > 0)
        queue->count--;
    else
        queue->next++;
}

// What a piece may hold.
typedef struct {
    double cost;
    size_t parts;
    uint64_t room;
    bool keeps_blocks; // all its blocks are kept, so none can reuse another's room
    uint32_t wave;
} Allowance;

// Fills an empty piece: the first part is halved until it fits, and others follow while they do.
static void take_piece(Backlog *backlog, Piece *piece, Allowance allowance, uint64_t worker_bit) {
    const Route *route = piece->route;
    const size_t index = piece->route_index;
    uint64_t room_used = 0;
    while (piece->count < allowance.parts &&
           peek_part(backlog, index, &piece->parts[piece->count])) {
        Part *part = &piece->parts[piece->count], rest;
        const double cost = route->cost(part);
        const uint64_t room = route->room ? route->room(part) : 0;
        const bool fits =
            piece->cost + cost <= allowance.cost && room_used + room <= allowance.room;
        if (!fits && piece->count > 0)
            break;
        drop_peeked_part(&backlog->queues[index]);
        if (!fits && route->split && route->split(part, &rest, allowance.wave)) {
            hand_back(backlog, index, &rest, worker_bit);
            hand_back(backlog, index, part, worker_bit);
            continue;
        }
        piece->cost += cost;
        piece->count++;
        room_used += allowance.keeps_blocks ? room : 0;
    }
}

#endif
