// On an out-of-order queue, a read waits for a marker that follows the launch. AC expected.
#include "base.h"
int main(void) {
    open_all();
    q = clCreateCommandQueue(ctx, devs[0], CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, &e);
    build(good);
    EACH {
        cl_event all;
        cl_uint sum;
        args(n);
        go(0);
        OK(clEnqueueMarkerWithWaitList(q, 0, 0, &all));
        OK(clEnqueueReadBuffer(q, buf, 1, 0, 4, &sum, 1, &all, 0));
        printf("%u\n", sum);
    }
}
