// dot on a GPU, for N up to 2^31. Reads lines of: N key1 key2
//
//     clbatch --judge examples/opencl-dot
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { GROUP = 64, PER_ITEM = 256 }; // as in vecdot.cl

static void check(cl_int status, const char *call) {
    if (status != CL_SUCCESS) {
        fprintf(stderr, "%s failed with %d\n", call, status);
        exit(EXIT_FAILURE);
    }
}

static cl_kernel build_kernel(cl_context context, cl_device_id device) {
    static char text[1 << 16];
    FILE *file = fopen("vecdot.cl", "r");
    const size_t length = file ? fread(text, 1, sizeof text, file) : 0;
    check(length > 0 ? fclose(file) : CL_INVALID_VALUE, "reading vecdot.cl");

    cl_int status;
    const char *source = text;
    cl_program program = clCreateProgramWithSource(context, 1, &source, &length, &status);
    check(status, "clCreateProgramWithSource");
    check(clBuildProgram(program, 1, &device, "-I .", NULL, NULL), "clBuildProgram");
    cl_kernel kernel = clCreateKernel(program, "dot_product", &status);
    check(status, "clCreateKernel");
    return kernel;
}

int main(void) {
    cl_platform_id platform;
    cl_device_id device;
    cl_int status;
    check(clGetPlatformIDs(1, &platform, NULL), "clGetPlatformIDs");
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, NULL), "clGetDeviceIDs");
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status, "clCreateContext");
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
    check(status, "clCreateCommandQueue");
    cl_mem total = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof(cl_uint), NULL, &status);
    check(status, "clCreateBuffer");
    cl_kernel kernel = build_kernel(context, device);

    uint32_t job[3]; // N, key1 and key2
    while (scanf("%" SCNu32 " %" SCNu32 " %" SCNu32, &job[0], &job[1], &job[2]) == 3) {
        uint32_t sum = 0;
        check(clEnqueueWriteBuffer(queue, total, CL_TRUE, 0, sizeof sum, &sum, 0, NULL, NULL),
              "clEnqueueWriteBuffer");
        for (cl_uint i = 0; i < 3; i++)
            check(clSetKernelArg(kernel, i, sizeof job[i], &job[i]), "clSetKernelArg");
        check(clSetKernelArg(kernel, 3, sizeof(cl_mem), &total), "clSetKernelArg");

        const size_t group = GROUP, items = (job[0] / (GROUP * PER_ITEM) + 1) * group;
        check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &group, 0, NULL, NULL),
              "clEnqueueNDRangeKernel");
        check(clEnqueueReadBuffer(queue, total, CL_TRUE, 0, sizeof sum, &sum, 0, NULL, NULL),
              "clEnqueueReadBuffer");
        printf("%" PRIu32 "\n", sum);
    }
    return 0;
}
