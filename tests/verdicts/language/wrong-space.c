// A global pointer is given for a local one, which no version allows.
#include "frame.h"
static const char *text = "void put(local uint *to, uint v) { *to = v; }\n"
                          "kernel void work(global const uint *x, global uint *y) {\n"
                          "    size_t i = get_global_id(0);\n"
                          "    put(y + i, 2 * vload2(i / 2, x)[i % 2] + 1);\n"
                          "}\n";
int main(void) {
    return answer_with(text, NULL);
}
