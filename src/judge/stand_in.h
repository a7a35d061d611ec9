// The stand-in GPU. The judge compiles this file with -DSTAND_IN and links it into each program,
// where the linker's --wrap sends the program's OpenCL calls through it.
//
// The program then sees one platform with as many GPUs as --pretend-gpus says, and each is the one
// chosen device. Calls take turns, since Oclgrind allows only one thread. The first that fails goes
// into the notebook, because students' programs seldom check.
#ifndef JUDGE_STAND_IN_H
#define JUDGE_STAND_IN_H

// clang-format off
// These have functions of their own below.
#define FOR_EACH_CHANGED_CALL(DO) \
    DO(clGetPlatformIDs) DO(clGetDeviceIDs) DO(clGetDeviceInfo) DO(clCreateContext) \
    DO(clCreateContextFromType) DO(clGetContextInfo) DO(clBuildProgram) DO(clCreateKernel) \
    DO(clSetKernelArg) DO(clEnqueueNDRangeKernel)

// These are passed on as they are: the name, the parameters and the arguments.
#define FOR_EACH_PLAIN_CALL(DO) \
    DO(clFinish, (cl_command_queue q), (q)) \
    DO(clFlush, (cl_command_queue q), (q)) \
    DO(clWaitForEvents, (cl_uint n, const cl_event *list), (n, list)) \
    DO(clEnqueueReadBuffer, (cl_command_queue q, cl_mem m, cl_bool b, size_t at, size_t size, void *to, WAITS), (q, m, b, at, size, to, PASS_WAITS)) \
    DO(clEnqueueWriteBuffer, (cl_command_queue q, cl_mem m, cl_bool b, size_t at, size_t size, const void *from, WAITS), (q, m, b, at, size, from, PASS_WAITS)) \
    DO(clEnqueueCopyBuffer, (cl_command_queue q, cl_mem from, cl_mem to, size_t i, size_t j, size_t size, WAITS), (q, from, to, i, j, size, PASS_WAITS)) \
    DO(clEnqueueFillBuffer, (cl_command_queue q, cl_mem m, const void *value, size_t step, size_t at, size_t size, WAITS), (q, m, value, step, at, size, PASS_WAITS)) \
    DO(clEnqueueUnmapMemObject, (cl_command_queue q, cl_mem m, void *mapped, WAITS), (q, m, mapped, PASS_WAITS)) \
    DO(clGetProgramBuildInfo, (cl_program p, cl_device_id d, cl_program_build_info name, ANSWER), (p, d, name, PASS_ANSWER)) \
    DO(clGetKernelWorkGroupInfo, (cl_kernel k, cl_device_id d, cl_kernel_work_group_info name, ANSWER), (k, d, name, PASS_ANSWER)) \
    DO(clGetEventProfilingInfo, (cl_event e, cl_profiling_info name, ANSWER), (e, name, PASS_ANSWER)) \
    DO(clReleaseEvent, (cl_event e), (e)) \
    DO(clReleaseMemObject, (cl_mem m), (m)) \
    DO(clReleaseKernel, (cl_kernel k), (k)) \
    DO(clReleaseProgram, (cl_program p), (p)) \
    DO(clReleaseCommandQueue, (cl_command_queue q), (q)) \
    DO(clReleaseContext, (cl_context c), (c))

// Likewise, for calls that return an object and take a place for the status last.
#define FOR_EACH_CREATING_CALL(DO) \
    DO(clCreateCommandQueue, cl_command_queue, (cl_context c, cl_device_id d, cl_command_queue_properties p, cl_int *out), (c, d, p, &status)) \
    DO(clCreateCommandQueueWithProperties, cl_command_queue, (cl_context c, cl_device_id d, const cl_queue_properties *p, cl_int *out), (c, d, p, &status)) \
    DO(clCreateProgramWithSource, cl_program, (cl_context c, cl_uint n, const char **texts, const size_t *sizes, cl_int *out), (c, n, texts, sizes, &status)) \
    DO(clCreateBuffer, cl_mem, (cl_context c, cl_mem_flags flags, size_t size, void *host, cl_int *out), (c, flags, size, host, &status)) \
    DO(clCreateSubBuffer, cl_mem, (cl_mem m, cl_mem_flags flags, cl_buffer_create_type type, const void *region, cl_int *out), (m, flags, type, region, &status)) \
    DO(clEnqueueMapBuffer, void *, (cl_command_queue q, cl_mem m, cl_bool b, cl_map_flags flags, size_t at, size_t size, WAITS, cl_int *out), (q, m, b, flags, at, size, PASS_WAITS, &status))
// clang-format on

#ifndef STAND_IN

#include "../core/base.h"

EMBED_THIS_FILE(stand_in_source)

#define WRAP_NAME(name) ",--wrap=" #name
#define WRAP_ROW(name, ...) WRAP_NAME(name)
#define STAND_IN_LINKER_OPTION                                                                     \
    "-Wl" FOR_EACH_CHANGED_CALL(WRAP_NAME) FOR_EACH_PLAIN_CALL(WRAP_ROW)                           \
        FOR_EACH_CREATING_CALL(WRAP_ROW)

#else

#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 200
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include "notebook.h"

#include <pthread.h>

#define WAITS cl_uint wait_count, const cl_event *waits, cl_event *event
#define PASS_WAITS wait_count, waits, event
#define ANSWER size_t room, void *value, size_t *size
#define PASS_ANSWER room, value, size

// The linker chooses these names.
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses)
#define DECLARE(name) __typeof__(name) __real_##name, __wrap_##name;
#define DECLARE_ROW(name, ...) DECLARE(name)
FOR_EACH_CHANGED_CALL(DECLARE)
FOR_EACH_PLAIN_CALL(DECLARE_ROW)
FOR_EACH_CREATING_CALL(DECLARE_ROW)

static pthread_mutex_t turn = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static Notebook *notebook;
static cl_platform_id platform;
static cl_device_id device;
static cl_uint context_size; // how many GPUs the program thinks that its latest context has

// Before main, in case the program closes the descriptor.
__attribute__((constructor)) static void start(void) {
    notebook = open_notebook();
    if (!notebook)
        exit(EXIT_FAILURE);
}

static void begin_call(void) {
    pthread_mutex_lock(&turn);
    if (!device)
        device =
            find_chosen_device(notebook, __real_clGetPlatformIDs, __real_clGetDeviceIDs, &platform);
}

// `out` is where the program wants the status too, or NULL.
static cl_int end_call(const char *name, cl_int status, cl_int *out) {
    note_failure(notebook, name, status);
    pthread_mutex_unlock(&turn);
    if (out)
        *out = status;
    return status;
}

#define PASS_ON(name, parameters, arguments)                                                       \
    cl_int __wrap_##name parameters {                                                              \
        begin_call();                                                                              \
        return end_call(#name, __real_##name arguments, NULL);                                     \
    }

#define PASS_ON_CREATING(name, type, parameters, arguments)                                        \
    type __wrap_##name parameters {                                                                \
        cl_int status = CL_SUCCESS;                                                                \
        begin_call();                                                                              \
        type object = __real_##name arguments;                                                     \
        end_call(#name, status, out);                                                              \
        return object;                                                                             \
    }

FOR_EACH_PLAIN_CALL(PASS_ON)
FOR_EACH_CREATING_CALL(PASS_ON_CREATING)

// ---- one platform, with some GPUs ---------------------------------------------------------------

cl_int __wrap_clGetPlatformIDs(cl_uint room, cl_platform_id *ids, cl_uint *count) {
    begin_call();
    if (ids && room > 0)
        ids[0] = platform;
    if (count)
        *count = 1;
    return end_call("clGetPlatformIDs",
                    device && (!ids || room > 0) ? CL_SUCCESS : CL_INVALID_VALUE, NULL);
}

cl_int __wrap_clGetDeviceIDs(cl_platform_id id, cl_device_type type, cl_uint room,
                             cl_device_id *ids, cl_uint *count) {
    (void)type;
    begin_call();
    for (cl_uint i = 0; ids && i < room && i < notebook->gpus; i++)
        ids[i] = device;
    if (count)
        *count = notebook->gpus;
    notebook->gpus_asked_for =
        ids ? room : notebook->gpus + 1; // a program that counts may want more
    return end_call("clGetDeviceIDs", id && id != platform ? CL_INVALID_PLATFORM : CL_SUCCESS,
                    NULL);
}

cl_int __wrap_clGetDeviceInfo(cl_device_id id, cl_device_info name, ANSWER) {
    begin_call();
    const cl_int status =
        id == device ? __real_clGetDeviceInfo(id, name, PASS_ANSWER) : CL_INVALID_DEVICE;
    if (status == CL_SUCCESS && name == CL_DEVICE_TYPE && value)
        *(cl_device_type *)value = CL_DEVICE_TYPE_GPU;
    return end_call("clGetDeviceInfo", status, NULL);
}

// A program that expects more GPUs than it was given passes whatever the rest of its array holds.
static cl_int check_devices(cl_uint count, const cl_device_id *ids) {
    for (cl_uint i = 0; ids && i < count; i++) {
        if (ids[i] == device && i < notebook->gpus)
            continue;
        if (notebook->status == CL_SUCCESS)
            snprintf(notebook->detail, sizeof notebook->detail, "it uses %u GPUs, and was given %u",
                     count, notebook->gpus);
        return CL_INVALID_DEVICE;
    }
    return CL_SUCCESS;
}

typedef void Notify(const char *, const void *, size_t, void *);

cl_context __wrap_clCreateContext(const cl_context_properties *properties, cl_uint count,
                                  const cl_device_id *ids, Notify *notify, void *data,
                                  cl_int *out) {
    begin_call();
    cl_int status = count > 0 && ids ? check_devices(count, ids) : CL_INVALID_VALUE;
    cl_context context =
        status ? NULL : __real_clCreateContext(properties, 1, &device, notify, data, &status);
    context_size = count;
    notebook->contexts++;
    end_call("clCreateContext", status, out);
    return context;
}

cl_context __wrap_clCreateContextFromType(const cl_context_properties *properties,
                                          cl_device_type type, Notify *notify, void *data,
                                          cl_int *out) {
    cl_device_id first = NULL;
    __wrap_clGetDeviceIDs(NULL, type, 1, &first, NULL);
    cl_context context = __wrap_clCreateContext(properties, 1, &first, notify, data, out);
    context_size = notebook->gpus;
    return context;
}

cl_int __wrap_clGetContextInfo(cl_context context, cl_context_info name, ANSWER) {
    begin_call();
    const cl_int status = __real_clGetContextInfo(context, name, PASS_ANSWER);
    if (status == CL_SUCCESS && name == CL_CONTEXT_NUM_DEVICES && value)
        *(cl_uint *)value = context_size;
    if (status == CL_SUCCESS && name == CL_CONTEXT_DEVICES) {
        for (size_t i = 0; value && i < context_size && i < room / sizeof(cl_device_id); i++)
            ((cl_device_id *)value)[i] = device;
        if (size)
            *size = context_size * sizeof(cl_device_id);
    }
    return end_call("clGetContextInfo", status, NULL);
}

// ---- calls whose failures deserve more words ----------------------------------------------------

// NVIDIA looks for a kernel's #include files in the current folder, and not every driver does.
cl_int __wrap_clBuildProgram(cl_program program, cl_uint count, const cl_device_id *ids,
                             const char *options, void (*notify)(cl_program, void *), void *data) {
    begin_call();
    char *all_options = NULL;
    cl_int status = check_devices(count, ids);
    if (asprintf(&all_options, "%s -I .", options ? options : "") < 0)
        return end_call("clBuildProgram", CL_OUT_OF_HOST_MEMORY, NULL);
    if (status == CL_SUCCESS)
        status = __real_clBuildProgram(program, 1, &device, all_options, notify, data);
    if (note_failure(notebook, "clBuildProgram", status) && program)
        note_build_log(notebook, __real_clGetProgramBuildInfo, program, device);
    free(all_options);
    return end_call("clBuildProgram", status, NULL);
}

cl_kernel __wrap_clCreateKernel(cl_program program, const char *name, cl_int *out) {
    cl_int status = CL_SUCCESS;
    begin_call();
    cl_kernel kernel = __real_clCreateKernel(program, name, &status);
    if (note_failure(notebook, "clCreateKernel", status) && status == CL_INVALID_KERNEL_NAME) {
        char names[4096] = "";
        clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, sizeof names - 1, names, NULL);
        snprintf(notebook->detail, sizeof notebook->detail,
                 "it asks for \"%.60s\", and the file has %.150s", name,
                 *names ? names : "no kernel");
    }
    end_call("clCreateKernel", status, out);
    return kernel;
}

cl_int __wrap_clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void *value) {
    begin_call();
    const cl_int status = __real_clSetKernelArg(kernel, index, size, value);
    if (note_failure(notebook, "clSetKernelArg", status))
        snprintf(notebook->detail, sizeof notebook->detail, "argument %u, with size %zu", index,
                 size);
    return end_call("clSetKernelArg", status, NULL);
}

// PoCL can abort when two queues run one kernel at once, so launches on several GPUs take turns
// too.
cl_int __wrap_clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                     const size_t *offset, const size_t *items, const size_t *group,
                                     WAITS) {
    begin_call();
    const cl_int status =
        __real_clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, items, group, PASS_WAITS);
    notebook->launches += status == CL_SUCCESS;
    if (status == CL_SUCCESS && notebook->gpus > 1 && wait_count == 0)
        __real_clFinish(queue);
    if (note_failure(notebook, "clEnqueueNDRangeKernel", status) && items && group)
        snprintf(notebook->detail, sizeof notebook->detail,
                 "global size %zu x %zu, local size %zu x %zu", items[0],
                 dimensions > 1 ? items[1] : 1, group[0], dimensions > 1 ? group[1] : 1);
    return end_call("clEnqueueNDRangeKernel", status, NULL);
}

// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses)
#endif

#endif
