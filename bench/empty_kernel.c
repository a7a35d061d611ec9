// The least that an OpenCL program can do: open the device and run an empty kernel.
#include "cl_peer.h"

int main(int argc, char **argv) {
    const Session session = open_device(argc, argv);
    cl_kernel kernel = build_kernel(session, "kernel void nothing(void) {}", "nothing");
    const size_t one = 1;
    require(!clEnqueueNDRangeKernel(session.queue, kernel, 1, NULL, &one, &one, 0, NULL, NULL) &&
                !clFinish(session.queue),
            "running the kernel");
    return 0;
}
