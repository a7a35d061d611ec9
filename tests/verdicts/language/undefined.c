// Calls a function that it only declares, which is no lack of the driver.
#include "frame.h"
static const char *text = "uint nowhere(uint);\n"
                          "kernel void work(global const uint *x, global uint *y) {\n"
                          "    size_t i = get_global_id(0), l = get_local_id(0);\n"
                          "    y[i] = nowhere(x[i]);\n"
                          "}\n";
int main(void) {
    return answer_with(text, NULL);
}
