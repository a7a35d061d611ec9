// Asks for OpenCL C 2.0, and sums with work_group_reduce_add.
#include "frame.h"
static const char *text =
    "kernel void work(global const uint *x, global uint *total) {\n"
    "    uint i = get_global_id(0), part = work_group_reduce_add((i + 1) * (2 * x[i] + 1));\n"
    "    if (get_local_id(0) == 0) atomic_add(total, part);\n"
    "}\n";
int main(void) {
    start(text, "-cl-std=CL2.0");
    while (next()) {
        cl_uint total = 0;
        cl_mem in = buffer(CL_MEM_READ_ONLY, 4 * n, x), out = buffer(CL_MEM_READ_WRITE, 4, &total);
        ARG(0, in);
        ARG(1, out);
        run(n, 8);
        MUST(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, 4, &total, 0, NULL, NULL));
        printf("%u\n", total);
    }
    return 0;
}
