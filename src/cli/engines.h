// Starting and stopping the engines that the options ask for.
#ifndef ENGINES_H
#define ENGINES_H

#include "run.h"

static bool start_engine(Run *run, Engine *engine, EngineId id) {
    if (id == ENGINE_OPENCL)
        return start_opencl_engine(engine, &run->fleet, kernel_route);
    return start_host_engine(engine, engine_names[id],
                             id == ENGINE_OPENMP ? reference_route : formula_route);
}

// Returns false after saying that there is no memory for them.
static bool start_pair(Run *run, EngineId first, EngineId second) {
    run->verifies = second != ENGINE_NONE;
    if (!start_engine(run, &run->engine, first) ||
        (run->verifies && !start_engine(run, &run->verifier, second))) {
        note("%s", host_out_of_memory.what);
        return false;
    }
    run->compares_entries = first == ENGINE_OPENCL && second == ENGINE_OPENMP;
    run->engine.shows_blocks = run->compares_entries || run->options.given[OPTION_DUMP];
    run->intake.capacity = run->engine.shows_blocks ? MAX_INSPECTED_JOBS : MAX_BATCH_JOBS;
    // Judges count threads, and a GPU's driver has nearly used up their allowance.
    run->intake.may_start_thread = first != ENGINE_OPENCL || !is_lone_gpu(&run->fleet);
    // The host forms each block again before the next is taken, so it sets the pace.
    for (size_t i = 0; run->compares_entries && i < run->engine.worker_count; i++)
        run->engine.workers[i].first_budget = FIRST_HOST_BUDGET;
    return true;
}

// Returns false after saying why not.
static bool start_without_device(Run *run) {
    const Options *options = &run->options;
    if (options->given[OPTION_DEVICE]) {
        note("--device %s: no such OpenCL device; see --list-devices",
             options->values[OPTION_DEVICE]);
        return false;
    }
    if (options->given[OPTION_ENGINE]) {
        note("--engine opencl: no OpenCL device found; " INSTALL_HINT);
        return false;
    }
    // An engine that checked itself could never disagree.
    const bool swap = options->verifier == ENGINE_OPENMP;
    note("no OpenCL device found, so the openmp engine answers%s; " INSTALL_HINT,
         swap ? ", and is compared with formula" : "");
    return start_pair(run, ENGINE_OPENMP, swap ? ENGINE_FORMULA : options->verifier);
}

// Returns false after saying why not.
static bool start_engines(Run *run) {
    const Options *options = &run->options;
    Fleet *fleet = &run->fleet;
    if (options->engine != ENGINE_OPENCL)
        return start_pair(run, options->engine, options->verifier);

    const double started = seconds_now();
    fleet->max_memory = options->max_memory;
    fleet->cache.folder = options->values[OPTION_KERNEL_CACHE];
    find_devices(&fleet->list, options->devices);
    fleet_use(fleet, choose_devices(&fleet->list, options->devices));
    if (!fleet->in_use)
        return start_without_device(run);
    const bool has_started = start_pair(run, ENGINE_OPENCL, options->verifier);
    run->engine.startup_seconds = seconds_now() - started;
    return has_started;
}

static void stop_engines(Run *run) {
    fleet_close(&run->fleet);
    engine_stop(&run->engine);
    engine_stop(&run->verifier);
}

#endif
