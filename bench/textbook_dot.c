// The textbook dot kernel: one launch a line, one element a work-item, a tree reduction a group.
#include "cl_peer.h"

enum { GROUP = 256 };

static const char source[] =
    "uint encrypt(uint m, uint key) { return (rotate(m, key) + key) ^ key; }\n"
    "kernel void dot_product(global uint *total, ulong n, uint key1, uint key2) {\n"
    "    local uint sums[256];\n"
    "    const size_t i = get_global_id(0), item = get_local_id(0);\n"
    "    sums[item] = i < n ? encrypt(i, key1) * encrypt(i, key2) : 0;\n"
    "    for (uint step = 128; step > 0; step /= 2) {\n"
    "        barrier(CLK_LOCAL_MEM_FENCE);\n"
    "        if (item < step)\n"
    "            sums[item] += sums[item + step];\n"
    "    }\n"
    "    if (item == 0)\n"
    "        atomic_add(total, sums[0]);\n"
    "}\n";

static uint32_t dot(Session session, cl_kernel kernel, cl_mem total, uint64_t length, uint32_t key1,
                    uint32_t key2) {
    const size_t group = GROUP, items = (length / GROUP + 1) * GROUP;
    uint32_t sum = 0;
    const cl_int status =
        clEnqueueWriteBuffer(session.queue, total, CL_TRUE, 0, sizeof sum, &sum, 0, NULL, NULL) ||
        clSetKernelArg(kernel, 0, sizeof(cl_mem), &total) ||
        clSetKernelArg(kernel, 1, sizeof length, &length) ||
        clSetKernelArg(kernel, 2, sizeof key1, &key1) ||
        clSetKernelArg(kernel, 3, sizeof key2, &key2) ||
        clEnqueueNDRangeKernel(session.queue, kernel, 1, NULL, &items, &group, 0, NULL, NULL) ||
        clEnqueueReadBuffer(session.queue, total, CL_TRUE, 0, sizeof sum, &sum, 0, NULL, NULL);
    require(status == CL_SUCCESS, "running the kernel");
    return sum;
}

int main(int argc, char **argv) {
    const Session session = open_device(argc, argv);
    cl_kernel kernel = build_kernel(session, source, "dot_product");
    cl_mem total = make_buffer(session, &(uint32_t){0}, sizeof(uint32_t));
    dot(session, kernel, total, 1, 0, 0); // some drivers finish compiling at the first launch

    const double started = seconds_now();
    uint64_t length;
    uint32_t key1, key2;
    while (read_dot(&length, &key1, &key2))
        printf("%" PRIu32 "\n", dot(session, kernel, total, length, key1, key2));
    report_seconds(seconds_now() - started);
    return 0;
}
