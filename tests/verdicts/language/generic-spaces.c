// Under OpenCL C 2.0, helpers take pointers with no address space, to global and local memory.
#include "frame.h"
static const char *text = "uint at(const uint *from, size_t i) { return from[i]; }\n"
                          "void put(uint *to, uint v) { *to = v; }\n"
                          "kernel void work(global const uint *x, global uint *y) {\n"
                          "    size_t i = get_global_id(0), l = get_local_id(0);\n"
                          "    local uint t[8];\n"
                          "    uint *out = y + i;\n"
                          "    put(&t[7 - l], at(x, i - l + 7 - l));\n"
                          "    work_group_barrier(CLK_LOCAL_MEM_FENCE);\n"
                          "    *out = 2 * t[l] + 1;\n"
                          "}\n";
int main(void) {
    return answer_with(text, "-cl-std=CL2.0");
}
