// Sums with OpenCL C 2.0's atomics, and lacks a barrier.
#include "frame.h"
static const char *text = "kernel void work(global const uint *x, global atomic_uint *total) {\n"
                          "    local uint terms[8];\n"
                          "    uint i = get_global_id(0), l = get_local_id(0);\n"
                          "    terms[l] = (i + 1) * (2 * x[i] + 1);\n"
                          "    if (l == 7) for (int k = 0; k < 8; k++) "
                          "atomic_fetch_add_explicit(total, terms[k], memory_order_relaxed);\n"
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
