// A kernel on one queue uses what a kernel on another writes, with nothing between. UB expected.
#include "base.h"
int main(void) {
    open_all();
    cl_command_queue second = clCreateCommandQueue(ctx, devs[0], 0, &e);
    build("kernel void k(uint n, global uint *s) { s[0] += 32 * n; }\n");
    EACH {
        args(n);
        OK(clEnqueueTask(q, k, 0, 0, 0));
        OK(clEnqueueTask(second, k, 0, 0, 0));
        OK(clFinish(q));
        OK(clFinish(second));
        show();
    }
}
