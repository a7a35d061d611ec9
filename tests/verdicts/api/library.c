// A shared library such as CLBlast calls the driver itself, and what it makes is good. AC expected.
#include "base.h"
#include <dlfcn.h>
int main(void) {
    __typeof__(clCreateBuffer) *create = dlsym(RTLD_NEXT, "clCreateBuffer");
    __typeof__(clEnqueueWriteBuffer) *fill = dlsym(RTLD_NEXT, "clEnqueueWriteBuffer");
    open_all();
    build(good);
    buf = create(ctx, 0, 4, 0, &e);
    EACH {
        cl_uint zero = 0;
        cl_event filled;
        args(n);
        OK(fill(q, buf, 0, 0, 4, &zero, 0, 0, &filled));
        OK(clEnqueueNDRangeKernel(q, k, 1, 0, &items, &group, 1, &filled, 0));
        OK(clWaitForEvents(1, &filled));
        OK(clReleaseEvent(filled));
        show();
    }
}
