// The opencl engine: one worker for each device, and what it does when a call fails.
#ifndef OPENCL_H
#define OPENCL_H

#include "../engine/engine.h"
#include "../kinds/dot/formula.h"
#include "../kinds/div/launch.h"
#include "../kinds/gemm/tiled.h"
#include "../kinds/dot/launch.h"

enum { LEAST_MEMORY = 1 << 18 }; // its share for P just holds one BLOCK_GRAIN square

static const RouteKernels *const route_kernels[ROUTE_COUNT] = {
    [ROUTE_DOT] = &dot_kernels,          [ROUTE_DIRECT_GEMM] = &direct_kernels,
    [ROUTE_FLOAT_GEMM] = &tiled_kernels, [ROUTE_UINT_GEMM] = &tiled_kernels,
    [ROUTE_DIV] = &div_kernels,
};

// Sets what a piece may hold from the device's memory, and guesses its speed from its properties.
// The first pieces then measure it.
static void set_limits(Worker *worker) {
    const Device *device = worker->device;
    const DeviceInfo *info = device->info;
    const uint64_t rows = buffer_limit(device, BUFFER_TABLE) / TABLE_ROW_BYTES;
    worker->max_parts = max64(min64(rows, MAX_PIECE_PARTS), 1);
    worker->max_entries = max_block_entries(device);

    const bool cpu = info->type & CL_DEVICE_TYPE_CPU;
    // In a short piece a CPU forms a small block of P, and generating its panels weighs too much.
    worker->piece_seconds = cpu ? 2 * PIECE_SECONDS : PIECE_SECONDS;
    worker->wave = cpu ? 0 : info->compute_units;
    const double lanes = cpu ? cpu_shape(info).lanes : 64;
    const double operations =
        PIECE_SECONDS * info->compute_units * max32(info->megahertz, 1) * 1e6 * lanes;
    // In little memory, panels are too small to keep a GPU busy.
    const double ample = cpu ? 1 << 22 : 1 << 28;
    const double crowding = (double)device->memory < ample ? (double)device->memory / ample : 1;
    for (Route route = 0; route < ROUTE_COUNT; route++)
        worker->budget[route] = operations / route_kernels[route]->operations_per_cost *
                                (is_tiled(route) ? crowding : 1);
}

// The tensor kernel rests on inline assembly, which a new driver or chip might read differently.
// So it must give a known answer before it is trusted.
static void test_tensor_kernel(Device *device, const Program *program) {
    const Job job = {KIND_GEMM, {.gemm = {50, 61, 70, 0x9E3779B9, 0x7F4A7C15, false}}};
    Piece piece;
    piece.jobs = &job;
    piece.count = 1;
    piece.parts[0] = whole_job(&job, 0);
    piece.answers[0] = (Answer){0};
    piece.entries = NULL;
    run_tiled_gemms(device, program, &piece);
    if (device_ok(device) &&
        piece.answers[0].magnitude != formula_gemm(&job.as.gemm, &piece.parts[0])) {
        note("%s: the tensor-core kernel failed its self-test; using the portable kernel",
             device->info->name);
        record_status(device, "the self-test", CL_BUILD_PROGRAM_FAILURE);
    }
}

static void prepare_route(Worker *worker, Route route) {
    Device *device = worker->device;
    Program *program = &device->programs[route];
    const double started = seconds_now();
    device_open(device);
    build_program(device, route, route_kernels[route]);
    claim_signals();
    if (device_ok(device) && program->shape.style == STYLE_TENSOR) {
        test_tensor_kernel(device, program);
        if (!device_ok(device))
            release_program(program);
    }
    worker->startup_seconds += seconds_now() - started;
}

// After a failed call: less memory, or else a smaller shape, or else the piece has failed.
static PieceEnd recover(Worker *worker, Piece *piece) {
    Device *device = worker->device;
    Program *program = &device->programs[piece->route];
    const cl_int status = device->status;
    const bool lacks_memory = status == CL_MEM_OBJECT_ALLOCATION_FAILURE ||
                              status == CL_OUT_OF_HOST_MEMORY || status == CL_INVALID_BUFFER_SIZE ||
                              status == CL_OUT_OF_RESOURCES;
    const bool refuses_shape = status == CL_BUILD_PROGRAM_FAILURE ||
                               status == CL_INVALID_WORK_GROUP_SIZE ||
                               status == CL_INVALID_WORK_ITEM_SIZE || status == CL_OUT_OF_RESOURCES;
    piece->fault = (Fault){lacks_memory ? OUTCOME_OUT_OF_MEMORY : OUTCOME_DEVICE,
                           device->failed_call, cl_status_name(status)};
    device_reset(device);

    PieceEnd end = PIECE_RETRY;
    Shape smaller;
    if (lacks_memory && device->memory > LEAST_MEMORY) {
        device->memory = max64(device->memory / 2, LEAST_MEMORY);
    } else if (refuses_shape &&
               find_shape(device->info, piece->route, program->rung + 1, &smaller)) {
        release_program(program);
        program->rung++;
        device->memory = lacks_memory ? device->max_memory : device->memory;
    } else {
        end = PIECE_FAILED;
        // Some faults leave a context unusable, so later lines get a new one.
        if (status != CL_BUILD_PROGRAM_FAILURE)
            device_close(device);
    }
    set_limits(worker);
    return end;
}

static PieceEnd opencl_run(Worker *worker, Piece *piece) {
    Device *device = worker->device;
    Program *program = &device->programs[piece->route];
    if (piece->route == ROUTE_DIV && !device->info->has_int64) {
        piece->fault =
            (Fault){OUTCOME_DEVICE, "it has no 64-bit integers, which the div kernel needs", NULL};
        return PIECE_FAILED;
    }
    if (!program->handle)
        prepare_route(worker, piece->route);
    if (device_ok(device))
        route_kernels[piece->route]->run(device, program, piece);
    if (!device_ok(device))
        return recover(worker, piece);
    if (program->wants_saving)
        save_program(device, program);
    return PIECE_DONE;
}

// Starts the engine on the requested devices, which are opened when they are first needed.
// Returns false if they are not there.
static bool opencl_start(Engine *engine, DeviceRequest request, uint64_t max_memory,
                         const char *cache_folder) {
    static DeviceList list;
    static Device devices[MAX_WORKERS];
    const double started = seconds_now();
    find_devices(&list, request);
    const uint64_t chosen = choose_devices(&list, request);
    if (!chosen)
        return false;

    engine_start(engine, "opencl");
    size_t pocl_devices = 0;
    for (size_t i = 0; i < list.count; i++) {
        if (!(chosen >> i & 1))
            continue;
        const DeviceInfo *info = &list.at[i];
        const uint64_t memory = min64(max_memory, info->memory / 4 * 3);
        devices[i] = (Device){
            .info = info, .cache_folder = cache_folder, .max_memory = memory, .memory = memory};
        if (is_pocl(info->platform_name))
            devices[i].sibling = pocl_devices++;
        Worker *worker = &engine->workers[engine->worker_count++];
        *worker = (Worker){.run = opencl_run, .device = &devices[i]};
        snprintf(worker->name, sizeof worker->name, "device %zu (%s)", i, info->name);
        set_limits(worker);
    }
    engine->startup_seconds = seconds_now() - started;
    return true;
}

static bool is_lone_gpu(const Engine *engine) {
    const Device *device = engine->workers[0].device;
    return engine->worker_count == 1 && device && device->info->type & CL_DEVICE_TYPE_GPU;
}

// Does nothing to an engine that has no devices.
static void opencl_stop(Engine *engine) {
    for (size_t i = 0; i < engine->worker_count; i++)
        if (engine->workers[i].device)
            device_close(engine->workers[i].device);
}

#endif
