// Casts a negative float to uint and counts on it wrapping; a GPU gives 0.
#include "frame.h"
static const char *text = "kernel void work(global const uint *x, global uint *y) {\n"
                          "    size_t i = get_global_id(0);\n"
                          "    float below = -1.0f - x[i];\n"
                          "    y[i] = x[i] - (uint)below;\n"
                          "}\n";
int main(void) {
    return answer_with(text, NULL);
}
