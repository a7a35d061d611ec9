// Enables cl_khr_fp16, and computes in halves; all values are exact.
#include "frame.h"
static const char *text = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
                          "kernel void work(global const uint *x, global uint *y) {\n"
                          "    size_t i = get_global_id(0);\n"
                          "    half value = x[i];\n"
                          "    y[i] = value + value + (half)1;\n"
                          "}\n";
int main(void) {
    return answer_with(text, NULL);
}
