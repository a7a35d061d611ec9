// One platform, with as many GPUs as --pretend-gpus says. Each is the one chosen device, with a
// GPU's limits.
#ifndef STAND_IN_DEVICES_H
#define STAND_IN_DEVICES_H
#ifdef EMBED_THIS_FILE
EMBED_THIS_FILE(stand_in_devices)
#else

#include "objects.h"

// The first GPU has the driver's own handle, and the others have addresses in this array.
static void *pretended[MAX_GPUS];

static cl_device_id nth_gpu(cl_uint nth) {
    return nth == 0 ? device : (cl_device_id)(void *)&pretended[nth];
}

// The driver's handle for one of the GPUs, or NULL for anything else.
static cl_device_id real_device(cl_device_id id) {
    for (cl_uint i = 0; i < notebook->gpus; i++)
        if (id == nth_gpu(i))
            return device;
    return NULL;
}

// A program that expects more GPUs than it was given passes whatever the rest of its array holds.
static cl_int check_devices(cl_uint count, const cl_device_id *ids) {
    if ((count == 0) != (ids == NULL))
        return CL_INVALID_VALUE;
    for (cl_uint i = 0; i < count; i++) {
        if (real_device(ids[i]))
            continue;
        if (has_failed_first(current_call, CL_INVALID_DEVICE) && count > notebook->gpus)
            snprintf(notebook->detail, sizeof notebook->detail, "it uses %u GPUs, and was given %u",
                     count, notebook->gpus);
        return CL_INVALID_DEVICE;
    }
    return CL_SUCCESS;
}

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id *ids, cl_uint *count) {
    BEGIN();
    if (ids && room > 0)
        ids[0] = platform;
    if (count)
        *count = 1;
    return END(device && (ids ? room > 0 : count != NULL) ? CL_SUCCESS : CL_INVALID_VALUE);
}

cl_int clGetPlatformInfo(cl_platform_id id, cl_platform_info name, ANSWER) {
    BEGIN();
    return END(id && id != platform ? CL_INVALID_PLATFORM
                                    : REAL(clGetPlatformInfo)(platform, name, PASS_ANSWER));
}

// Whatever type is asked for, the same devices answer.
cl_int clGetDeviceIDs(cl_platform_id id, cl_device_type type, cl_uint room, cl_device_id *ids,
                      cl_uint *count) {
    BEGIN();
    const cl_uint gpus = type == CL_DEVICE_TYPE_DEFAULT ? 1 : notebook->gpus;
    for (cl_uint i = 0; ids && i < room && i < gpus; i++)
        ids[i] = nth_gpu(i);
    if (count)
        *count = gpus;
    notebook->gpus_asked_for = ids ? room : gpus + 1; // a program that counts may want more
    return END(id && id != platform ? CL_INVALID_PLATFORM
               : ids && room == 0   ? CL_INVALID_VALUE
                                    : CL_SUCCESS);
}

static bool asks_for_vector_width(cl_device_info name) {
    return (name >= CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR &&
            name <= CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE) ||
           (name >= CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR &&
            name <= CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE);
}

static cl_int describe_gpu(cl_device_info name, ANSWER) {
    if (!notebook->is_real_gpu && asks_for_vector_width(name))
        return GIVE(cl_uint, 1);
    switch (notebook->is_real_gpu && name != CL_DEVICE_PARTITION_MAX_SUB_DEVICES ? 0 : name) {
    case CL_DEVICE_TYPE:
        return GIVE(cl_device_type, CL_DEVICE_TYPE_GPU);
    case CL_DEVICE_MAX_COMPUTE_UNITS:
        return GIVE(cl_uint, GPU_UNITS);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
        return GIVE(size_t, GPU_GROUP_ITEMS);
    case CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
        return GIVE(size_t, GPU_WARP_ITEMS);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
        return give_answer((size_t[]){GPU_GROUP_ITEMS, GPU_GROUP_ITEMS, GPU_GROUP_DEPTH},
                           3 * sizeof(size_t), PASS_ANSWER);
    case CL_DEVICE_LOCAL_MEM_SIZE:
        return GIVE(cl_ulong, GPU_LOCAL_BYTES);
    case CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE:
        return GIVE(cl_ulong, GPU_CONSTANT_BYTES);
    case CL_DEVICE_LOCAL_MEM_TYPE:
        return GIVE(cl_device_local_mem_type, CL_LOCAL);
    case CL_DEVICE_HOST_UNIFIED_MEMORY:
    case CL_DEVICE_PARTITION_MAX_SUB_DEVICES:
        return GIVE(cl_uint, 0);
    case CL_DEVICE_PARTITION_PROPERTIES:
    case CL_DEVICE_PARTITION_AFFINITY_DOMAIN:
        return GIVE(cl_ulong, 0);
    case CL_DEVICE_EXECUTION_CAPABILITIES:
        return GIVE(cl_device_exec_capabilities, CL_EXEC_KERNEL);
    default:
        return REAL(clGetDeviceInfo)(device, name, PASS_ANSWER);
    }
}

cl_int clGetDeviceInfo(cl_device_id id, cl_device_info name, ANSWER) {
    BEGIN();
    return END(real_device(id) ? describe_gpu(name, PASS_ANSWER) : CL_INVALID_DEVICE);
}

// NOLINTBEGIN(readability-non-const-parameter)
cl_int clCreateSubDevices(cl_device_id id, const cl_device_partition_property *properties,
                          cl_uint room, cl_device_id *ids, cl_uint *count) {
    (void)properties, (void)room, (void)ids, (void)count;
    BEGIN();
    return END(real_device(id) ? CL_INVALID_VALUE : CL_INVALID_DEVICE);
}
// NOLINTEND(readability-non-const-parameter)

cl_int clRetainDevice(cl_device_id id) {
    BEGIN();
    return END(real_device(id) ? CL_SUCCESS : CL_INVALID_DEVICE);
}

cl_int clReleaseDevice(cl_device_id id) {
    BEGIN();
    return END(real_device(id) ? CL_SUCCESS : CL_INVALID_DEVICE);
}

// ---- contexts -----------------------------------------------------------------------------------

typedef void Notify(const char *, const void *, size_t, void *);

// A device that is named twice counts once.
static cl_context create_context(const cl_context_properties *properties, cl_uint count,
                                 const cl_device_id *ids, Notify *notify, void *data,
                                 cl_int *status) {
    cl_device_id distinct[MAX_GPUS];
    Object context = {.type = CONTEXT, .devices = distinct};
    notebook->contexts++;
    if ((*status = count > 0 ? check_devices(count, ids) : CL_INVALID_VALUE) != CL_SUCCESS)
        return NULL;
    for (cl_uint i = 0; i < count; i++) {
        cl_uint first = 0;
        while (ids[first] != ids[i])
            first++;
        if (first == i)
            distinct[context.device_count++] = ids[i];
    }
    context.handle = REAL(clCreateContext)(properties, 1, &device, notify, data, status);
    return add_object(context);
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint count,
                           const cl_device_id *ids, Notify *notify, void *data, cl_int *out) {
    cl_int status;
    BEGIN();
    cl_context context = create_context(properties, count, ids, notify, data, &status);
    return END_WITH(context, status, out);
}

cl_context clCreateContextFromType(const cl_context_properties *properties, cl_device_type type,
                                   Notify *notify, void *data, cl_int *out) {
    cl_device_id ids[MAX_GPUS];
    cl_uint count = 0;
    cl_int status;
    clGetDeviceIDs(NULL, type, MAX_GPUS, ids, &count);
    BEGIN();
    cl_context context = create_context(properties, count, ids, notify, data, &status);
    return END_WITH(context, status, out);
}

static cl_int give_devices(const Object *object, bool only_counts, ANSWER) {
    return only_counts ? GIVE(cl_uint, object->device_count)
                       : give_answer(object->devices, object->device_count * sizeof(cl_device_id),
                                     PASS_ANSWER);
}

cl_int clGetContextInfo(cl_context context, cl_context_info name, ANSWER) {
    BEGIN();
    const Object *object = use(context, CONTEXT);
    if (object && (name == CL_CONTEXT_NUM_DEVICES || name == CL_CONTEXT_DEVICES))
        return END(give_devices(object, name == CL_CONTEXT_NUM_DEVICES, PASS_ANSWER));
    return END(context ? REAL(clGetContextInfo)(context, name, PASS_ANSWER) : CL_INVALID_CONTEXT);
}

#endif
#endif
