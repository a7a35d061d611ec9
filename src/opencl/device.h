// The OpenCL objects of one device, and the few things done with them.
//
// Errors are sticky: the first failed call is remembered and later calls do nothing, so callers
// read straight through and look at the status once.
#ifndef DEVICE_H
#define DEVICE_H

#include "cache.h"
#include "shape.h"

// The table and the results have a slot for each part of a piece. A, B and P are for large arrays.
typedef enum { BUFFER_TABLE, BUFFER_RESULTS, BUFFER_A, BUFFER_B, BUFFER_P, BUFFER_COUNT } BufferId;

enum {
    TABLE_SLOT_BYTES = 48,
    RESULT_SLOT_BYTES = 16,
    MAX_PROGRAM_KERNELS = 3,
    MAX_QUEUED_LAUNCHES = 512
};

typedef struct {
    cl_mem handle;
    size_t size;
} Buffer;

typedef struct {
    cl_program handle;
    cl_kernel kernels[MAX_PROGRAM_KERNELS];
    Shape shape;
    size_t rung; // how many better shapes the device has refused
    uint64_t cache_key;
    bool wants_saving, log_was_shown;
} Program;

// What lasts when a device is closed and opened again.
typedef struct {
    KernelCache *cache;
    uint64_t max_memory; // what the buffers may take together
    size_t sibling;      // on PoCL, how many of its devices in use come before this one
} DeviceSettings;

typedef struct {
    const DeviceInfo *info;
    DeviceSettings settings;
    uint64_t memory; // max_memory, or less after a failed allocation

    cl_context context;
    cl_command_queue queue;
    Program programs[MAX_ROUTES]; // by Piece.route_index
    Buffer buffers[BUFFER_COUNT];
    void *table, *results; // the host's copies of those two buffers
    size_t queued_launches;

    cl_int status;
    const char *failed_call;
} Device;

static bool device_ok(const Device *device) {
    return device->status == CL_SUCCESS;
}

static bool record_status(Device *device, const char *call, cl_int status) {
    if (device_ok(device) && status != CL_SUCCESS) {
        device->status = status;
        device->failed_call = call;
    }
    return device_ok(device);
}

// Calls a function that returns a status, unless an earlier call has failed.
#define CALL(device, function, ...)                                                                \
    (void)(device_ok(device) && record_status(device, #function, function(__VA_ARGS__)))

// The same for a function that returns an object, and takes a place for the status last.
#define CREATE(device, object, function, ...)                                                      \
    do {                                                                                           \
        cl_int created = CL_SUCCESS;                                                               \
        if (device_ok(device))                                                                     \
            (object) = function(__VA_ARGS__, &created);                                            \
        record_status(device, #function, created);                                                 \
    } while (0)

// ---- opening and closing ------------------------------------------------------------------------

static Device closed_device(const DeviceInfo *info, DeviceSettings settings) {
    return (Device){.info = info, .settings = settings, .memory = settings.max_memory};
}

static void device_open(Device *device) {
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)device->info->platform, 0};
    if (!device->table)
        device->table = malloc((size_t)MAX_PIECE_PARTS * TABLE_SLOT_BYTES);
    if (!device->results)
        device->results = malloc((size_t)MAX_PIECE_PARTS * RESULT_SLOT_BYTES);
    if (!device->table || !device->results)
        record_status(device, "malloc", CL_OUT_OF_HOST_MEMORY);
    if (!device->context)
        CREATE(device, device->context, clCreateContext, properties, 1, &device->info->id, NULL,
               NULL);
    if (!device->queue)
        CREATE(device, device->queue, clCreateCommandQueue, device->context, device->info->id, 0);
}

static void release_program(Program *program) {
    for (size_t i = 0; i < MAX_PROGRAM_KERNELS; i++) {
        if (program->kernels[i])
            clReleaseKernel(program->kernels[i]);
        program->kernels[i] = NULL;
    }
    if (program->handle)
        clReleaseProgram(program->handle);
    program->handle = NULL;
}

static void release_buffer(Buffer *buffer) {
    if (buffer->handle)
        clReleaseMemObject(buffer->handle);
    *buffer = (Buffer){0};
}

// Lets whatever is queued end, frees the buffers and forgets the failure, if there was one.
static void device_reset(Device *device) {
    if (device->queue)
        clFinish(device->queue);
    for (size_t id = 0; id < BUFFER_COUNT; id++)
        release_buffer(&device->buffers[id]);
    device->status = CL_SUCCESS;
}

// Copes with a half-open device, which can then be opened again.
static void device_close(Device *device) {
    device_reset(device);
    for (size_t route = 0; route < MAX_ROUTES; route++)
        release_program(&device->programs[route]);
    if (device->queue)
        clReleaseCommandQueue(device->queue);
    if (device->context)
        clReleaseContext(device->context);
    free(device->table);
    free(device->results);
    *device = closed_device(device->info, device->settings);
}

// ---- buffers ------------------------------------------------------------------------------------

// Each buffer has a fixed share of the memory, so together they never exceed it. The last limit
// lets kernels use 32-bit offsets.
static size_t buffer_limit(const Device *device, BufferId id) {
    static const unsigned sixty_fourths[BUFFER_COUNT] = {3, 1, 20, 20, 20};
    const uint64_t share = device->memory / 64 * sixty_fourths[id];
    return min64(min64(share, device->info->max_buffer), UINT64_C(1) << 31);
}

// How many 32-bit entries BUFFER_P may be asked to hold. On a CPU they should stay in the cache.
static uint64_t max_block_entries(const Device *device) {
    const uint64_t room = buffer_limit(device, BUFFER_P) / sizeof(uint32_t);
    return device_style(device->info) == STYLE_CPU ? min64(room, 1 << 22) : room;
}

// Makes a buffer at least `size` bytes long. It at least doubles, so that this is rare; its
// contents are then lost.
static void reserve_buffer(Device *device, BufferId id, size_t size) {
    Buffer *buffer = &device->buffers[id];
    if (size <= buffer->size)
        return;
    if (size > buffer_limit(device, id))
        record_status(device, "clCreateBuffer", CL_INVALID_BUFFER_SIZE);
    size = min64(max64(size, 2 * buffer->size), buffer_limit(device, id));
    if (buffer->handle)
        CALL(device, clFinish, device->queue); // or the old and the new one would exist together
    release_buffer(buffer);

    // With this flag PoCL reports a lack of memory at once, instead of aborting at a launch.
    const cl_mem_flags flags = device->info->type == CL_DEVICE_TYPE_CPU ? CL_MEM_ALLOC_HOST_PTR : 0;
    CREATE(device, buffer->handle, clCreateBuffer, device->context, CL_MEM_READ_WRITE | flags, size,
           NULL);
    buffer->size = buffer->handle ? size : 0;
}

// Sends the start of `table` or `results`, which must stay as it is until the next download.
static void upload(Device *device, BufferId id, size_t size) {
    reserve_buffer(device, id, size);
    CALL(device, clEnqueueWriteBuffer, device->queue, device->buffers[id].handle, CL_FALSE, 0, size,
         id == BUFFER_TABLE ? device->table : device->results, 0, NULL, NULL);
}

// GPU drivers wait by spinning on a core. Napping for a small fraction of the time waited so far
// frees that core, and oversleeps by at most that fraction.
static void wait_for_queue(Device *device) {
    device->queued_launches = 0;
    if (device->info->type & CL_DEVICE_TYPE_CPU) {
        CALL(device, clFinish, device->queue);
        return;
    }
    cl_event marker = NULL;
    CALL(device, clEnqueueMarkerWithWaitList, device->queue, 0, NULL, &marker);
    CALL(device, clFlush, device->queue);
    const double started = seconds_now();
    cl_int state = CL_QUEUED;
    while (device_ok(device) && state > CL_COMPLETE) {
        const double waited = seconds_now() - started;
        if (waited > 1e-3)
            nanosleep(&(struct timespec){0, (long)min64((uint64_t)(waited * 2e6), 1000000)}, NULL);
        CALL(device, clGetEventInfo, marker, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state,
             &state, NULL);
    }
    record_status(device, "a queued command", state);
    if (marker)
        clReleaseEvent(marker);
}

static void download(Device *device, BufferId id, void *to, size_t size) {
    if (!(device->info->type & CL_DEVICE_TYPE_CPU)) // there the read itself waits without spinning
        wait_for_queue(device);
    CALL(device, clEnqueueReadBuffer, device->queue, device->buffers[id].handle, CL_TRUE, 0, size,
         to, 0, NULL, NULL);
}

// ---- launching ----------------------------------------------------------------------------------

// Every kernel takes some buffers and then one value.
typedef struct {
    size_t kernel;
    BufferId buffers[3];
    cl_uint buffer_count;
    const void *value;
    size_t value_size;
    size_t groups[3]; // 0 counts as 1
} Launch;

static void launch(Device *device, const Program *program, Launch call) {
    cl_kernel kernel = program->kernels[call.kernel];
    for (cl_uint i = 0; i < call.buffer_count; i++)
        CALL(device, clSetKernelArg, kernel, i, sizeof(cl_mem),
             &device->buffers[call.buffers[i]].handle);
    CALL(device, clSetKernelArg, kernel, call.buffer_count, call.value_size, call.value);

    const size_t group[3] = {program->shape.group, 1, 1};
    const size_t items[3] = {call.groups[0] * group[0], max64(call.groups[1], 1),
                             max64(call.groups[2], 1)};
    CALL(device, clEnqueueNDRangeKernel, device->queue, kernel, 3, NULL, items, group, 0, NULL,
         NULL);
    if (++device->queued_launches == MAX_QUEUED_LAUNCHES)
        wait_for_queue(device);
}

// For kernels that add to one 32-bit sum for each part of a piece.
static void clear_sums(Device *device, const Piece *piece) {
    memset(device->results, 0, piece->count * sizeof(uint32_t));
    upload(device, BUFFER_RESULTS, piece->count * sizeof(uint32_t));
}

static void collect_sums(Device *device, Piece *piece) {
    const uint32_t *sums = device->results;
    download(device, BUFFER_RESULTS, device->results, piece->count * sizeof *sums);
    for (size_t i = 0; i < piece->count && device_ok(device); i++)
        piece->answers[i] = number_answer(sums[i]);
}

#endif
