// A survey of a batch: the route, the size and the cost of each job. It needs no engine, so it can
// be made on the thread that parsed the jobs.
#ifndef SURVEY_H
#define SURVEY_H

#include "piece.h"

typedef const Route *RouteChooser(const Job *job);

// Neighbouring jobs of one route and one size. The scheduler deals with them all at once.
typedef struct {
    const Route *route;
    Part whole; // of the first
    uint32_t count;
    double cost; // of each, like its room
    uint64_t room;
} Stretch;

typedef struct {
    RouteChooser *choose_route;
    size_t first, end; // the jobs that it covers
    size_t count;
    Stretch stretches[MAX_BATCH_JOBS];

    // Of the stretches that cost anything.
    const Route *routes[MAX_ROUTES];
    size_t route_count;
    double highest_cost;
} Survey;

// Returns `route_count` if it is not there. The loop has no early end, which would be mispredicted.
static inline size_t place_of_route(const Survey *survey, const Route *route) {
    size_t place = survey->route_count;
    for (size_t i = 0; i < survey->route_count; i++)
        place = survey->routes[i] == route ? i : place;
    return place;
}

static inline void price_stretch(Survey *survey, Stretch *stretch) {
    stretch->cost = stretch->route->cost(&stretch->whole);
    stretch->room = part_room(stretch->route, &stretch->whole);
    if (stretch->cost > survey->highest_cost)
        survey->highest_cost = stretch->cost;
    if (place_of_route(survey, stretch->route) == survey->route_count)
        survey->routes[survey->route_count++] = stretch->route;
}

// The stretches hold those of jobs first..end-1 whose answers are pending.
static void survey_jobs(Survey *survey, RouteChooser *choose_route, const Job *jobs,
                        const Answer *answers, size_t first, size_t end) {
    size_t count = 0;
    Stretch *last = NULL;
    survey->route_count = 0;
    survey->highest_cost = 0;
    for (size_t job = first; job < end; job++) {
        if (answers[job].outcome != OUTCOME_PENDING) {
            last = NULL;
            continue;
        }
        const Route *route = choose_route(&jobs[job]);
        Part whole;
        take_whole(route, &jobs[job], &whole);
        if (last && last->route == route && (!route->whole || same_box(&last->whole, &whole))) {
            last->count++;
            continue;
        }
        whole.job = (uint32_t)job;
        last = &survey->stretches[count++];
        *last = (Stretch){route, whole, 1, 0, 0};
        if (part_terms(&whole) > 0)
            price_stretch(survey, last);
    }
    survey->choose_route = choose_route;
    survey->first = first;
    survey->end = end;
    survey->count = count;
}

#endif
