// The worker of the openmp and formula engines. A kind answers one part with plain sequential code,
// and OpenMP deals out the parts of a piece to the host's cores.
//
// There is one parallel loop a piece, and no barrier inside it. OpenMP's threads spin while they
// wait, so with frequent barriers two programs on the same cores would slow each other a
// hundredfold.
#ifndef HOST_H
#define HOST_H

#include "engine.h"

#include <omp.h>

#define HOST_PIECE_SECONDS 0.25
#define FIRST_HOST_BUDGET 5e8

// One part of a job, for one thread.
typedef struct {
    const Job *job;
    const Part *part;
    uint32_t *block; // or NULL: where the part's entries go
} Task;

typedef struct {
    Route route; // first, so that a piece's route leads back to this struct
    Answer (*answer)(const Task *task);
} HostRoute;

static PieceEnd run_on_host(Worker *worker, Piece *piece) {
    const HostRoute *route = (const HostRoute *)piece->route;
    // Tiny parts are dealt out many at a time.
#pragma omp parallel for schedule(dynamic, piece->count / (8 * worker->min_parts) +                \
                                               1) if (piece->cost >= LEAST_SHARED_COST)
    for (size_t i = 0; i < piece->count; i++) {
        const Part *part = &piece->parts[i];
        const Task task = {&piece->jobs[part->job], part, piece->blocks ? piece->blocks[i] : NULL};
        piece->answers[i] = route->answer(&task);
    }
    return PIECE_DONE;
}

// `choose_route` must give HostRoutes. Returns false if there is no memory.
static bool start_host_engine(Engine *engine, const char *name, RouteChooser *choose_route) {
    const size_t threads = (size_t)omp_get_max_threads();
    Worker worker = {.run = run_on_host,
                     .piece_seconds = HOST_PIECE_SECONDS,
                     .first_budget = FIRST_HOST_BUDGET,
                     .min_parts = threads > 1 ? 4 * threads : 1,
                     .max_parts = MAX_PIECE_PARTS,
                     .max_room = UINT64_MAX};
    snprintf(worker.name, sizeof worker.name, "the %s engine", name);
    engine_start(engine, name, choose_route);
    return engine_add_worker(engine, worker);
}

#endif
