// Starting and stopping the engines that the options ask for, and falling back to others.
#ifndef ENGINES_H
#define ENGINES_H

#include "devices.h"

static void stop_engines(Run *run) {
    fleet_close(&run->fleet);
    engine_stop(&run->engine);
    engine_stop(&run->verifier);
}

// Returns false only if there is no memory for several devices.
static bool start_engine(Run *run, Engine *engine, EngineId id) {
    if (id == ENGINE_OPENCL)
        return start_opencl_engine(engine, &run->fleet, kernel_choosers[best_style(&run->fleet)]);
    start_host_engine(engine, engine_names[id],
                      id == ENGINE_OPENMP ? reference_route : formula_route);
    return true;
}

// Some faults of a driver show only on large jobs, so on an untested one every answer is verified,
// as it is after a wrong one. An engine that checked itself could never disagree.
static EngineId verifier_of(const Run *run, EngineId engine) {
    const bool is_wary = !run->options.given[OPTION_VERIFY] &&
                         (run->has_seen_wrong || uses_untested_driver(&run->fleet));
    return is_wary || run->options.verifier == engine ? ENGINE_FORMULA : run->options.verifier;
}

static void start_spot_checks(Run *run, EngineId engine) {
    SpotCheck *check = &run->spot_check;
    const bool is_alone = engine == ENGINE_OPENCL && !run->verifies;
    check->is_on = is_alone && !run->options.given[OPTION_VERIFY];
    run->scout = (Scout){.has_core = is_alone && omp_get_max_threads() > 1,
                         .shares_cores = uses_cpu(&run->fleet),
                         .engine = &run->engine,
                         .intake = &run->intake,
                         .time = check->is_on ? &check->time : NULL};
    check->has_idle_cores = check->is_on && run->scout.has_core && !run->scout.shares_cores;
    for (size_t i = 0; is_alone && i < run->engine.worker_count; i++) {
        run->engine.workers[i].needs_retest = check->is_on ? is_costly_to_check : NULL;
        run->engine.workers[i].is_ready =
            run->scout.shares_cores ? &run->scout.is_called_off : NULL;
    }
}

// From here on, every answer is verified.
static void distrust_devices(Run *run) {
    run->has_seen_wrong = run->verifies = true;
    run->spot_check.is_on = run->scout.has_core = false;
    start_engine(run, &run->verifier, ENGINE_FORMULA);
}

// Returns false after saying that there is no memory for them.
static bool start_pair(Run *run, EngineId first) {
    const EngineId second = verifier_of(run, first);
    run->verifies = second != ENGINE_NONE;
    if (!start_engine(run, &run->engine, first) ||
        (run->verifies && !start_engine(run, &run->verifier, second))) {
        note("%s", host_out_of_memory.what);
        return false;
    }
    start_spot_checks(run, first);
    run->compares_entries = first == ENGINE_OPENCL && second == ENGINE_OPENMP;
    run->engine.shows_blocks = run->compares_entries || run->options.given[OPTION_DUMP];
    // The host forms each block again before the next is taken, so it sets the pace.
    for (size_t i = 0; run->compares_entries && i < run->engine.worker_count; i++)
        run->engine.workers[i].first_budget = FIRST_HOST_BUDGET;
    return true;
}

// ---- falling back -------------------------------------------------------------------------------

// What takes over when the device in use is unfit, or there is none. Nothing does if `engine` is
// ENGINE_NONE.
typedef struct {
    EngineId engine;
    uint64_t device; // a set of at most one
    char words[256];
} Fallback;

// A device or an engine that was asked for by name is never replaced.
static Fallback find_fallback(Run *run) {
    const Options *options = &run->options;
    DeviceList *list = &run->fleet.list;
    Fallback fallback = {.engine = ENGINE_NONE};
    if (options->given[OPTION_DEVICE])
        return fallback;
    if (run->fleet.in_use) // the search stopped at the first GPU
        find_devices(list, (DeviceRequest){.types = CL_DEVICE_TYPE_ALL});
    fallback.device = default_device(list, run->passed_over | run->fleet.in_use);
    if (fallback.device) {
        fallback.engine = ENGINE_OPENCL;
        append(fallback.words, sizeof fallback.words, "%s answers",
               list->at[__builtin_ctzll(fallback.device)].name);
    } else if (!options->given[OPTION_ENGINE]) {
        fallback.engine = ENGINE_OPENMP;
        append(fallback.words, sizeof fallback.words, "the openmp engine answers%s",
               options->verifier == ENGINE_OPENMP ? ", and is compared with formula" : "");
    }
    return fallback;
}

// Whether the device could not get a kernel ready, and something else can take over.
static bool must_pass_over(Run *run) {
    Worker *worker = &run->engine.workers[0];
    if (worker->is_unfit && find_fallback(run).engine == ENGINE_NONE)
        worker->is_unfit = false; // its lines get their errors, and it goes on with the others
    return worker->is_unfit;
}

static void pass_over_device(Run *run) {
    const Worker *worker = &run->engine.workers[0];
    const Fallback fallback = find_fallback(run);
    note("%s: %s; it is passed over, and %s", worker->name,
         describe_fault(&worker->piece.fault).text, fallback.words);
    run->passed_over |= run->fleet.in_use;
    stop_engines(run);
    fleet_use(&run->fleet, fallback.device);
    start_pair(run, fallback.engine); // with at most one device, this cannot fail
}

// ---- at the start -------------------------------------------------------------------------------

// Returns false after saying why not.
static bool start_engines(Run *run) {
    const Options *options = &run->options;
    if (options->engine != ENGINE_OPENCL)
        return start_pair(run, options->engine);

    const double started = seconds_now();
    run->fleet.weighs_builds = !getenv("CLBATCH_SHAPE"); // a test wants the kernel that it names
    if (find_wanted_devices(&run->fleet, options)) {
        const bool has_started = start_pair(run, ENGINE_OPENCL);
        run->engine.startup_seconds = seconds_now() - started;
        return has_started;
    }
    const Fallback fallback = find_fallback(run);
    if (fallback.engine == ENGINE_NONE) {
        explain_missing_device(&run->fleet.list, options);
        return false;
    }
    note("no %sOpenCL device found, so %s; " INSTALL_HINT, run->fleet.list.count ? "usable " : "",
         fallback.words);
    return start_pair(run, fallback.engine);
}

#endif
