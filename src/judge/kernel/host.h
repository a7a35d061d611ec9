// The process that builds and launches a student's kernels. protocol.h says how it is driven.
#ifndef JUDGE_KERNEL_HOST_H
#define JUDGE_KERNEL_HOST_H

#include "../../os/files.h"
#include "protocol.h"

#include "../notebook.h"

#include <sys/socket.h>

#define UNFUSED "#pragma OPENCL FP_CONTRACT OFF\n#line 1\n"

typedef struct {
    Device device;
    Notebook *notebook;
    cl_kernel kernels[MAX_KERNELS];
} Host;

static bool receive_all(void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        const ssize_t got = read(STDIN_FILENO, (char *)bytes + done, size - done);
        if (got == 0 || (got < 0 && errno != EINTR))
            return false;
        done += got > 0 ? (size_t)got : 0;
    }
    return true;
}

// Linux would count the bytes of a write() towards the limit on what a submission writes.
static bool send_all(const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        const ssize_t sent = send(STDIN_FILENO, (const char *)bytes + done, size - done, 0);
        if (sent < 0 && errno != EINTR)
            return false;
        done += sent > 0 ? (size_t)sent : 0;
    }
    return true;
}

// ---- arrays -------------------------------------------------------------------------------------

// What the guard zones hold differs from array to array, so that copying one to another shows.
static inline unsigned char guard_byte(uint32_t array) {
    return (unsigned char)(0x6B - array);
}

// An array between its guard zones.
typedef struct {
    unsigned char *copy; // of all three, on the host
    size_t size;
    cl_mem whole, inner;
} GuardedArray;

static bool receive_array(Device *device, GuardedArray *array, const Order *order, uint32_t index) {
    const size_t bytes = order->bytes[index], guard = order->guard_bytes;
    const size_t size = max64(bytes + 2 * guard, 1); // a buffer cannot be empty
    *array = (GuardedArray){malloc(size), size, NULL, NULL};
    if (!array->copy)
        return record_status(device, "malloc", CL_OUT_OF_HOST_MEMORY);
    memset(array->copy, guard_byte(index), size);
    if (order->has_nans || order->is_zeroed[index]) // the first is a NaN in any real type
        memset(array->copy + guard, order->is_zeroed[index] ? 0 : 0xFF, bytes);
    if (order->uses[index] == ARRAY_SENT && !receive_all(array->copy + guard, bytes))
        return false;
    if (order->is_only_counted) { // the arrays are large, and Oclgrind needs no copy of its own
        CREATE(device, array->whole, clCreateBuffer, device->context, CL_MEM_USE_HOST_PTR, size,
               array->copy);
        return device_ok(device);
    }
    CREATE(device, array->whole, clCreateBuffer, device->context, CL_MEM_READ_WRITE, size, NULL);
    if (guard > 0)
        CREATE(device, array->inner, clCreateSubBuffer, array->whole, CL_MEM_READ_WRITE,
               CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){guard, max64(bytes, 1)});
    CALL(device, clEnqueueWriteBuffer, device->queue, array->whole, CL_TRUE, 0, size, array->copy,
         0, NULL, NULL);
    return device_ok(device);
}

static void find_stray_write(const GuardedArray *array, size_t guard, uint32_t index,
                             StrayWrite *stray) {
    const unsigned char *before = array->copy, *after = array->copy + array->size - guard;
    if (guard == 0 || (*before == guard_byte(index) && memcmp(before, before + 1, guard - 1) == 0 &&
                       memcmp(before, after, guard) == 0))
        return;
    for (size_t i = 0; i < 2 * guard && !stray->has_happened; i++) {
        const size_t at = i < guard ? array->size - guard + i : 2 * guard - 1 - i; // outwards
        if (array->copy[at] != guard_byte(index))
            *stray = (StrayWrite){true, index, (int64_t)at - (int64_t)guard};
    }
}

static bool return_arrays(Device *device, const GuardedArray *arrays, const Order *order) {
    StrayWrite stray = {0};
    for (uint32_t i = 0; i < MAX_VARIABLES; i++) {
        if (!arrays[i].copy)
            continue;
        CALL(device, clEnqueueReadBuffer, device->queue, arrays[i].whole, CL_TRUE, 0,
             arrays[i].size, arrays[i].copy, 0, NULL, NULL);
        find_stray_write(&arrays[i], order->guard_bytes, i, &stray);
    }
    bool is_sent = device_ok(device) && send_all(&stray, sizeof stray);
    for (uint32_t i = 0; i < MAX_VARIABLES && is_sent; i++)
        if (order->uses[i] == ARRAY_SENT)
            is_sent = send_all(arrays[i].copy + order->guard_bytes, order->bytes[i]);
    return is_sent;
}

// ---- launches -----------------------------------------------------------------------------------

static void set_arguments(Host *host, const Order *order, const OrderedLaunch *ordered,
                          const GuardedArray *arrays) {
    cl_kernel kernel = host->kernels[ordered->kernel];
    for (cl_uint i = 0; i < ordered->argument_count; i++) {
        const OrderedArgument *argument = &ordered->arguments[i];
        const GuardedArray *array = &arrays[argument->value % MAX_VARIABLES];
        if (argument->passing == PASS_VALUE || argument->passing == PASS_LOCAL)
            CALL(&host->device, clSetKernelArg, kernel, i, argument->bytes,
                 argument->passing == PASS_VALUE ? &argument->value : NULL);
        else
            CALL(&host->device, clSetKernelArg, kernel, i, sizeof(cl_mem),
                 array->inner ? &array->inner : &array->whole);
        if (argument->passing == PASS_CONSTANT_ARRAY &&
            order->bytes[argument->value] > GPU_CONSTANT_BYTES)
            *host->notebook->seen[SEEN_LARGE_CONSTANT] = '*';
    }
    cl_ulong local_bytes = 0;
    clGetKernelWorkGroupInfo(kernel, host->device.info->id, CL_KERNEL_LOCAL_MEM_SIZE,
                             sizeof local_bytes, &local_bytes, NULL);
    if (local_bytes > GPU_LOCAL_BYTES + 64) // NVIDIA's driver adds a few bytes of its own
        *host->notebook->seen[SEEN_LARGE_LOCAL] = '*';
}

static void enqueue_launch(Host *host, const OrderedLaunch *ordered) {
    Device *device = &host->device;
    const size_t *group = ordered->group;
    if (!device_ok(device) || ordered->items[0] * ordered->items[1] * ordered->items[2] == 0)
        return;
    record_status(device, "clEnqueueNDRangeKernel", check_group(host->notebook, group));
    CALL(device, clEnqueueNDRangeKernel, device->queue, host->kernels[ordered->kernel],
         ordered->dimensions, NULL, ordered->items, group, 0, NULL, next_event(device));
    command_was_queued(device);
    if (!device_ok(device))
        snprintf(host->notebook->detail, sizeof host->notebook->detail,
                 "work-groups of %zu x %zu x %zu", group[0], group[1], group[2]);
}

// From the start of the first launch to the end of the last, by the device's clock, or else 0.
static double time_launches(const Device *device) {
    cl_ulong start = 0, end = 0;
    if (device->queued == 0 ||
        clGetEventProfilingInfo(device->events[0], CL_PROFILING_COMMAND_START, sizeof start, &start,
                                NULL) != CL_SUCCESS ||
        clGetEventProfilingInfo(device->events[device->queued - 1], CL_PROFILING_COMMAND_END,
                                sizeof end, &end, NULL) != CL_SUCCESS)
        return 0;
    return 1e-9 * (double)(end - start);
}

static bool launch_on_signal(Host *host, const Order *order, const GuardedArray *arrays) {
    char byte = 0;
    set_arguments(host, order, &order->launches[0], arrays);
    if (!device_ok(&host->device) || !send_all(&byte, 1) || !receive_all(&byte, 1))
        return false;
    for (size_t i = 0; i < order->launch_count; i++) {
        if (i > 0)
            set_arguments(host, order, &order->launches[i], arrays);
        enqueue_launch(host, &order->launches[i]);
    }
    CALL(&host->device, clFinish, host->device.queue);
    const double seconds = time_launches(&host->device);
    check_commands(&host->device);
    return device_ok(&host->device) && send_all(&seconds, sizeof seconds);
}

static bool obey_order(Host *host, const Order *order) {
    Device *device = &host->device;
    GuardedArray arrays[MAX_VARIABLES] = {{0}};
    bool has_worked = true;
    for (uint32_t i = 0; i < MAX_VARIABLES && has_worked; i++)
        has_worked = order->uses[i] == ARRAY_NONE || receive_array(device, &arrays[i], order, i);
    has_worked = has_worked && launch_on_signal(host, order, arrays) &&
                 (order->is_only_counted || return_arrays(device, arrays, order));
    for (uint32_t i = 0; i < MAX_VARIABLES; i++) {
        if (arrays[i].inner)
            CALL(device, clReleaseMemObject, arrays[i].inner);
        if (arrays[i].whole)
            CALL(device, clReleaseMemObject, arrays[i].whole);
        free(arrays[i].copy);
    }
    return has_worked;
}

// ---- building -----------------------------------------------------------------------------------

static void read_signature(cl_kernel kernel, cl_device_id device, Signature *signature) {
    size_t group[3] = {0};
    clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, MAX_NAME - 1, signature->name, NULL);
    clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof(cl_uint), &signature->parameter_count, NULL);
    clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof group, group,
                             NULL);
    for (size_t i = 0; i < 3; i++)
        signature->group[i] = (uint32_t)group[i];
    for (cl_uint i = 0; i < min32(signature->parameter_count, MAX_ARGUMENTS); i++) {
        Parameter *parameter = &signature->parameters[i];
        clGetKernelArgInfo(kernel, i, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof(cl_uint),
                           &parameter->space, NULL);
        clGetKernelArgInfo(kernel, i, CL_KERNEL_ARG_TYPE_NAME, sizeof parameter->type - 1,
                           parameter->type, NULL);
        cl_kernel_arg_type_qualifier qualifiers = 0;
        clGetKernelArgInfo(kernel, i, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof qualifiers, &qualifiers,
                           NULL);
        parameter->is_const = (qualifiers & CL_KERNEL_ARG_TYPE_CONST) != 0;
    }
}

// Includes are looked for beside the kernel, and then at the top. The host goes to the kernel's
// folder, so that no name of the student's becomes an option. Returns the way back up.
static Path enter_folder_of(const char *file) {
    Path top = {"."};
    for (const char *at = chdir(folder_of(file).text) == 0 ? file : ""; (at = strchr(at, '/'));
         at++)
        append(top.text, sizeof top.text, "/..");
    return top;
}

static bool build_kernels(Host *host, const char *file, const char *macros) {
    Device *device = &host->device;
    cl_program program = NULL;
    const Text source = read_file(file, MAX_SOURCE_BYTES);
    const char *text = skip_byte_order_mark(source.bytes);
    char options[256 + MAX_MACROS * sizeof(Macro)] = "", names[MAX_KERNELS * MAX_NAME] = "",
                                    *rest = names;
    append(options, sizeof options, DEFAULT_LANGUAGE " -cl-kernel-arg-info -I . -I %s%s %s",
           enter_folder_of(file).text, macros, host->notebook->build_options);
    note_source(host->notebook, text);
    if (host->notebook->is_under_oclgrind)
        simplify_for_oclgrind(source.bytes);
    char *whole = NULL;
    if (asprintf(&whole, "%s%s%s", host->notebook->is_unfused ? UNFUSED : "",
                 prelude_for(host->notebook, text), text) < 0)
        return record_status(device, "malloc", CL_OUT_OF_HOST_MEMORY);
    CREATE(device, program, clCreateProgramWithSource, device->context, 1, (const char *[]){whole},
           NULL);
    free(whole);
    CALL(device, clBuildProgram, program, 1, &device->info->id, options, NULL, NULL);
    free(source.bytes);
    if (device->status == CL_BUILD_PROGRAM_FAILURE)
        note_build_log(host->notebook, program, device->info->id);
    if (!device_ok(device))
        return false;

    static Signatures signatures;
    clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, sizeof names - 1, names, NULL);
    for (const char *name; signatures.count < MAX_KERNELS && (name = strsep(&rest, ";"));)
        if ((host->kernels[signatures.count] = clCreateKernel(program, name, NULL))) {
            read_signature(host->kernels[signatures.count], device->info->id,
                           &signatures.at[signatures.count]);
            signatures.count++;
        }
    return send_all(&signatures, sizeof signatures);
}

// It keeps the driver's signal handlers: PoCL's lets a kernel divide by zero, as a GPU would.
__attribute__((noreturn)) static void be_kernel_host(const char *file, const char *macros) {
    DeviceInfo info = {0};
    Host host = {closed_device(&info, (DeviceSettings){0}), open_notebook(NOTEBOOK_FD), {0}};
    Order *order = NEW(Order);
    if (!host.notebook)
        _exit(EXIT_FAILURE);
    enlarge_stacks();
    host.device.settings.is_profiled = host.notebook->is_real_gpu;
    info.id = find_chosen_device(host.notebook, clGetPlatformIDs, clGetPlatformInfo, clGetDeviceIDs,
                                 &info.platform);
    if (!info.id)
        record_status(&host.device, "clGetDeviceIDs", CL_DEVICE_NOT_FOUND);
    device_open(&host.device);
    if (build_kernels(&host, file, macros))
        while (receive_all(order, sizeof *order) && obey_order(&host, order))
            continue;
    note_failure(host.notebook, host.device.failed_call, host.device.status);
    _exit(!device_ok(&host.device));
}

#endif
