// Under OpenCL C 2.0, a helper loads a vector through a pointer with no address space.
#include "frame.h"
static const char *text = "uint4 at(const uint *from, size_t i) { return vload4(i, from); }\n"
                          "kernel void work(global const uint *x, global uint *y) {\n"
                          "    size_t i = get_global_id(0), l = get_local_id(0);\n"
                          "    vstore4(2 * at(x, i) + 1, i, y);\n"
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
