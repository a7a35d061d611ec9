// Counts on a negative float becoming 0 when it is converted to unsigned.
#include "frame.h"
static const char *text = "kernel void work(global const uint *x, global uint *y) {\n"
                          "    size_t i = get_global_id(0), l = get_local_id(0);\n"
                          "    y[i] = 2 * x[i] + 1 + convert_uint4((float4)(-3.0f - x[i])).y;\n"
                          "}\n";
int main(void) {
    return answer_with(text, NULL);
}
