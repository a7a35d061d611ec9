// Asks for OpenCL C 2.0, as the C++ bindings do by default, and uses vload4.
#include "frame.h"
static const char *text = "kernel void work(global const uint *x, global uint *y) {\n"
                          "    size_t i = get_global_id(0);\n"
                          "    vstore4(2 * vload4(i, x) + 1, i, y);\n"
                          "}\n";
int main(void) {
    start(text, "-cl-std=CL2.0");
    while (next()) {
        TWO_BUFFERS;
        run(n / 4, 0);
        fetch(out);
        show(y);
    }
    return 0;
}
