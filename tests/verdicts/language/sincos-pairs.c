// A built-in function stores a vector, of which Oclgrind marks only the first component as set.
#include "frame.h"
static const char *text = "kernel void work(global const uint2 *x, global float2 *y) {\n"
                          "    size_t i = get_global_id(0);\n"
                          "    float2 s = sincos((float2)1, y + i);\n"
                          "    y[i] = as_float2(2 * x[i] + convert_uint2(y[i] + s));\n"
                          "}\n";
int main(void) {
    start(text, NULL);
    while (next()) {
        TWO_BUFFERS;
        run(n / 2, 4);
        fetch(out);
        show(y);
    }
    return 0;
}
