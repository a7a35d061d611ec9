// What is queued on a device: uploads, launches and downloads.
//
// A read can succeed although the kernel before it failed, and only that kernel's own event tells.
// So every command has an event, and nothing that is downloaded counts until they have all been
// checked.
#ifndef OPENCL_COMMANDS_H
#define OPENCL_COMMANDS_H

#include "device.h"

// ---- waiting ------------------------------------------------------------------------------------

// CL_COMPLETE, or above if it has not ended, or below if it failed.
static cl_int state_of(Device *device, cl_event event) {
    cl_int state = CL_QUEUED;
    CALL(device, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state,
         NULL);
    return state;
}

// GPU drivers wait by spinning on a core. Napping for a small fraction of the time waited so far
// frees that core, and oversleeps by at most that fraction.
static void nap_until_idle(Device *device) {
    if (device->info->type & CL_DEVICE_TYPE_CPU || device->queued == 0)
        return;
    CALL(device, clFlush, device->queue);
    const double started = seconds_now();
    while (state_of(device, device->events[device->queued - 1]) > CL_COMPLETE &&
           device_ok(device)) {
        const double waited = seconds_now() - started;
        if (waited > 1e-3)
            nanosleep(&(struct timespec){0, (long)min64((uint64_t)(waited * 2e6), 1000000)}, NULL);
    }
}

static void check_commands(Device *device) {
    for (size_t i = 0; i < device->queued && device_ok(device); i++) {
        cl_int state = state_of(device, device->events[i]);
        if (state > CL_COMPLETE) {
            CALL(device, clWaitForEvents, 1, &device->events[i]);
            state = state_of(device, device->events[i]);
        }
        // Drivers give -1 for any failure, and as a status that would read CL_DEVICE_NOT_FOUND.
        record_status(device, "a queued command",
                      state == -1 ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : state);
    }
    release_events(device);
}

static void finish_commands(Device *device) {
    nap_until_idle(device);
    CALL(device, clFinish, device->queue);
    check_commands(device);
}

// Where the next command's event goes. `command_was_queued` follows the command.
static cl_event *next_event(Device *device) {
    now_doing("the OpenCL driver was running a kernel");
    return &device->events[device->queued];
}

static void command_was_queued(Device *device) {
    if (device_ok(device) && ++device->queued == MAX_QUEUED_COMMANDS)
        finish_commands(device);
}

// ---- moving data --------------------------------------------------------------------------------

// Sends some of `table` or `results`, which must stay as it is until the next download. The buffer
// must be large enough.
static void upload_at(Device *device, BufferId id, size_t offset, size_t size) {
    const char *copy = id == BUFFER_TABLE ? device->table : device->results;
    CALL(device, clEnqueueWriteBuffer, device->queue, device->buffers[id].handle, CL_FALSE, offset,
         size, copy + offset, 0, NULL, next_event(device));
    command_was_queued(device);
}

static void upload(Device *device, BufferId id, size_t size) {
    reserve_buffer(device, id, size);
    upload_at(device, id, 0, size);
}

static void download_at(Device *device, BufferId id, size_t offset, void *to, size_t size) {
    nap_until_idle(device);
    CALL(device, clEnqueueReadBuffer, device->queue, device->buffers[id].handle, CL_TRUE, offset,
         size, to, 0, NULL, NULL);
    check_commands(device);
}

// Fetches the start of `results`. The read is queued behind the kernels, which spares a GPU a
// second wait.
static void download_results(Device *device, size_t size) {
    CALL(device, clEnqueueReadBuffer, device->queue, device->buffers[BUFFER_RESULTS].handle,
         CL_FALSE, 0, size, device->results, 0, NULL, next_event(device));
    command_was_queued(device);
    finish_commands(device);
}

// ---- launching ----------------------------------------------------------------------------------

// Every kernel takes some buffers and then one value.
typedef struct {
    size_t kernel;
    BufferId buffers[5];
    cl_uint buffer_count;
    const void *value;
    size_t value_size;
    size_t groups;
} Launch;

static void launch(Device *device, const Program *program, Launch call) {
    cl_kernel kernel = program->kernels[call.kernel];
    for (cl_uint i = 0; i < call.buffer_count; i++)
        CALL(device, clSetKernelArg, kernel, i, sizeof(cl_mem),
             &device->buffers[call.buffers[i]].handle);
    CALL(device, clSetKernelArg, kernel, call.buffer_count, call.value_size, call.value);

    const size_t group = program->shape.group, items = call.groups * group;
    CALL(device, clEnqueueNDRangeKernel, device->queue, kernel, 1, NULL, &items, &group, 0, NULL,
         next_event(device));
    command_was_queued(device);
}

// For kernels that add to one 32-bit sum for each part of a piece.
static void clear_sums(Device *device, size_t count) {
    memset(device->results, 0, count * sizeof(uint32_t));
    upload(device, BUFFER_RESULTS, count * sizeof(uint32_t));
}

static void collect_sums(Device *device, Piece *piece) {
    const uint32_t *sums = device->results;
    download_results(device, piece->count * sizeof *sums);
    for (size_t i = 0; i < piece->count && device_ok(device); i++)
        piece->answers[i] = number_answer(sums[i]);
}

#endif
