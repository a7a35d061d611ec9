// What a notebook says of a process's OpenCL calls, in words that lead to the fix.
#ifndef JUDGE_EXPLAIN_CALLS_H
#define JUDGE_EXPLAIN_CALLS_H

#include "../evidence.h"
#include "../result.h"

#define FORBIDDEN_TO_HOST                                                                          \
    "the buffer was made with a CL_MEM_HOST_ flag that forbids this to the host"

// The first row that fits is taken.
static const struct {
    cl_int status;
    const char *call; // or NULL for any
    const char *meaning;
} status_meanings[] = {
    {CL_INVALID_HOST_PTR, NULL,
     "a host pointer needs CL_MEM_COPY_HOST_PTR or CL_MEM_USE_HOST_PTR among the flags, and those "
     "flags need a pointer; pass NULL, or add the flag"},
    {CL_INVALID_KERNEL_NAME, NULL,
     "the name must be exactly that of a kernel function in the kernel file"},
    {CL_INVALID_DEVICE, NULL,
     "that is no device that clGetDeviceIDs gave; for more GPUs, judge with --pretend-gpus N"},
    {CL_INVALID_PLATFORM, NULL, "that is no platform that clGetPlatformIDs gave"},
    {CL_INVALID_BUFFER_SIZE, NULL,
     "a buffer's size is in bytes, and must be above 0 and within the device's limit"},
    {CL_INVALID_WORK_GROUP_SIZE, NULL,
     "the global size must be a multiple of the local size, and the local size within the device's "
     "and the kernel's limits"},
    {CL_INVALID_BINARY, NULL, "the binary was not made by this device; build from source"},
    {CL_INVALID_WORK_ITEM_SIZE, NULL,
     "the local size is above the device's limit in one dimension"},
    {CL_INVALID_GLOBAL_WORK_SIZE, NULL,
     "the global size must be above 0; round it up, and not down"},
    {CL_INVALID_WORK_DIMENSION, NULL, "a launch has 1, 2 or 3 dimensions"},
    {CL_INVALID_KERNEL_ARGS, NULL, "every parameter of the kernel needs a clSetKernelArg first"},
    {CL_INVALID_ARG_INDEX, NULL, "the kernel has fewer parameters than that; they count from 0"},
    {CL_INVALID_ARG_SIZE, NULL,
     "the size must be that of the kernel's parameter, and sizeof(cl_mem) for a buffer"},
    {CL_INVALID_ARG_VALUE, NULL, "pass the address of the value, and NULL only for local memory"},
    {CL_INVALID_MEM_OBJECT, NULL, "that is no buffer: it was never created, or has been released"},
    {CL_INVALID_KERNEL, NULL, "that is no kernel: it was never created, or has been released"},
    {CL_INVALID_PROGRAM, NULL, "that is no program: it was never created, or has been released"},
    {CL_INVALID_CONTEXT, NULL,
     "the context was never created, or the objects belong to different ones"},
    {CL_INVALID_COMMAND_QUEUE, NULL,
     "a kernel has reached outside a buffer and crashed the device, or else the queue was never "
     "created"},
    {CL_INVALID_PROGRAM_EXECUTABLE, NULL, "the program must be built with clBuildProgram first"},
    {CL_INVALID_BUILD_OPTIONS, NULL, "this driver does not know one of the build options"},
    {CL_INVALID_EVENT, NULL, "that is no event: no call has set it, or it has been released"},
    {CL_INVALID_EVENT_WAIT_LIST, NULL,
     "the count and the list of events to wait for do not agree, or no call has set one of them"},
    {CL_PROFILING_INFO_NOT_AVAILABLE, NULL,
     "the queue needs CL_QUEUE_PROFILING_ENABLE, and the command must have ended"},
    {CL_MEM_OBJECT_ALLOCATION_FAILURE, NULL, "the buffers do not fit in the device's memory"},
    {CL_OUT_OF_HOST_MEMORY, NULL, "the host is out of memory"},
    {CL_OUT_OF_RESOURCES, NULL,
     "a kernel needs too much local memory or too large a group, or has reached outside a buffer"},
    {CL_MISALIGNED_SUB_BUFFER_OFFSET, NULL,
     "a sub-buffer must start at a multiple of CL_DEVICE_MEM_BASE_ADDR_ALIGN, which is in bits"},
    {CL_MEM_COPY_OVERLAP, NULL, "the source and the destination of a copy may not overlap"},
    {CL_INVALID_OPERATION, "clEnqueueMapBuffer", FORBIDDEN_TO_HOST},
    {CL_INVALID_OPERATION, "clEnqueueReadBuffer", FORBIDDEN_TO_HOST},
    {CL_INVALID_OPERATION, "clEnqueueWriteBuffer", FORBIDDEN_TO_HOST},
    {CL_INVALID_VALUE, "clEnqueueUnmapMemObject",
     "the pointer must be the one that the map gave, and each map is unmapped once"},
    {CL_INVALID_VALUE, "clEnqueueReadBuffer",
     "offset and size are in bytes, and must lie within the buffer; the size may not be 0, nor the "
     "pointer NULL"},
    {CL_INVALID_VALUE, "clEnqueueWriteBuffer",
     "offset and size are in bytes, and must lie within the buffer; the size may not be 0, nor the "
     "pointer NULL"},
    {CL_INVALID_VALUE, "clCreateProgramWithSource",
     "there is no source text; check that the kernel file was opened and read"},
    {CL_INVALID_VALUE, "clCreateBuffer", "those flags cannot be used together"},
    {CL_INVALID_VALUE, NULL, "an argument is NULL, 0, too small or out of range"},
};

static const char *meaning_of(const Notebook *notebook) {
    if (notebook->status == CL_INVALID_WORK_GROUP_SIZE && *notebook->seen[SEEN_LARGE_GROUP])
        return "no GPU takes a work-group of over 1024 work-items";
    if (notebook->status == CL_INVALID_WORK_ITEM_SIZE && *notebook->seen[SEEN_LARGE_GROUP])
        return "a GPU takes at most 64 work-items in a group's third dimension";
    for (size_t i = 0; i < COUNT_OF(status_meanings); i++)
        if (status_meanings[i].status == notebook->status &&
            (!status_meanings[i].call || strcmp(status_meanings[i].call, notebook->call) == 0))
            return status_meanings[i].meaning;
    if (notebook->status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST ||
        notebook->status < -1000)
        return "the device gave up on a command; on a GPU that is usually a kernel that reached "
               "outside a buffer";
    return "the OpenCL specification lists the reasons under that call";
}

// It goes on the verdict's line too, if it is the reason.
static void explain_failed_call(Result *result, const Notebook *notebook, bool is_the_reason) {
    if (notebook->status == CL_SUCCESS)
        return;
    char words[1024] = "";
    append(words, sizeof words, "%s failed with %s", quote_string(notebook->call).text,
           cl_status_name(notebook->status));
    add_text(&result->evidence, "first failed OpenCL call: %s (%d)\n", words, notebook->status);
    if (*notebook->detail)
        add_text(&result->evidence, "  %s\n", excerpt(notebook->detail).text);
    if (is_build_failure(notebook->status))
        return;
    add_text(&result->evidence, "  %s\n", meaning_of(notebook));
    if (is_the_reason)
        add_text(&result->lead, "; %s%s%s%s: %s", words, *notebook->detail ? " (" : "",
                 excerpt(notebook->detail).text, *notebook->detail ? ")" : "",
                 meaning_of(notebook));
}

#endif
