// Asks for OpenCL C 2.0, and passes a pointer to a helper.
#include "frame.h"
static const char *text = "void twice(uint *v) { *v *= 2; }\n"
                          "kernel void work(global const uint *x, global uint *y) {\n"
                          "    size_t i = get_global_id(0);\n"
                          "    uint v = x[i];\n"
                          "    twice(&v);\n"
                          "    y[i] = v + 1;\n"
                          "}\n";
int main(void) {
    return answer_with(text, "-cl-std=CL2.0");
}
