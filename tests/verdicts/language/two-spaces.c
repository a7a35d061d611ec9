// With no -cl-std, one helper takes a private pointer and a global one.
#include "frame.h"
static const char *text = "void put(uint *to, uint v) { *to = v; }\n"
                          "kernel void work(global const uint *x, global uint *y) {\n"
                          "    size_t i = get_global_id(0);\n"
                          "    uint twice;\n"
                          "    put(&twice, 2 * x[i]);\n"
                          "    put(y + i, twice + 1);\n"
                          "}\n";
int main(void) {
    return answer_with(text, NULL);
}
