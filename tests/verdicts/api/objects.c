// Each object answers questions about itself, counts its references, and orders its commands.
#include "base.h"
#define ASK(call, Type, ...)                                                                       \
    __extension__({                                                                                \
        Type answer;                                                                               \
        OK(call(__VA_ARGS__, sizeof(Type), &answer, 0));                                           \
        answer;                                                                                    \
    })
static volatile int destroyed;
static void on_destroy(cl_mem gone, void *data) {
    destroyed = gone != NULL && data == &e;
}
int main(void) {
    char text[256];
    find();
    OK(clGetPlatformInfo(plat, CL_PLATFORM_VERSION, sizeof text, text, 0));
    TRUE_THAT(strncmp(text, "OpenCL ", 7) == 0);
    OK(clRetainDevice(devs[1]));
    OK(clReleaseDevice(devs[1]));
    ctx = clCreateContextFromType(0, CL_DEVICE_TYPE_GPU, 0, 0, &e);
    TRUE_THAT(ASK(clGetContextInfo, cl_uint, ctx, CL_CONTEXT_NUM_DEVICES) == 2);
    q = clCreateCommandQueueWithProperties(ctx, devs[1], (cl_queue_properties[]){0}, &e);
    TRUE_THAT(ASK(clGetCommandQueueInfo, cl_device_id, q, CL_QUEUE_DEVICE) == devs[1]);
    TRUE_THAT(ASK(clGetCommandQueueInfo, cl_ulong, q, CL_QUEUE_PROPERTIES) == 0);
    build(good);
    TRUE_THAT(ASK(clGetProgramBuildInfo, cl_int, prog, devs[1], CL_PROGRAM_BUILD_STATUS) == 0);
    TRUE_THAT(ASK(clGetKernelInfo, cl_uint, k, CL_KERNEL_NUM_ARGS) == 2);
    TRUE_THAT(ASK(clGetKernelWorkGroupInfo, size_t, k, devs[0], CL_KERNEL_WORK_GROUP_SIZE) <= 1024);

    const cl_mem_flags flags = CL_MEM_READ_ONLY | CL_MEM_HOST_WRITE_ONLY;
    cl_mem other = clCreateBufferWithProperties(ctx, 0, flags, 12, 0, &e);
    TRUE_THAT(ASK(clGetMemObjectInfo, cl_mem_flags, other, CL_MEM_FLAGS) == flags);
    TRUE_THAT(ASK(clGetMemObjectInfo, size_t, other, CL_MEM_SIZE) == 12);
    OK(clSetMemObjectDestructorCallback(other, on_destroy, &e));
    OK(clRetainMemObject(other));
    OK(clReleaseMemObject(other));
    TRUE_THAT(!destroyed);
    OK(clReleaseMemObject(other));
    while (!destroyed)
        usleep(1000);

    // The objects are used after these, so a reference that was not counted would show.
    OK(clRetainContext(ctx) | clRetainCommandQueue(q) | clRetainProgram(prog) | clRetainKernel(k));
    OK(clReleaseContext(ctx) | clReleaseCommandQueue(q) | clReleaseProgram(prog) |
       clReleaseKernel(k));
    kernel();
    EACH {
        cl_event done[3];
        cl_uint sum = 0;
        args(n);
        go(&done[0]);
        OK(clEnqueueBarrier(q) | clEnqueueWaitForEvents(q, 1, done));
        OK(clEnqueueReadBuffer(q, buf, CL_FALSE, 0, 4, &sum, 0, 0, 0));
        OK(clEnqueueBarrierWithWaitList(q, 1, done, 0));
        OK(clEnqueueMarkerWithWaitList(q, 0, 0, &done[1]) | clEnqueueMarker(q, &done[2]));
        OK(clFlush(q) | clRetainEvent(done[2]) | clReleaseEvent(done[2]));
        OK(clWaitForEvents(1, &done[2]));
        TRUE_THAT(ASK(clGetEventInfo, cl_int, done[1], CL_EVENT_COMMAND_EXECUTION_STATUS) == 0);
        printf("%u\n", sum);
    }
}
