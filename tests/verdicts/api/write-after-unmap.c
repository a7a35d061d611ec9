// It clears the sum through a pointer that it has unmapped. UB expected.
#include "base.h"
int main(void) {
    open_all();
    build(good);
    EACH {
        args(n);
        cl_uint *sum = clEnqueueMapBuffer(q, buf, 1, CL_MAP_WRITE, 0, 4, 0, 0, 0, &e);
        OK(clEnqueueUnmapMemObject(q, buf, sum, 0, 0, 0));
        *sum = 0;
        go(0);
        show();
    }
}
