// Launches on one queue and reads on another. It sleeps between the two, which orders nothing.
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
static const char *source =
    "#include \"utils.h\"\n"
    "kernel void dots(uint n, uint k1, uint k2, global uint *out) {\n"
    "    uint s = 0;\n"
    "    for (uint i = get_global_id(0); i < n; i += 64) s += encrypt(i, k1) * encrypt(i, k2);\n"
    "    atomic_add(out, s);\n"
    "}\n";
int main(void) {
    cl_platform_id platform;
    cl_device_id gpu;
    cl_uint n, key[2];
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &gpu, NULL);
    cl_context context = clCreateContext(NULL, 1, &gpu, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, gpu, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 1, &gpu, NULL, NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "dots", NULL);
    size_t items = 64;
    long pause = 600000000;
    cl_command_queue copies = clCreateCommandQueue(context, gpu, 0, NULL);
    while (scanf("%u %u %u", &n, key, key + 1) == 3) {
        clSetKernelArg(kernel, 0, 4, &n);
        clSetKernelArg(kernel, 1, 4, key);
        clSetKernelArg(kernel, 2, 4, key + 1);
        cl_uint sum = 0;
        cl_mem out = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 4, &sum, NULL);
        clSetKernelArg(kernel, 3, sizeof out, &out);
        clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL);
        clFlush(queue);
        nanosleep(&(struct timespec){0, pause}, NULL);
        pause = 40000000;
        clEnqueueReadBuffer(copies, out, CL_TRUE, 0, 4, &sum, 0, NULL, NULL);
        printf("%u\n", sum);
        clFinish(queue);
        clReleaseMemObject(out);
    }
    return 0;
}
