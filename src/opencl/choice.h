// Which kernel runs a piece. The plan names the one that is fastest once it is built. But a build
// can take a thousand times as long as the work, so a route may have *substitutes*, which are
// slower and build sooner.
//
// The choice is the kernel that would have finished soonest, its build included, had it been given
// all the work that has been planned for the route so far. So a short input gets a substitute, a
// large job gets the planned kernel at once, and a stream changes over when the time that it has
// lost has paid for the build. Work in earlier runs counts too, if the driver's cache has lasted.
//
// Only NVIDIA's builds have been timed, so any other driver gets the planned kernel.
#ifndef OPENCL_CHOICE_H
#define OPENCL_CHOICE_H

#include "route.h"

// How much of a gemm's cost one of NVIDIA's compute units gets through in a cycle.
#define COST_A_CYCLE 92.0

// Loading a cached kernel takes about 10 ms. It is priced lower, since the work that has been seen
// is often only the start of the input.
#define LOADING_SECONDS 2e-3

// The first of the route and its fallbacks that the device has a shape left for, or NULL.
static const KernelRoute *route_on(Device *device, const KernelRoute *route) {
    Shape shape;
    while (route && !route->recipe.find_shape(device->info,
                                              program_for(device, &route->recipe)->rung, &shape))
        route = route->fallback;
    return route;
}

// The piece's cost on another route than its own.
static double cost_on(const Route *route, const Piece *piece) {
    if (route == piece->route)
        return piece->cost;
    double sum = 0, each = 0;
    for (size_t i = 0; i < piece->count; i++) {
        const Part *part = &piece->parts[i];
        each = i > 0 && same_box(part - 1, part) ? each : route->cost(part);
        sum += each;
    }
    return sum;
}

// Whether the device can run the route's own kernel, as far as this run and earlier ones know.
static bool is_available(Device *device, const KernelRoute *route) {
    Program *program = program_for(device, &route->recipe);
    recall_program(device, program, &route->recipe);
    return program->history.build != BUILD_REFUSED && route_on(device, route) == route;
}

// `demand` is in the unit of the piece's own route.
static double seconds_with(Device *device, const KernelRoute *route, const Piece *piece,
                           double demand) {
    const Program *program = program_for(device, &route->recipe);
    const double getting_ready = program->handle                          ? 0
                                 : program->history.build == BUILD_CACHED ? LOADING_SECONDS
                                                                          : route->build_seconds;
    const double speed =
        COST_A_CYCLE * 1e6 * max32(device->info->megahertz, 1) * device->info->compute_units;
    return getting_ready + demand * cost_on(&route->route, piece) / piece->cost / speed;
}

static const KernelRoute *choose_kernel(Device *device, const Piece *piece) {
    const KernelRoute *const planned = (const KernelRoute *)piece->route, *best = planned;
    while (best && !is_available(device, best))
        best = best->fallback;
    if (!best)
        return planned;
    const KernelRoute *const wanted = best;
    Program *program = program_for(device, &wanted->recipe);
    if (program->handle || !wanted->substitutes[0] || !device->info->is_nvidia ||
        !device->settings.weighs_builds)
        return wanted;

    const double demand = program->history.demand + piece->demand;
    double least = seconds_with(device, wanted, piece, demand);
    for (size_t i = 0; i < MAX_SUBSTITUTES && wanted->substitutes[i]; i++) {
        const KernelRoute *substitute = wanted->substitutes[i];
        const double seconds = is_available(device, substitute)
                                   ? seconds_with(device, substitute, piece, demand)
                                   : least;
        best = seconds < least ? substitute : best;
        least = seconds < least ? seconds : least;
    }
    program->unmet_demand = best != wanted ? piece->demand : 0;
    return best;
}

// Adds this run's work to the history of each kernel that was wanted and not built.
static void remember_unmet_demand(const Device *device) {
    for (const Program *program = device->programs; program < device->programs + MAX_ROUTES;
         program++)
        if (program->unmet_demand > 0 && program->history.build == BUILD_NOT_YET)
            store_history(device, program->history_key,
                          (History){.demand = program->history.demand + program->unmet_demand});
}

#endif
