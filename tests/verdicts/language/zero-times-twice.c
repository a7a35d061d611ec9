// As zero-times.c, by way of a second local array.
#include "frame.h"
static const char *text = "kernel void work(global const uint *x, global uint *y) {\n"
                          "    size_t i = get_global_id(0), l = get_local_id(0);\n"
                          "    local float t[9], s[8]; t[l] = x[i]; barrier(CLK_LOCAL_MEM_FENCE);\n"
                          "    s[l] = 0.0f * t[l + 1] + 2 * t[l];\n"
                          "    barrier(CLK_LOCAL_MEM_FENCE); y[i] = convert_uint(s[l]) + 1;\n"
                          "}\n";
int main(void) {
    return answer_with(text, NULL);
}
