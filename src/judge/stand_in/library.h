// The stand-in as a library, and the two ways in which a program's calls come to it.
//
// It is preloaded, so a program that is linked to a loader calls it directly. A program that opens
// a loader as it runs, or has one built in, gets it as that loader's only driver. A loader passes
// each call to the table that the call's object starts with. So the stand-in then writes its own
// functions into the real driver's table, of which it has kept a copy.
#ifndef STAND_IN_LIBRARY_H
#define STAND_IN_LIBRARY_H
#ifdef EMBED_THIS_FILE
EMBED_THIS_FILE(stand_in_library)
#else

#include "kernels.h"

// AddressSanitizer would refuse to come after a preloaded library, and its search for leaks needs
// to trace the process, which the jail forbids.
const char *sanitizer_options(void) __asm__("__asan_default_options");

const char *sanitizer_options(void) {
    return "verify_asan_link_order=0:detect_leaks=0";
}

// A table is only as long as its driver's version needs.
static void take_over_table(cl_icd_dispatch *table) {
    char version[256] = "";
    REAL(clGetPlatformInfo)(platform, CL_PLATFORM_VERSION, sizeof version, version, NULL);
    const char major = version[strlen("OpenCL ")];
    const size_t before = (uintptr_t)table % (uintptr_t)getpagesize();
    mprotect((char *)table - before, before + sizeof *table, PROT_READ | PROT_WRITE);
#define OURS(name) table->name = name;
    // clang-format off
    OURS(clBuildProgram) OURS(clCompileProgram) OURS(clCreateBuffer) OURS(clCreateCommandQueue)
    OURS(clCreateContext) OURS(clCreateContextFromType) OURS(clCreateImage) OURS(clCreateImage2D)
    OURS(clCreateImage3D) OURS(clCreateKernel) OURS(clCreateKernelsInProgram)
    OURS(clCreateProgramWithBinary) OURS(clCreateProgramWithSource) OURS(clCreateSubBuffer)
    OURS(clCreateSubDevices) OURS(clCreateUserEvent) OURS(clEnqueueBarrier)
    OURS(clEnqueueBarrierWithWaitList) OURS(clEnqueueCopyBuffer) OURS(clEnqueueCopyBufferRect)
    OURS(clEnqueueCopyBufferToImage) OURS(clEnqueueCopyImage) OURS(clEnqueueCopyImageToBuffer)
    OURS(clEnqueueFillBuffer) OURS(clEnqueueFillImage) OURS(clEnqueueMapBuffer)
    OURS(clEnqueueMapImage) OURS(clEnqueueMarker) OURS(clEnqueueMarkerWithWaitList)
    OURS(clEnqueueMigrateMemObjects) OURS(clEnqueueNDRangeKernel) OURS(clEnqueueReadBuffer)
    OURS(clEnqueueReadBufferRect) OURS(clEnqueueReadImage) OURS(clEnqueueTask)
    OURS(clEnqueueUnmapMemObject) OURS(clEnqueueWaitForEvents) OURS(clEnqueueWriteBuffer)
    OURS(clEnqueueWriteBufferRect) OURS(clEnqueueWriteImage) OURS(clFinish) OURS(clFlush)
    OURS(clGetCommandQueueInfo) OURS(clGetContextInfo) OURS(clGetDeviceIDs) OURS(clGetDeviceInfo)
    OURS(clGetEventInfo) OURS(clGetEventProfilingInfo) OURS(clGetKernelInfo)
    OURS(clGetKernelWorkGroupInfo) OURS(clGetMemObjectInfo) OURS(clGetPlatformIDs)
    OURS(clGetPlatformInfo) OURS(clGetProgramBuildInfo) OURS(clGetProgramInfo) OURS(clLinkProgram)
    OURS(clReleaseCommandQueue) OURS(clReleaseContext) OURS(clReleaseDevice) OURS(clReleaseEvent)
    OURS(clReleaseKernel) OURS(clReleaseMemObject) OURS(clReleaseProgram) OURS(clRetainCommandQueue)
    OURS(clRetainContext) OURS(clRetainDevice) OURS(clRetainEvent) OURS(clRetainKernel)
    OURS(clRetainMemObject) OURS(clRetainProgram) OURS(clSetEventCallback) OURS(clSetKernelArg)
    OURS(clSetMemObjectDestructorCallback) OURS(clSetUserEventStatus) OURS(clWaitForEvents)
    if (major >= '2' || notebook->is_under_oclgrind) {
        OURS(clCreateCommandQueueWithProperties) OURS(clEnqueueSVMMap) OURS(clEnqueueSVMMemFill)
        OURS(clEnqueueSVMMemcpy) OURS(clEnqueueSVMUnmap)
    }
    if (major >= '3')
        OURS(clCreateBufferWithProperties)
    // clang-format on
    for (size_t i = 0; i < MAX_GPUS; i++)
        pretended[i] = table;
}

static cl_int give_loader_platforms(cl_uint room, cl_platform_id *ids, cl_uint *count) {
    const cl_int status = clGetPlatformIDs(room, ids, count);
    if (status == CL_SUCCESS)
        take_over_table(*(cl_icd_dispatch **)platform);
    return status;
}

void *clGetExtensionFunctionAddress(const char *name) {
    if (strcmp(name, "clIcdGetPlatformIDsKHR") == 0)
        return (void *)give_loader_platforms;
    if (strcmp(name, "clGetPlatformInfo") == 0)
        return (void *)clGetPlatformInfo;
    BEGIN();
    END(CL_SUCCESS);
    // A loader's other questions are about tables of its own, which would pass the stand-in by.
    return strncmp(name, "clIcd", 5) == 0 ? NULL : REAL(clGetExtensionFunctionAddress)(name);
}

#endif
#endif
