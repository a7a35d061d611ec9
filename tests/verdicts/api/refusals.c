// Calls that the specification refuses, and on which a CPU's driver would go on or crash. It checks
// each status, and then does its job. UB expected, with right answers.
#include "base.h"
#define GIVES(status, call) TRUE_THAT((call) == (status))
int main(void) {
    open_all();
    build(good);
    args(0);
    cl_uint array[4] = {0};
    void *strays[] = {array, (void *)0x1238};
    for (size_t i = 0; i < 2; i++) {
        cl_event unset = strays[i];
        GIVES(CL_INVALID_MEM_OBJECT, clSetKernelArg(k, 1, sizeof buf, strays + i));
        GIVES(CL_INVALID_MEM_OBJECT, clEnqueueReadBuffer(q, strays[i], 1, 0, 4, array, 0, 0, 0));
        GIVES(CL_INVALID_MEM_OBJECT, clReleaseMemObject(strays[i]));
        GIVES(CL_INVALID_EVENT, clWaitForEvents(1, &unset));
        GIVES(CL_INVALID_EVENT, clGetEventProfilingInfo(unset, CL_PROFILING_COMMAND_END, 8, 0, 0));
        GIVES(CL_INVALID_EVENT_WAIT_LIST, clEnqueueTask(q, k, 1, &unset, 0));
        GIVES(CL_INVALID_EVENT_WAIT_LIST,
              clEnqueueReadBuffer(q, buf, 1, 0, 4, array, 1, &unset, 0));
        GIVES(CL_INVALID_EVENT_WAIT_LIST,
              clEnqueueFillBuffer(q, buf, array, 4, 0, 4, 1, &unset, 0));
        clEnqueueMapBuffer(q, buf, 1, CL_MAP_READ, 0, 4, 1, &unset, 0, &e);
        GIVES(CL_INVALID_EVENT_WAIT_LIST, e);
    }
    cl_event event = NULL;
    GIVES(CL_INVALID_EVENT_WAIT_LIST, clEnqueueNDRangeKernel(q, k, 1, 0, &items, 0, 1, 0, 0));
    GIVES(CL_INVALID_EVENT_WAIT_LIST, clEnqueueNDRangeKernel(q, k, 1, 0, &items, 0, 0, &event, 0));
    GIVES(CL_INVALID_EVENT_WAIT_LIST, clEnqueueNDRangeKernel(q, k, 1, 0, &items, 0, 1, &event, 0));
    serve();
}
