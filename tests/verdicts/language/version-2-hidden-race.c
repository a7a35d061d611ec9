// Asks for OpenCL C 2.0, passes a pointer to a helper, and lacks a barrier.
#include "frame.h"
static const char *text = "void twice(uint *v) { *v *= 2; }\n"
                          "kernel void work(global const uint *x, global uint *y) {\n"
                          "    local uint first;\n"
                          "    size_t i = get_global_id(0);\n"
                          "    if (get_local_id(0) == 0) first = 1;\n"
                          "    uint v = x[i];\n"
                          "    twice(&v);\n"
                          "    y[i] = v + first;\n"
                          "}\n";
int main(void) {
    return answer_with(text, "-cl-std=CL2.0");
}
