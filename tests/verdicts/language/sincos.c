// Under OpenCL C 2.0, a built-in function takes a pointer to a private variable.
#include "frame.h"
static const char *text =
    "kernel void work(global const uint *x, global uint *y) {\n"
    "    size_t i = get_global_id(0), l = get_local_id(0);\n"
    "    float c; float s = sincos(0.0f, &c); y[i] = 2 * x[i] + (uint)(c + s + 0.1f);\n"
    "}\n";
int main(void) {
    return answer_with(text, "-cl-std=CL2.0");
}
