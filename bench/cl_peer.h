// The usual OpenCL set-up, for the peers that need it. Their one argument is `gpu` or `cpu`.
#ifndef CL_PEER_H
#define CL_PEER_H

#include "peer.h"

#include "../src/opencl/api.h"

typedef struct {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
} Session;

static inline Session open_device(int argc, char **argv) {
    require(argc == 2, "naming gpu or cpu");
    const cl_device_type type = strcmp(argv[1], "gpu") ? CL_DEVICE_TYPE_CPU : CL_DEVICE_TYPE_GPU;
    cl_platform_id platforms[16];
    cl_uint count = 0;
    require(clGetPlatformIDs(16, platforms, &count) == CL_SUCCESS, "clGetPlatformIDs");
    Session session = {0};
    for (cl_uint i = 0; i < min32(count, 16) && !session.device; i++)
        if (clGetDeviceIDs(platforms[i], type, 1, &session.device, NULL) != CL_SUCCESS)
            session.device = NULL;
    session.context = clCreateContext(NULL, 1, &session.device, NULL, NULL, NULL);
    session.queue = clCreateCommandQueue(session.context, session.device, 0, NULL);
    require(session.queue != NULL, "opening the device");
    return session;
}

static inline cl_kernel build_kernel(Session session, const char *source, const char *name) {
    cl_program program = clCreateProgramWithSource(session.context, 1, &source, NULL, NULL);
    require(clBuildProgram(program, 0, NULL, "", NULL, NULL) == CL_SUCCESS, "clBuildProgram");
    return clCreateKernel(program, name, NULL);
}

// A copy of `contents` on the device.
static inline cl_mem make_buffer(Session session, void *contents, size_t size) {
    cl_mem buffer = clCreateBuffer(session.context, CL_MEM_COPY_HOST_PTR, size, contents, NULL);
    require(buffer != NULL, "clCreateBuffer");
    return buffer;
}

// Waits for them, and adds up their times by the device's own clock.
static inline double seconds_of_launches(const cl_event *events, cl_uint count) {
    require(!clWaitForEvents(count, events), "clWaitForEvents");
    double seconds = 0;
    for (cl_uint i = 0; i < count; i++) {
        cl_ulong start = 0, end = 0;
        clGetEventProfilingInfo(events[i], CL_PROFILING_COMMAND_START, sizeof start, &start, NULL);
        clGetEventProfilingInfo(events[i], CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
        require(end > start, "clGetEventProfilingInfo");
        seconds += 1e-9 * (double)(end - start);
    }
    return seconds;
}

#endif
