// A device as an engine's worker: how much it takes, and what it does when a call fails.
#ifndef WORKER_H
#define WORKER_H

#include "../engine/engine.h"
#include "choice.h"

#define GPU_PIECE_SECONDS 0.1

enum { LEAST_MEMORY = 1 << 18 }; // its share for P just holds 128 x 128 entries

// Sets what a piece may hold from the device's memory, and guesses its speed from its properties.
// The first pieces then measure it.
static void set_limits(Worker *worker) {
    const Device *device = worker->context;
    const DeviceInfo *info = device->info;
    const uint64_t slots = buffer_limit(device, BUFFER_TABLE) / TABLE_SLOT_BYTES;
    worker->max_parts = max64(min64(slots, MAX_PIECE_PARTS), 1);
    worker->max_room = max_block_entries(device);

    const bool cpu = info->type & CL_DEVICE_TYPE_CPU;
    // In a short piece a CPU forms small tiles of P, and generating their factors weighs too much.
    worker->piece_seconds = cpu ? 3 * GPU_PIECE_SECONDS : GPU_PIECE_SECONDS;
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

// The tensor kernels rest on inline assembly, which a new driver or chip might read differently.
// So they alone give way to another if they fail. Any other failure is the device's.
static void require_self_tests(Device *device, Program *program, const KernelRoute *route) {
    const SelfTestScore score = run_self_tests(device, program, route);
    if (!device_ok(device))
        return;
    if (score.wrong > 0 && program->shape.style >= STYLE_TENSOR) {
        note("%s: %s failed its self-test, so the next kernel answers", device->info->name,
             route->name);
        record_status(device, "the self-test", CL_BUILD_PROGRAM_FAILURE);
    } else {
        program->standing = score.wrong > 0 ? STANDING_FAILED : STANDING_TRUSTED;
    }
}

// For a long input, which will need every slot. A failure stays in the device's status, where the
// first piece finds it.
static void open_worker(Worker *worker) {
    const double started = seconds_now();
    device_open(worker->context);
    reserve_buffer(worker->context, BUFFER_TABLE, worker->max_parts * TABLE_SLOT_BYTES);
    reserve_buffer(worker->context, BUFFER_RESULTS, worker->max_parts * RESULT_SLOT_BYTES);
    worker->startup_seconds += seconds_now() - started;
}

// `started` is when the choice of the kernel began, which reads files too.
static void prepare_program(Worker *worker, Program *program, const KernelRoute *route,
                            double started) {
    Device *device = worker->context;
    device_open(device);
    if (!program->handle)
        build_program(device, program, &route->recipe);
    if (device_ok(device))
        require_self_tests(device, program, route);
    worker->startup_seconds += seconds_now() - started;
    if (worker->is_ready)
        __atomic_store_n(worker->is_ready, true, __ATOMIC_RELAXED);
}

// After a failed call: less memory, or else a smaller shape or another kernel, or else the piece
// has failed.
static PieceEnd recover(Worker *worker, Piece *piece, const KernelRoute *route) {
    Device *device = worker->context;
    const Recipe *recipe = &route->recipe;
    Program *program = program_for(device, recipe);
    const cl_int status = device->status;
    const bool lacks_memory = status == CL_MEM_OBJECT_ALLOCATION_FAILURE ||
                              status == CL_OUT_OF_HOST_MEMORY || status == CL_INVALID_BUFFER_SIZE ||
                              status == CL_OUT_OF_RESOURCES;
    piece->fault = (Fault){lacks_memory ? OUTCOME_OUT_OF_MEMORY : OUTCOME_DEVICE,
                           device->failed_call, cl_status_name(status)};
    device_reset(device);

    PieceEnd end = PIECE_RETRY;
    Shape smaller;
    if (lacks_memory && device->memory > LEAST_MEMORY) {
        device->memory = max64(device->memory / 2, LEAST_MEMORY);
    } else if (refuses_shape(status) &&
               (recipe->find_shape(device->info, program->rung + 1, &smaller) ||
                route_on(device, route->fallback))) {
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

static PieceEnd refuse_route(Worker *worker, Piece *piece, Outcome outcome, const char *reason) {
    piece->fault = (Fault){outcome, reason, NULL};
    worker->is_unfit = true;
    return PIECE_FAILED;
}

static void run_and_retest(Worker *worker, Program *program, const KernelRoute *route,
                           Piece *piece) {
    Device *device = worker->context;
    Piece own = *piece; // a kernel plans by its own costs
    own.route = &route->route;
    own.cost = cost_on(own.route, piece);
    route->run(device, program, &own);
    piece->fault = own.fault;
    if (device_ok(device) && worker->needs_retest &&
        worker->needs_retest(&piece->jobs[piece->parts[piece->count - 1].job]) &&
        run_self_tests(device, program, route).wrong > 0 && device_ok(device))
        program->standing = STANDING_FAILED;
}

static PieceEnd run_on_device(Worker *worker, Piece *piece) {
    Device *device = worker->context;
    const double started = seconds_now();
    const KernelRoute *route = choose_kernel(device, piece);
    piece->kernel = route->name;
    Program *program = program_for(device, &route->recipe);
    if (route->recipe.needs_int64 && !device->info->has_int64)
        return refuse_route(worker, piece, OUTCOME_DEVICE,
                            "it has no 64-bit integers, which this kernel needs");
    if (program->standing == STANDING_UNTRIED)
        prepare_program(worker, program, route, started);
    const bool is_trusted = program->standing == STANDING_TRUSTED;
    if (is_trusted)
        run_and_retest(worker, program, route, piece);
    if (program->standing == STANDING_FAILED)
        return refuse_route(worker, piece, OUTCOME_WRONG,
                            "its kernel got a known answer wrong (see --test-device)");
    if (!device_ok(device)) {
        const PieceEnd end = recover(worker, piece, route);
        worker->is_unfit |=
            end == PIECE_FAILED && !is_trusted && piece->fault.outcome == OUTCOME_DEVICE;
        return end;
    }
    if (program->wants_saving)
        save_program(device, program);
    return PIECE_DONE;
}

#endif
