// Starting and stopping the engines that the options ask for.
#ifndef ENGINES_H
#define ENGINES_H

#include "devices.h"

static void stop_engines(Run *run) {
    fleet_close(&run->fleet);
    engine_stop(&run->engine);
    engine_stop(&run->verifier);
}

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
    // The host forms each block again before the next is taken, so it sets the pace.
    for (size_t i = 0; run->compares_entries && i < run->engine.worker_count; i++)
        run->engine.workers[i].first_budget = FIRST_HOST_BUDGET;
    return true;
}

// Some faults of a driver show only on large jobs, so on an untested one every answer is verified.
static bool start_on_devices(Run *run) {
    const bool is_wary = !run->options.given[OPTION_VERIFY] && uses_untested_driver(&run->fleet);
    return start_pair(run, ENGINE_OPENCL, is_wary ? ENGINE_FORMULA : run->options.verifier);
}

// An engine that checked itself could never disagree.
static bool start_without_device(Run *run) {
    const EngineId verifier = run->options.verifier;
    run->may_pass_over = false;
    return start_pair(run, ENGINE_OPENMP, verifier == ENGINE_OPENMP ? ENGINE_FORMULA : verifier);
}

static const char *fallback_words(const Options *options) {
    return options->verifier == ENGINE_OPENMP
               ? "the openmp engine answers, and is compared with formula"
               : "the openmp engine answers";
}

// Returns false after saying why not.
static bool start_engines(Run *run) {
    const Options *options = &run->options;
    if (options->engine != ENGINE_OPENCL)
        return start_pair(run, options->engine, options->verifier);

    const double started = seconds_now();
    run->may_pass_over = !options->given[OPTION_DEVICE];
    if (find_wanted_devices(&run->fleet, options)) {
        const bool has_started = start_on_devices(run);
        run->engine.startup_seconds = seconds_now() - started;
        return has_started;
    }
    if (options->given[OPTION_DEVICE] || options->given[OPTION_ENGINE]) {
        explain_missing_device(&run->fleet.list, options);
        return false;
    }
    note("no %sOpenCL device found, so %s; " INSTALL_HINT, run->fleet.list.count ? "usable " : "",
         fallback_words(options));
    return start_without_device(run);
}

// The default device could not get a kernel ready. Returns whether new engines have taken over, on
// the next device or on the host.
static bool pass_over_device(Run *run) {
    Fleet *fleet = &run->fleet;
    const Worker *worker = &run->engine.workers[0];
    run->passed_over |= fleet->in_use;
    find_devices(&fleet->list, (DeviceRequest){.types = CL_DEVICE_TYPE_ALL});
    const uint64_t next = default_device(&fleet->list, run->passed_over);
    if (!next && run->options.given[OPTION_ENGINE]) {
        run->may_pass_over = false;
        return false;
    }
    note("%s: %s; it is passed over, and %s%s", worker->name,
         describe_fault(&worker->piece.fault).text,
         next ? fleet->list.at[__builtin_ctzll(next)].name : fallback_words(&run->options),
         next ? " answers" : "");
    stop_engines(run);
    fleet_use(fleet, next);
    if (!(next ? start_on_devices(run) : start_without_device(run)))
        exit(planned_exit(STATUS_MACHINE));
    return true;
}

#endif
