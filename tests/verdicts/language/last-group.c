// Each group leaves its sum in plain memory and takes a ticket. The one with the last adds them up.
#include "frame.h"
static const char *text =
    "kernel void work(global const uint *x, global uint *sums, global atomic_uint *tickets) {\n"
    "    local uint terms[8], ticket;\n"
    "    uint i = get_global_id(0), l = get_local_id(0), groups = get_num_groups(0), sum = 0;\n"
    "    terms[l] = (i + 1) * (2 * x[i] + 1);\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    for (int k = 0; k < 8; k++) sum += terms[k];\n"
    "    if (l == 3) sums[1 + get_group_id(0)] = sum;\n"
    "    barrier(CLK_GLOBAL_MEM_FENCE);\n"
    "    if (l == 0) ticket = atomic_fetch_add_explicit(tickets, 1, memory_order_acq_rel);\n"
    "    barrier(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE);\n"
    "    if (l == 5 && ticket == groups - 1) {\n"
    "        uint total = 0;\n"
    "        for (uint k = 0; k < groups; k++) total += sums[1 + k];\n"
    "        sums[0] = total;\n"
    "    }\n"
    "}\n";
int main(void) {
    start(text, "-cl-std=CL2.0");
    while (next()) {
        static cl_uint zeros[4096];
        cl_mem in = buffer(CL_MEM_READ_ONLY, 4 * n, x);
        cl_mem sums = buffer(CL_MEM_READ_WRITE, 4 * n, zeros);
        cl_mem tickets = buffer(CL_MEM_READ_WRITE, 12, zeros);
        ARG(0, in);
        ARG(1, sums);
        ARG(2, tickets);
        run(n, 8);
        fetch(sums);
        printf("%u\n", y[0]);
    }
    return 0;
}
