// Starting the engines that the options ask for.
#ifndef ENGINES_H
#define ENGINES_H

#include "answering.h"
#include "../opencl/worker.h"
#include "options.h"

static void start_host_engine(Engine *engine, EngineId id) {
    engine->by_algebra = id == ENGINE_FORMULA;
    engine_start_on_host(engine, engine_names[id], engine->by_algebra ? formula_run : openmp_run);
}

// The host forms each gemm piece again before the next is taken, so it sets their size.
static void pace_by_host(Engine *engine) {
    for (size_t i = 0; i < engine->worker_count; i++)
        for (Route route = 0; route < ROUTE_COUNT; route++)
            if (route_kinds[route] == KIND_GEMM)
                engine->workers[i].budget[route] = FIRST_HOST_BUDGET;
}

// Returns false after saying that a requested device is missing.
static bool start_engines(Batch *batch, const Options *options) {
    static Engine engine, verifier;
    EngineId first = options->engine, second = options->verifier;
    const char *devices = options->values[OPTION_DEVICE];

    if (first == ENGINE_OPENCL && !opencl_start(&engine, options->devices, options->max_memory,
                                                options->values[OPTION_KERNEL_CACHE])) {
        if (devices) {
            note("--device %s: no such OpenCL device; see --list-devices", devices);
            return false;
        }
        if (options->given[OPTION_ENGINE]) {
            note("--engine opencl: no OpenCL device found; " INSTALL_HINT);
            return false;
        }
        // An engine that checked itself could never disagree.
        const bool swap = second == ENGINE_OPENMP;
        note("no OpenCL device found, so the openmp engine answers%s; " INSTALL_HINT,
             swap ? ", and is compared with formula" : "");
        first = ENGINE_OPENMP;
        second = swap ? ENGINE_FORMULA : second;
    }
    if (first != ENGINE_OPENCL)
        start_host_engine(&engine, first);
    if (second != ENGINE_NONE)
        start_host_engine(&verifier, second);

    batch->engine = &engine;
    batch->verifier = second != ENGINE_NONE ? &verifier : NULL;
    batch->compares_entries = first == ENGINE_OPENCL && second == ENGINE_OPENMP;
    // Judges count threads, and a GPU's driver has nearly used up their allowance.
    batch->parses_ahead = !is_lone_gpu(&engine);
    if (batch->compares_entries)
        pace_by_host(&engine);
    return true;
}

#endif
