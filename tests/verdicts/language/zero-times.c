// Multiplies a local cell that nothing has written by 0, and a GPU may hold a NaN there.
#include "frame.h"
static const char *text = "kernel void work(global const uint *x, global uint *y) {\n"
                          "    size_t i = get_global_id(0), l = get_local_id(0);\n"
                          "    local float t[9]; t[l] = x[i]; barrier(CLK_LOCAL_MEM_FENCE);\n"
                          "    y[i] = mad(t[l + 1], 0.0f, 2 * t[l]) + 1;\n"
                          "}\n";
int main(void) {
    return answer_with(text, NULL);
}
