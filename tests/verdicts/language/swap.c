// A compare-and-swap loop on local memory, with the atomics of OpenCL C 2.0.
#include "frame.h"
static const char *text =
    "kernel void work(global const uint *x, global uint *y) {\n"
    "    size_t i = get_global_id(0), l = get_local_id(0);\n"
    "    local atomic_uint a[8]; atomic_init(&a[l], 0); uint old = atomic_load(&a[l]); while "
    "(!atomic_compare_exchange_weak(&a[l], &old, 2 * x[get_global_linear_id()] + 1)) {} y[i] = "
    "atomic_load_explicit(&a[l], memory_order_relaxed, memory_scope_work_group);\n"
    "}\n";
int main(void) {
    return answer_with(text, "-cl-std=CL2.0");
}
