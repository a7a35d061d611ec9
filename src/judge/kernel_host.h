// The process that builds and launches a student's kernel. protocol.h says how it is driven.
#ifndef JUDGE_KERNEL_HOST_H
#define JUDGE_KERNEL_HOST_H

#include "signature.h"

#include "notebook.h"
#include "source.h"

#define NO_DEADLINE 1e18

// What the guard zones hold differs from array to array, so that copying one to another shows.
static inline unsigned char guard_byte(uint32_t array) {
    return (unsigned char)(0x4B - array);
}

// An array between its guard zones.
typedef struct {
    unsigned char *copy; // of all three, on the host
    size_t size;
    cl_mem whole, inner;
} GuardedArray;

static bool receive_array(Device *device, GuardedArray *array, uint32_t index, size_t bytes,
                          size_t guard) {
    *array = (GuardedArray){malloc(bytes + 2 * guard), bytes + 2 * guard, NULL, NULL};
    if (!array->copy)
        return record_status(device, "malloc", CL_OUT_OF_HOST_MEMORY);
    memset(array->copy, guard_byte(index), array->size);
    if (!receive_by(STDIN_FILENO, array->copy + guard, bytes, NO_DEADLINE))
        return false;
    CREATE(device, array->whole, clCreateBuffer, device->context, CL_MEM_READ_WRITE, array->size,
           NULL);
    CREATE(device, array->inner, clCreateSubBuffer, array->whole, CL_MEM_READ_WRITE,
           CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){guard, bytes});
    CALL(device, clEnqueueWriteBuffer, device->queue, array->whole, CL_TRUE, 0, array->size,
         array->copy, 0, NULL, NULL);
    return device_ok(device);
}

static void find_trespass(const GuardedArray *array, size_t guard, uint32_t index,
                          Trespass *trespass) {
    for (size_t i = 0; i < 2 * guard && !trespass->has_happened; i++) {
        const size_t at = i < guard ? array->size - guard + i : 2 * guard - 1 - i; // outwards
        if (array->copy[at] != guard_byte(index))
            *trespass = (Trespass){true, index, (int64_t)at - (int64_t)guard};
    }
}

static bool launch_on_signal(Device *device, cl_kernel kernel, const Order *order) {
    char byte = 0;
    if (!device_ok(device) || !send_by(STDIN_FILENO, &byte, 1, NO_DEADLINE) ||
        !receive_by(STDIN_FILENO, &byte, 1, NO_DEADLINE))
        return false;
    CALL(device, clEnqueueNDRangeKernel, device->queue, kernel, order->dimensions, NULL,
         order->items, order->group, 0, NULL, next_event(device));
    command_was_queued(device);
    CALL(device, clFinish, device->queue);
    check_commands(device);
    return device_ok(device) && send_by(STDIN_FILENO, &byte, 1, NO_DEADLINE);
}

static bool obey_order(Device *device, cl_kernel kernel, const Assignment *assignment,
                       const Order *order) {
    GuardedArray arrays[MAX_ARRAYS] = {{0}};
    const cl_uint numbers = (cl_uint)assignment->number_count,
                  count = (cl_uint)assignment->array_count;
    bool is_well = true;
    for (cl_uint i = 0; i < numbers; i++)
        CALL(device, clSetKernelArg, kernel, i, sizeof(cl_uint), &order->numbers[i]);
    for (cl_uint i = 0; i < count && is_well; i++) {
        is_well = receive_array(device, &arrays[i], i, order->bytes[i], order->guard_bytes);
        CALL(device, clSetKernelArg, kernel, numbers + i, sizeof(cl_mem), &arrays[i].inner);
    }
    is_well = is_well && launch_on_signal(device, kernel, order);

    Trespass trespass = {0};
    for (cl_uint i = 0; i < count && is_well; i++) {
        CALL(device, clEnqueueReadBuffer, device->queue, arrays[i].whole, CL_TRUE, 0,
             arrays[i].size, arrays[i].copy, 0, NULL, NULL);
        find_trespass(&arrays[i], order->guard_bytes, i, &trespass);
    }
    is_well = is_well && device_ok(device) &&
              send_by(STDIN_FILENO, &trespass, sizeof trespass, NO_DEADLINE);
    for (cl_uint i = 0; i < count; i++) {
        is_well = is_well && send_by(STDIN_FILENO, arrays[i].copy + order->guard_bytes,
                                     order->bytes[i], NO_DEADLINE);
        CALL(device, clReleaseMemObject, arrays[i].inner);
        CALL(device, clReleaseMemObject, arrays[i].whole);
        free(arrays[i].copy);
    }
    return is_well;
}

static void serve_kernel(Device *device, Notebook *notebook, const char *file) {
    cl_program program = NULL;
    char *source = read_source(file);
    const char *text = source ? skip_byte_order_mark(source) : "";
    CREATE(device, program, clCreateProgramWithSource, device->context, 1, &text, NULL);
    CALL(device, clBuildProgram, program, 1, &device->info->id, "-cl-kernel-arg-info -I .", NULL,
         NULL);
    free(source);
    if (device->status == CL_BUILD_PROGRAM_FAILURE)
        note_build_log(notebook, clGetProgramBuildInfo, program, device->info->id);
    if (!device_ok(device))
        return;

    Greeting greeting;
    cl_kernel kernel = find_kernel(program, device->info->id, file, &greeting);
    if (!send_by(STDIN_FILENO, &greeting, sizeof greeting, NO_DEADLINE) || !kernel)
        return;
    Order order = {0};
    while (receive_by(STDIN_FILENO, &order, sizeof order, NO_DEADLINE) &&
           obey_order(device, kernel, kinds[greeting.kind].assignment, &order))
        continue;
    if (!device_ok(device))
        snprintf(notebook->detail, sizeof notebook->detail, "work-groups of %zu x %zu",
                 order.group[0], order.group[1]);
}

// It keeps the driver's signal handlers: PoCL's lets a kernel divide by zero, as a GPU would.
__attribute__((noreturn)) static void be_kernel_host(const char *file) {
    Notebook *notebook = open_notebook();
    DeviceInfo info = {0};
    Device device = closed_device(&info, (DeviceSettings){0});
    if (!notebook)
        _exit(EXIT_FAILURE);
    info.id = find_chosen_device(notebook, clGetPlatformIDs, clGetDeviceIDs, &info.platform);
    if (!info.id)
        record_status(&device, "clGetDeviceIDs", CL_DEVICE_NOT_FOUND);
    device_open(&device);
    serve_kernel(&device, notebook, file);
    note_failure(notebook, device.failed_call, device.status);
    _exit(!device_ok(&device));
}

#endif
