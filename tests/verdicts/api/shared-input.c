// Two queues share an input that is not const, and write their own halves of a buffer. AC expected.
#include "base.h"
int main(void) {
    open_all();
    cl_command_queue queues[] = {q, clCreateCommandQueue(ctx, devs[0], 0, &e)};
    build("kernel void other(global uint *in) { in[0] = 1; }\n"
          "kernel void k(global uint *in, global uint *s) {\n"
          "    // in[0] = 0;\n"
          "    if (in[0] == 0) return;\n"
          "    s[in[1]] = 32 * in[0];\n"
          "}\n");
    cl_mem in = clCreateBuffer(ctx, 0, 8, 0, &e), out = clCreateBuffer(ctx, 0, 2048, 0, &e),
           half[2];
    for (size_t i = 0; i < 2; i++)
        half[i] = clCreateSubBuffer(out, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                    &(cl_buffer_region){1024 * i, 1024}, &e);
    EACH {
        cl_uint words[] = {n, 0}, got[2];
        cl_event written[2];
        for (size_t i = 0; i < 2; i++)
            OK(clEnqueueWriteBuffer(queues[i], in, 0, 4 * i, 4, words + i, 0, 0, written + i));
        for (size_t i = 0; i < 2; i++) {
            OK(clSetKernelArg(k, 0, sizeof in, &in));
            OK(clSetKernelArg(k, 1, sizeof out, half + i));
            OK(clEnqueueTask(queues[i], k, 1, written + 1 - i, 0));
        }
        for (size_t i = 0; i < 2; i++)
            OK(clEnqueueReadBuffer(queues[i], half[i], 1, 0, 4, got + i, 0, 0, 0));
        printf("%u\n", got[0] + got[1]);
    }
}
