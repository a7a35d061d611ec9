// A strided copy fills a local array, and Oclgrind marks other entries as set.
#include "frame.h"
static const char *text =
    "kernel void work(global const uint *x, global uint *y) {\n"
    "    local uint tile[8];\n"
    "    size_t l = get_local_id(0), first = get_global_id(0) - l;\n"
    "    event_t e = async_work_group_strided_copy(tile, x + first, 4, 2, 0);\n"
    "    e = async_work_group_strided_copy(tile + 4, x + first + 1, 4, 2, e);\n"
    "    wait_group_events(1, &e);\n"
    "    y[first + l] = 2 * tile[l / 2 + l % 2 * 4] + 1;\n"
    "}\n";
int main(void) {
    return answer_with(text, NULL);
}
