// A device as an engine's worker: how much it takes, and what it does when a call fails.
#ifndef WORKER_H
#define WORKER_H

#include "../engine/engine.h"
#include "program.h"

#define GPU_PIECE_SECONDS 0.1

enum { LEAST_MEMORY = 1 << 18 }; // its share for P just holds 128 x 128 entries

// A job whose answer is known without the device.
typedef struct {
    Job job;
    Answer expected;
} Trial;

// The route of the jobs that one program runs.
typedef struct {
    Route route; // first, so that a piece's route leads back to this struct
    Recipe recipe;
    // Launches the kernels for a piece, and collects its answers and blocks.
    void (*run)(Device *device, const Program *program, Piece *piece);
    // For a route that has a tensor shape.
    Trial (*trial)(void);
} KernelRoute;

// Sets what a piece may hold from the device's memory, and guesses its speed from its properties.
// The first pieces then measure it.
static void set_limits(Worker *worker) {
    const Device *device = worker->context;
    const DeviceInfo *info = device->info;
    const uint64_t slots = buffer_limit(device, BUFFER_TABLE) / TABLE_SLOT_BYTES;
    worker->max_parts = max64(min64(slots, MAX_PIECE_PARTS), 1);
    worker->max_room = max_block_entries(device);

    const bool cpu = info->type & CL_DEVICE_TYPE_CPU;
    // In a short piece a CPU forms a small block of P, and generating its panels weighs too much.
    worker->piece_seconds = cpu ? 2 * GPU_PIECE_SECONDS : GPU_PIECE_SECONDS;
    worker->wave = cpu ? 0 : info->compute_units;
    const double lanes = cpu ? cpu_lanes(info) : 64;
    const double per_second = 1e6 * max32(info->megahertz, 1) * info->compute_units * lanes;
    // In little memory, launches are too small to keep the device busy.
    const double ample = cpu ? 1 << 22 : 1 << 28;
    const double crowding = (double)device->memory < ample ? (double)device->memory / ample : 1;
    worker->first_budget = GPU_PIECE_SECONDS * per_second * crowding;
    for (size_t route = 0; route < MAX_ROUTES; route++)
        worker->records[route].budget = 0;
}

// The tensor kernel rests on inline assembly, which a new driver or chip might read differently.
// So it must give a known answer before it is trusted.
static void test_tensor_kernel(Device *device, const Program *program, const KernelRoute *route) {
    const Trial trial = route->trial();
    Part part = whole_part(&route->route, &trial.job);
    Answer answer = {0};
    route->run(device, program,
               &(Piece){.jobs = &trial.job, .count = 1, .parts = &part, .answers = &answer});
    if (device_ok(device) && !same_answer(answer, trial.expected)) {
        note("%s: the tensor-core kernel failed its self-test; using the portable kernel",
             device->info->name);
        record_status(device, "the self-test", CL_BUILD_PROGRAM_FAILURE);
    }
}

static void prepare_program(Worker *worker, Program *program, const KernelRoute *route) {
    Device *device = worker->context;
    const double started = seconds_now();
    device_open(device);
    build_program(device, program, &route->recipe);
    claim_signals();
    if (device_ok(device) && program->shape.style == STYLE_TENSOR) {
        test_tensor_kernel(device, program, route);
        if (!device_ok(device))
            release_program(program);
    }
    worker->startup_seconds += seconds_now() - started;
}

// After a failed call: less memory, or else a smaller shape, or else the piece has failed.
static PieceEnd recover(Worker *worker, Piece *piece, const Recipe *recipe) {
    Device *device = worker->context;
    Program *program = &device->programs[piece->route_index];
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
    } else if (refuses_shape && recipe->find_shape(device->info, program->rung + 1, &smaller)) {
        release_program(program);
        program->rung++;
        device->memory = lacks_memory ? device->settings.max_memory : device->memory;
    } else {
        end = PIECE_FAILED;
        // Some faults leave a context unusable, so later lines get a new one.
        if (status != CL_BUILD_PROGRAM_FAILURE)
            device_close(device);
    }
    set_limits(worker);
    return end;
}

static PieceEnd run_on_device(Worker *worker, Piece *piece) {
    const KernelRoute *route = (const KernelRoute *)piece->route;
    Device *device = worker->context;
    Program *program = &device->programs[piece->route_index];
    if (route->recipe.needs_int64 && !device->info->has_int64) {
        piece->fault =
            (Fault){OUTCOME_DEVICE, "it has no 64-bit integers, which this kernel needs", NULL};
        return PIECE_FAILED;
    }
    if (!program->handle)
        prepare_program(worker, program, route);
    if (device_ok(device))
        route->run(device, program, piece);
    if (!device_ok(device))
        return recover(worker, piece, &route->recipe);
    if (program->wants_saving)
        save_program(device, program);
    return PIECE_DONE;
}

#endif
