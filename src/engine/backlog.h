// The work of a batch that is not done yet: pieces are taken from it, and then committed, handed
// back or failed. It knows nothing of threads; engine.h holds a lock around every call.
#ifndef BACKLOG_H
#define BACKLOG_H

#include "survey.h"
#include "worker.h"

enum { NO_ROUTE = MAX_ROUTES };

// The work on one route that nobody has taken: leftover parts first, then its stretches in order.
typedef struct {
    const Route *route;
    const Kind *kind;
    uint64_t job_count; // in all batches so far
    double cost;        // of those jobs

    Part *leftovers; // a stack, with the earliest on top
    size_t count, capacity;
    size_t next;    // no stretch before this one has any of its jobs left
    uint32_t taken; // of the jobs of that stretch
} Queue;

typedef struct {
    size_t queue_count; // a route gets a queue when it is first met, and keeps it
    Queue queues[MAX_ROUTES];

    const Job *jobs;
    Answer *answers;
    const Survey *survey;
    size_t settled, end;                   // the jobs before `settled` have their final answers
    uint8_t route_indices[MAX_BATCH_JOBS]; // for each stretch
    uint64_t terms_left[MAX_BATCH_JOBS];

    bool has_wrong_answer; // a job has failed for that reason

    // For messages about a settled job.
    uint64_t worked_on_by[MAX_BATCH_JOBS]; // a set of workers
    Fault faults[MAX_BATCH_JOBS];
} Backlog;

static void advance_settled(Backlog *backlog) {
    size_t job = backlog->settled;
    while (job < backlog->end && backlog->terms_left[job] == 0)
        job++;
    backlog->settled = job;
}

// ---- filling ------------------------------------------------------------------------------------

static inline size_t find_queue(Backlog *backlog, const Route *route, const Kind *kind) {
    size_t index = 0;
    while (index < backlog->queue_count && backlog->queues[index].route != route)
        index++;
    if (index == backlog->queue_count)
        backlog->queues[backlog->queue_count++] = (Queue){.route = route, .kind = kind};
    return index;
}

// Returns the index of its route, or NO_ROUTE if it needs no work.
static size_t enrol_stretch(Backlog *backlog, const Stretch *stretch) {
    const size_t first = stretch->whole.job, end = first + stretch->count;
    const size_t index = find_queue(backlog, stretch->route, backlog->jobs[first].kind);
    const uint64_t terms = part_terms(&stretch->whole);
    backlog->queues[index].job_count += stretch->count;
    backlog->queues[index].cost += stretch->count * stretch->cost;
    for (size_t job = first; job < end; job++)
        backlog->terms_left[job] = terms;
    for (size_t job = first; terms == 0 && job < end; job++)
        backlog->answers[job] = number_answer(0); // a sum of no terms
    return terms > 0 ? index : NO_ROUTE;
}

// Takes on the jobs of the survey, which must last until they are settled.
static void backlog_fill(Backlog *backlog, const Job *jobs, Answer *answers, const Survey *survey) {
    backlog->jobs = jobs;
    backlog->answers = answers;
    backlog->survey = survey;
    backlog->settled = survey->first;
    backlog->end = survey->end;
    for (size_t i = 0; i < backlog->queue_count; i++)
        backlog->queues[i].count = backlog->queues[i].next = backlog->queues[i].taken = 0;
    const size_t bytes = (survey->end - survey->first) * sizeof(uint64_t);
    memset(backlog->terms_left + survey->first, 0, bytes);
    memset(backlog->worked_on_by + survey->first, 0, bytes);
    for (size_t i = 0; i < survey->count; i++)
        backlog->route_indices[i] = (uint8_t)enrol_stretch(backlog, &survey->stretches[i]);
    advance_settled(backlog);
}

// How much of the earliest unsettled job is done, from 0 to 1.
static double backlog_fraction(const Backlog *backlog) {
    const size_t job = backlog->settled;
    if (job == backlog->end)
        return 0;
    const Route *route = backlog->survey->choose_route(&backlog->jobs[job]);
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
    backlog->has_wrong_answer |= fault.outcome == OUTCOME_WRONG;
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

// Shows the route's next work without taking it: a leftover part, or what remains of a stretch.
// Returns false if there is none.
static inline bool peek_work(Backlog *backlog, size_t route_index, Stretch *work) {
    Queue *queue = &backlog->queues[route_index];
    for (; queue->count > 0; queue->count--) {
        const Route *route = queue->route;
        const Part *part = &queue->leftovers[queue->count - 1];
        if (backlog->terms_left[part->job] > 0) { // or else the job has failed
            *work = (Stretch){route, *part, 1, route->cost(part), part_room(route, part)};
            return true;
        }
    }
    const uint8_t *indices = backlog->route_indices;
    const size_t end = backlog->survey->count;
    if (queue->next < end && indices[queue->next] != route_index) {
        const uint8_t *found = memchr(indices + queue->next, (int)route_index, end - queue->next);
        queue->next = found ? (size_t)(found - indices) : end;
    }
    if (queue->next == end)
        return false;
    *work = backlog->survey->stretches[queue->next];
    work->whole.job += queue->taken;
    work->count -= queue->taken;
    return true;
}

// Takes the first `count` jobs of the work that peek_work has shown.
static inline void drop_work(Queue *queue, const Stretch *work, uint32_t count) {
    if (queue->count > 0) {
        queue->count--;
    } else if (count < work->count) {
        queue->taken += count;
    } else {
        queue->next++;
        queue->taken = 0;
    }
}

// What a piece may hold.
typedef struct {
    double cost;
    size_t parts;
    uint64_t room;
    bool keeps_blocks; // all its blocks are kept, so none can reuse another's room
    uint32_t wave;
} Allowance;

// How many of the work's jobs fit in what is left of an allowance.
static inline uint32_t count_fitting(const Stretch *work, const Allowance *left) {
    if (work->cost > left->cost || work->room > left->room)
        return 0;
    uint64_t count = min64(work->count, left->parts);
    if ((double)count * work->cost > left->cost)
        count = (uint64_t)(left->cost / work->cost);
    if (left->keeps_blocks && work->room > 0)
        count = min64(count, left->room / work->room);
    return (uint32_t)count;
}

// Fills an empty piece: the first part is halved until it fits, and others follow while they do.
static void take_piece(Backlog *backlog, Piece *piece, Allowance left, uint64_t worker_bit) {
    const Route *route = piece->route;
    const size_t index = piece->route_index;
    piece->demand = backlog->queues[index].cost;
    for (Stretch work; left.parts > 0 && peek_work(backlog, index, &work);) {
        const uint32_t fitting = count_fitting(&work, &left), count = max32(fitting, 1);
        if (fitting == 0 && piece->count > 0)
            break;
        drop_work(&backlog->queues[index], &work, count);
        Part *parts = piece->parts + piece->count, rest;
        for (uint32_t i = 0; i < count; i++) {
            parts[i] = work.whole;
            parts[i].job = work.whole.job + i;
        }
        if (fitting == 0 && route->split && route->split(parts, &rest, left.wave)) {
            hand_back(backlog, index, &rest, worker_bit);
            hand_back(backlog, index, parts, worker_bit);
            continue;
        }
        piece->count += count;
        piece->cost += count * work.cost;
        left.parts = fitting > 0 ? left.parts - count : 0;
        left.cost -= count * work.cost;
        left.room -= left.keeps_blocks ? count * work.room : 0;
    }
}

#endif
