// Buffers that lie apart from the host's memory, as a GPU's do. A new one holds garbage, and the
// array behind CL_MEM_USE_HOST_PTR is only copied.
#ifndef STAND_IN_MEMORY_H
#define STAND_IN_MEMORY_H
#ifdef EMBED_THIS_FILE
EMBED_THIS_FILE(stand_in_memory)
#else

#include "queues.h"

enum { GARBAGE_BYTES = 16 << 20 };

#define HOST_ACCESS (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS)
#define KERNEL_ACCESS (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY)

// The stand-in itself reads and writes every buffer.
static cl_mem_flags without_limits(cl_mem_flags flags) {
    return flags & ~(cl_mem_flags)(HOST_ACCESS | (notebook->ignores_access ? KERNEL_ACCESS : 0));
}

// Oclgrind knows by itself what has never been written. If it is given garbage, that is NaNs.
static void fill_with_garbage(Object *context, cl_mem buffer, size_t size) {
    static char *garbage;
    static size_t ready;
    const bool is_garbage = applies(APART_GARBAGE);
    if (!context || (notebook->is_under_oclgrind && !notebook->has_garbage))
        return;
    size = size < GARBAGE_BYTES ? size : GARBAGE_BYTES;
    lock();
    garbage = garbage ? garbage : allocate(GARBAGE_BYTES);
    for (; is_garbage && ready < size; ready += 4096)
        memset(garbage + ready, notebook->has_garbage ? 0xFF : 0x5B, 4096);
    if (!context->queue)
        context->queue = REAL(clCreateCommandQueue)(context->handle, device, 0, NULL);
    unlock();
    REAL(clEnqueueWriteBuffer)(context->queue, buffer, CL_TRUE, 0, size, garbage, 0, NULL, NULL);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                      cl_int *out) {
    cl_int status;
    BEGIN();
    Object *owner = use(context, CONTEXT);
    cl_mem_flags real_flags = without_limits(flags);
    const bool uses_host =
        (flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR | CL_MEM_ALLOC_HOST_PTR)) ==
        CL_MEM_USE_HOST_PTR;
    if (uses_host && applies(APART_HOST_POINTER))
        real_flags ^= CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR;
    cl_mem buffer = REAL(clCreateBuffer)(context, real_flags, size, host, &status);
    if (buffer && !host)
        fill_with_garbage(owner, buffer, size);
    static uint64_t made;
    add_object((Object){buffer, MEMORY, .flags = flags, size, uses_host ? host : NULL,
                        .serial = __atomic_add_fetch(&made, 1, __ATOMIC_SEQ_CST)});
    return END_WITH(buffer, status, out);
}

cl_mem clCreateBufferWithProperties(cl_context context, const cl_mem_properties *properties,
                                    cl_mem_flags flags, size_t size, void *host, cl_int *out) {
    (void)properties; // OpenCL 3.0 itself defines none
    return clCreateBuffer(context, flags, size, host, out);
}

cl_mem clCreateSubBuffer(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type,
                         const void *info, cl_int *out) {
    const cl_buffer_region *region = info;
    cl_int status;
    BEGIN();
    cl_mem buffer =
        REAL(clCreateSubBuffer)(live(parent), without_limits(flags), type, info, &status);
    const Object *whole = find_object(parent);
    note_seen(SEEN_PARTIAL_STORE);
    if (buffer && whole)
        add_object((Object){
            buffer, MEMORY,
            .flags = flags | (whole->flags &
                              ~(cl_mem_flags)(flags ? KERNEL_ACCESS | CL_MEM_READ_WRITE : 0)),
            region->size, whole->host_pointer ? whole->host_pointer + region->origin : NULL,
            .serial = whole->serial, region->origin});
    return END_WITH(buffer, status, out);
}

cl_int clGetMemObjectInfo(cl_mem buffer, cl_mem_info name, ANSWER) {
    BEGIN();
    const Object *object = use(buffer, MEMORY);
    const bool is_buffer = object && object->size > 0;
    cl_uint maps = 0;
    for (const Mapping *mapping = is_buffer ? object->mappings : NULL; mapping;
         mapping = mapping->next)
        maps++;
    return END(
        is_buffer && name == CL_MEM_FLAGS      ? GIVE(cl_mem_flags, object->flags)
        : is_buffer && name == CL_MEM_HOST_PTR ? GIVE(void *, object->host_pointer)
        : maps > 0 && name == CL_MEM_MAP_COUNT
            ? GIVE(cl_uint, maps)
            : lend_answer(REAL(clGetMemObjectInfo)(live(buffer), name, PASS_ANSWER), room, value));
}

cl_int clSetMemObjectDestructorCallback(cl_mem buffer, void (*notify)(cl_mem, void *), void *data) {
    BEGIN();
    Object *object = use(buffer, MEMORY);
    if (object)
        object->has_destructor = true;
    return END(REAL(clSetMemObjectDestructorCallback)(live(buffer), notify, data));
}

// Whether an H100 lists that format of image, and this driver does not.
static bool is_only_on_gpu(cl_context context, const cl_image_format *format) {
    cl_image_format known[256] = {{0}};
    REAL(clGetSupportedImageFormats)
    (context, CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE2D, 256, known, NULL);
    for (size_t i = 0; i < 256; i++)
        if (memcmp(&known[i], format, sizeof *format) == 0)
            return false;
    const cl_channel_order order = format->image_channel_order;
    const cl_channel_type type = format->image_channel_data_type;
    const bool is_real = (type >= CL_SNORM_INT16 && type <= CL_UNORM_INT16) ||
                         type == CL_HALF_FLOAT || type == CL_FLOAT,
               is_integer = type >= CL_SIGNED_INT8 && type <= CL_UNSIGNED_INT32;
    switch (order) {
    case CL_R:
    case CL_A:
    case CL_RG:
    case CL_RA:
    case CL_RGBA:
        return is_real || is_integer;
    case CL_LUMINANCE:
    case CL_INTENSITY:
        return is_real;
    case CL_BGRA:
    case CL_ARGB:
        return (type >= CL_SNORM_INT8 && type <= CL_UNORM_INT8) || type == CL_SIGNED_INT8 ||
               type == CL_UNSIGNED_INT8;
    case CL_DEPTH:
        return type == CL_FLOAT || type == CL_UNORM_INT16;
    default:
        return order == CL_sRGBA && type == CL_UNORM_INT8;
    }
}

// ---- transfers ----------------------------------------------------------------------------------

static bool is_forbidden(cl_mem buffer, Apartness direction) {
    const Object *object = find_object(buffer);
    return object && object->flags & (CL_MEM_HOST_NO_ACCESS |
                                      (direction == APART_LATE_READ ? CL_MEM_HOST_WRITE_ONLY
                                                                    : CL_MEM_HOST_READ_ONLY));
}

// A size of 0 stands for a store that Oclgrind makes in several steps.
static cl_mem stored(cl_mem buffer, size_t size) {
    const Object *object = find_object(buffer);
    if (!object || size < object->size)
        note_seen(SEEN_PARTIAL_STORE);
    return live(buffer);
}

#define PASS_ON_TRANSFER(name, direction, checked, parameters, arguments)                          \
    cl_int name(cl_command_queue queue, cl_mem buffer, cl_bool blocks, UNBRACKET parameters,       \
                WAITS) {                                                                           \
        Command command;                                                                           \
        BEGIN_COMMAND();                                                                           \
        blocks = start_transfer(&command, queue, blocks, direction, wait_count, waits);            \
        const cl_int status = is_forbidden(buffer, direction)                                      \
                                  ? CL_INVALID_OPERATION                                           \
                                  : REAL(name)(queue, checked, blocks, UNBRACKET arguments,        \
                                               command.wait_count, command.waits, event);          \
        return END(collect_times(end_command(&command, status, event, 0)));                        \
    }

// clang-format off
#define RECTANGLE const size_t *from, const size_t *to, const size_t *region, size_t a, size_t b, size_t c, size_t d
#define PASS_RECTANGLE from, to, region, a, b, c, d
#define PIXELS const size_t *origin, const size_t *region, size_t row, size_t slice
#define PASS_PIXELS origin, region, row, slice

PASS_ON_TRANSFER(clEnqueueReadBuffer, APART_LATE_READ, touch(buffer, at, size, READS), (size_t at, size_t size, void *host), (at, size, host))
PASS_ON_TRANSFER(clEnqueueWriteBuffer, APART_LATE_WRITE, touch(stored(buffer, size), at, size, WRITES), (size_t at, size_t size, const void *host), (at, size, host))
PASS_ON_TRANSFER(clEnqueueReadBufferRect, APART_LATE_READ, live(buffer), (RECTANGLE, void *host), (PASS_RECTANGLE, host))
PASS_ON_TRANSFER(clEnqueueWriteBufferRect, APART_LATE_WRITE, stored(buffer, 0), (RECTANGLE, const void *host), (PASS_RECTANGLE, host))
PASS_ON_TRANSFER(clEnqueueReadImage, APART_LATE_READ, live(buffer), (PIXELS, void *host), (PASS_PIXELS, host))
PASS_ON_TRANSFER(clEnqueueWriteImage, APART_LATE_WRITE, live(buffer), (PIXELS, const void *host), (PASS_PIXELS, host))

PASS_ON_COMMAND(clEnqueueCopyBuffer, false, (cl_mem x, cl_mem y, size_t i, size_t j, size_t size,), (touch(x, i, size, READS), touch(stored(y, size), j, size, WRITES), i, j, size,))
PASS_ON_COMMAND(clEnqueueCopyBufferRect, false, (cl_mem x, cl_mem y, RECTANGLE,), (live(x), stored(y, 0), PASS_RECTANGLE,))
PASS_ON_COMMAND(clEnqueueFillBuffer, false, (cl_mem x, const void *pattern, size_t step, size_t at, size_t size,), (touch(stored(x, step), at, size, WRITES), pattern, step, at, size,))
PASS_ON_COMMAND(clEnqueueFillImage, false, (cl_mem x, const void *colour, const size_t *at, const size_t *region,), (live(x), colour, at, region,))
PASS_ON_COMMAND(clEnqueueCopyImage, false, (cl_mem x, cl_mem y, const size_t *from, const size_t *to, const size_t *region,), (live(x), live(y), from, to, region,))
PASS_ON_COMMAND(clEnqueueCopyImageToBuffer, false, (cl_mem x, cl_mem y, const size_t *from, const size_t *region, size_t to,), (live(x), live(y), from, region, to,))
PASS_ON_COMMAND(clEnqueueCopyBufferToImage, false, (cl_mem x, cl_mem y, size_t from, const size_t *to, const size_t *region,), (live(x), live(y), from, to, region,))
PASS_ON_COMMAND(clEnqueueMigrateMemObjects, false, (cl_uint count, const cl_mem *list, cl_mem_migration_flags flags,), (count, list, flags,))
// Shared virtual memory is the driver's own. Its commands only let the earlier ones run.
PASS_ON_COMMAND(clEnqueueSVMMap, true, (cl_bool blocks, cl_map_flags flags, void *at, size_t size,), (blocks, flags, at, size,))
PASS_ON_COMMAND(clEnqueueSVMUnmap, true, (void *at,), (at,))
PASS_ON_COMMAND(clEnqueueSVMMemcpy, true, (cl_bool blocks, void *to, const void *from, size_t size,), (blocks, to, from, size,))
PASS_ON_COMMAND(clEnqueueSVMMemFill, true, (void *at, const void *pattern, size_t step, size_t size,), (at, pattern, step, size,))

#define PASS_ON_IMAGE(name, parameters, arguments)                                                 \
    cl_mem name(cl_context context, cl_mem_flags flags, const cl_image_format *format, UNBRACKET parameters, void *host, cl_int *out) { \
        cl_int status;                                                                             \
        BEGIN();                                                                                   \
        use(context, CONTEXT);                                                                     \
        note_seen(SEEN_PARTIAL_STORE);                                                             \
        cl_mem image = REAL(name)(context, flags, format, UNBRACKET arguments, host, &status);     \
        if (!image && format && !notebook->is_real_gpu && is_only_on_gpu(context, format))         \
            note_seen(SEEN_LACKED_FORMAT);                                                         \
        add_object((Object){image, MEMORY, .has_destructor = true});                               \
        return END_WITH(image, status, out);                                                       \
    }

PASS_ON_IMAGE(clCreateImage, (const cl_image_desc *shape), (shape))
PASS_ON_IMAGE(clCreateImage2D, (size_t width, size_t height, size_t row), (width, height, row))
PASS_ON_IMAGE(clCreateImage3D, (size_t width, size_t height, size_t depth, size_t row, size_t slice), (width, height, depth, row, slice))
// clang-format on

#endif
#endif
