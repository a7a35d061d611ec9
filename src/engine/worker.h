// A worker: something that runs pieces, with what is known of its limits and its speed.
#ifndef ENGINE_WORKER_H
#define ENGINE_WORKER_H

#include "piece.h"

enum { MAX_WORKERS = 64 }; // a set of workers is a uint64_t

#define LEAST_SHARED_COST 1e7 // below this, waking other threads costs more than it saves

// What a worker has shown on one route.
typedef struct {
    double budget; // the cost that a piece may have; 0 until a piece has been timed
    bool retired;  // it failed, and other workers have taken over
    double busy_seconds, terms_done;
    const char *kernel; // or NULL: the one that ran its latest piece
} Record;

// The memory behind a worker's piece.
typedef struct {
    Part parts[MAX_PIECE_PARTS];
    Answer answers[MAX_PIECE_PARTS];
    uint32_t *blocks[MAX_PIECE_PARTS];
} PieceStore;

typedef struct Worker Worker;
struct Worker {
    PieceEnd (*run)(Worker *worker, Piece *piece);
    void *context; // for `run`
    char name[160];
    // Or NULL: whether `run` is to give known answers again, after a piece that ends with this job.
    bool (*needs_retest)(const Job *job);
    bool *is_ready; // or NULL: `run` raises it, atomically, when it has got ready for a piece

    // What one piece may hold.
    double piece_seconds;
    double first_budget; // a guess at the cost that takes so long
    size_t min_parts;    // a piece is cut into about this many, so that threads can share them
    size_t max_parts;
    uint64_t max_room; // in entries; see Route.room
    uint32_t wave;     // how many blocks it forms at once, or 0 if any cut will do

    Record records[MAX_ROUTES];
    double startup_seconds; // `run` adds what it spends on getting ready
    bool is_unfit;          // `run` sets this when it could not get ready for some route

    Piece piece;
    PieceStore *store;
    uint32_t *entries; // what the piece's blocks point into
    double seconds;    // that the piece took
    bool is_timed;     // and whether they show the worker's speed
};

// Empties the worker's piece.
static Piece *start_piece(Worker *worker, const Route *route, size_t route_index, const Job *jobs) {
    worker->piece = (Piece){.route = route,
                            .route_index = route_index,
                            .jobs = jobs,
                            .parts = worker->store->parts,
                            .answers = worker->store->answers};
    return &worker->piece;
}

// Cuts up the parts that cost more than their share, and keeps the order.
static void spread_piece(Piece *piece, size_t shares) {
    const Route *route = piece->route;
    const double share = piece->cost / (double)shares;
    for (size_t i = 0; route->split && i < piece->count && piece->count < MAX_PIECE_PARTS;) {
        Part *part = &piece->parts[i], rest;
        if (route->cost(part) > share && route->split(part, &rest, 0)) {
            memmove(part + 2, part + 1, (piece->count++ - i - 1) * sizeof *part);
            part[1] = rest;
        } else {
            i++;
        }
    }
}

// Gives each part of the worker's piece a block. Returns false if there is no memory for them.
static bool lay_out_blocks(Worker *worker) {
    Piece *piece = &worker->piece;
    size_t entries = 0;
    for (size_t i = 0; i < piece->count; i++)
        entries += part_entries(&piece->parts[i]);
    free(worker->entries);
    worker->entries = malloc(max64(entries, 1) * sizeof *worker->entries);
    if (!worker->entries)
        return false;
    piece->blocks = worker->store->blocks;
    piece->blocks[0] = worker->entries;
    for (size_t i = 1; i < piece->count; i++)
        piece->blocks[i] = piece->blocks[i - 1] + part_entries(&piece->parts[i - 1]);
    return true;
}

// Runs the worker's piece, and keeps its entries if they are wanted. It touches nothing that other
// workers use, so no lock is needed.
static PieceEnd run_piece(Worker *worker, bool wants_blocks) {
    Piece *piece = &worker->piece;
    const double started = seconds_now(), startup_before = worker->startup_seconds;
    if (worker->min_parts > 1 && piece->cost >= LEAST_SHARED_COST)
        spread_piece(piece, worker->min_parts);
    piece->fault = host_out_of_memory;
    const PieceEnd end =
        wants_blocks && !lay_out_blocks(worker) ? PIECE_FAILED : worker->run(worker, piece);

    const double startup = worker->startup_seconds - startup_before;
    const double seconds = seconds_now() - started - startup;
    worker->records[piece->route_index].busy_seconds += seconds;
    // Some drivers finish compiling at the first launch, so a piece with a build tells nothing.
    worker->is_timed = end == PIECE_DONE && startup <= 0;
    worker->seconds = seconds;
    return end;
}

static double budget_of(const Worker *worker, size_t route_index) {
    const double budget = worker->records[route_index].budget;
    return budget > 0 ? budget : worker->first_budget;
}

// Learns from the time that the last piece took. A short piece is mostly latency, so it can show
// that the budget is too low, but not that it is too high.
static void adjust_budget(Worker *worker) {
    const size_t route = worker->piece.route_index;
    const double measured = worker->piece.cost * worker->piece_seconds / (worker->seconds + 1e-6);
    const bool was_long = worker->seconds > worker->piece_seconds / 2;
    if (worker->is_timed && (was_long || measured > budget_of(worker, route)))
        worker->records[route].budget = measured;
}

#endif
