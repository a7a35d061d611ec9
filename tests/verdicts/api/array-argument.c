// It passes its own array to the kernel, in place of a buffer. UB expected.
#include "base.h"
int main(void) {
    open_all();
    build(good);
    EACH {
        cl_uint *sum = calloc(1, sizeof *sum);
        clSetKernelArg(k, 0, sizeof n, &n);
        clSetKernelArg(k, 1, sizeof sum, &sum);
        go(0);
        clFinish(q);
        printf("%u\n", *sum);
        free(sum);
    }
}
