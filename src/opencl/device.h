// The OpenCL objects of one device: opening it, its buffers, and closing it.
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
    TABLE_SLOT_BYTES = 144,
    RESULT_SLOT_BYTES = 16,
    MAX_PROGRAM_KERNELS = 12,
    MAX_QUEUED_COMMANDS = 512
};

typedef struct {
    cl_mem handle;
    size_t size;
} Buffer;

// No result of a program is believed until it has given some known answers.
typedef enum { STANDING_UNTRIED, STANDING_TRUSTED, STANDING_FAILED } Standing;

enum { BUILD_NOT_YET, BUILD_CACHED, BUILD_REFUSED };

// See history.h.
typedef struct {
    uint64_t build; // BUILD_* above
    double demand;  // the cost of the work that has gone to substitutes
} History;

typedef struct {
    const void *recipe; // that it is built from, or NULL while this place is free
    cl_program handle;
    cl_kernel kernels[MAX_PROGRAM_KERNELS];
    Shape shape;
    size_t rung; // how many better shapes the device has refused
    uint64_t cache_key;
    Standing standing;
    bool wants_saving, log_was_shown;
    bool is_audited;      // so that any failed build shows its log
    uint64_t history_key; // or 0 until its history has been read
    History history;
    double unmet_demand; // in this run
} Program;

// What lasts when a device is closed and opened again.
typedef struct {
    KernelCache *cache;
    uint64_t max_memory; // what the buffers may take together
    size_t sibling;      // on PoCL, how many of its devices in use come before this one
    bool is_profiled;    // its events tell their times
    bool weighs_builds;  // see choice.h
} DeviceSettings;

typedef struct {
    const DeviceInfo *info;
    DeviceSettings settings;
    uint64_t memory; // max_memory, or less after a failed allocation

    cl_context context;
    cl_command_queue queue;
    Program programs[MAX_ROUTES];
    Buffer buffers[BUFFER_COUNT];
    void *table, *results; // the host's copies of those two buffers, in one piece of memory
    cl_mem pinned;         // or NULL: the buffer that this memory is mapped from
    size_t queued;
    cl_event events[MAX_QUEUED_COMMANDS]; // of the commands that have not been checked yet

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

// A GPU copies straight from and to the memory of a mapped buffer, and so several times as fast.
// Returns NULL if the driver has none to give.
static void *map_pinned_memory(Device *device, size_t size) {
    cl_int ignored;
    device->pinned = clCreateBuffer(device->context, CL_MEM_ALLOC_HOST_PTR, size, NULL, &ignored);
    if (!device->pinned)
        return NULL;
    void *memory = clEnqueueMapBuffer(device->queue, device->pinned, CL_TRUE,
                                      CL_MAP_READ | CL_MAP_WRITE, 0, size, 0, NULL, NULL, &ignored);
    if (!memory) {
        clReleaseMemObject(device->pinned);
        device->pinned = NULL;
    }
    return memory;
}

static void make_host_copies(Device *device) {
    const size_t table_size = (size_t)MAX_PIECE_PARTS * TABLE_SLOT_BYTES,
                 size = table_size + (size_t)MAX_PIECE_PARTS * RESULT_SLOT_BYTES;
    char *memory = device->info->type & CL_DEVICE_TYPE_CPU ? NULL : map_pinned_memory(device, size);
    device->table = memory = memory ? memory : malloc(size);
    device->results = memory ? memory + table_size : NULL;
    record_status(device, "malloc", memory ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY);
}

static void free_host_copies(const Device *device) {
    if (device->pinned) {
        clEnqueueUnmapMemObject(device->queue, device->pinned, device->table, 0, NULL, NULL);
        clFinish(device->queue);
        clReleaseMemObject(device->pinned);
    } else {
        free(device->table);
    }
}

static void device_open(Device *device) {
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)device->info->platform, 0};
    now_doing("the OpenCL driver was opening a device");
    if (!device->context)
        CREATE(device, device->context, clCreateContext, properties, 1, &device->info->id, NULL,
               NULL);
    if (!device->queue)
        CREATE(device, device->queue, clCreateCommandQueue, device->context, device->info->id,
               device->settings.is_profiled ? CL_QUEUE_PROFILING_ENABLE : 0);
    if (!device->table && device_ok(device))
        make_host_copies(device);
    now_doing(NULL);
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
    program->standing = STANDING_UNTRIED;
}

static void release_buffer(Buffer *buffer) {
    if (buffer->handle)
        clReleaseMemObject(buffer->handle);
    *buffer = (Buffer){0};
}

static void release_events(Device *device) {
    for (; device->queued > 0; device->queued--)
        clReleaseEvent(device->events[device->queued - 1]);
    now_doing(NULL);
}

// Lets whatever is queued end, frees the buffers and forgets the failure, if there was one.
static void device_reset(Device *device) {
    if (device->queue)
        clFinish(device->queue);
    release_events(device);
    for (size_t id = 0; id < BUFFER_COUNT; id++)
        release_buffer(&device->buffers[id]);
    device->status = CL_SUCCESS;
}

// Copes with a half-open device, which can then be opened again.
static void device_close(Device *device) {
    device_reset(device);
    for (size_t route = 0; route < MAX_ROUTES; route++)
        release_program(&device->programs[route]);
    free_host_copies(device);
    if (device->queue)
        clReleaseCommandQueue(device->queue);
    if (device->context)
        clReleaseContext(device->context);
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

// How many 32-bit entries BUFFER_P may be asked to hold.
static uint64_t max_block_entries(const Device *device) {
    return buffer_limit(device, BUFFER_P) / sizeof(uint32_t);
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

#endif
