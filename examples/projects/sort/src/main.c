// Sorts 2^POWER numbers on the GPU, ROUNDS times, and checks the result itself.
//
//     sort [POWER [ROUNDS]]
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

#ifndef KERNEL_FILE
#define KERNEL_FILE "src/sort.cl"
#endif

enum { GROUP = 128 };

static void check(cl_int status, const char *what) {
    if (status != CL_SUCCESS) {
        fprintf(stderr, "%s failed: %d\n", what, status);
        exit(EXIT_FAILURE);
    }
}

static cl_program build(cl_context context) {
    static char text[1 << 16];
    FILE *file = fopen(KERNEL_FILE, "r");
    check(!file || fread(text, 1, sizeof text - 1, file) == 0, "reading " KERNEL_FILE);
    fclose(file);
    char options[32];
    snprintf(options, sizeof options, "-DGROUP=%d", GROUP);
    cl_program program = clCreateProgramWithSource(context, 1, (const char *[]){text}, NULL, NULL);
    check(clBuildProgram(program, 0, NULL, options, NULL, NULL), "clBuildProgram");
    return program;
}

static void launch(cl_command_queue queue, cl_kernel kernel, cl_mem x, size_t n, cl_uint run,
                   cl_uint gap) {
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &x);
    clSetKernelArg(kernel, 1, sizeof run, &run);
    clSetKernelArg(kernel, 2, sizeof gap, &gap);
    check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){n / 2}, &(size_t){GROUP}, 0,
                                 NULL, NULL),
          "clEnqueueNDRangeKernel");
}

int main(int argc, char **argv) {
    const cl_uint n = 1U << (argc > 1 ? strtoul(argv[1], NULL, 10) : 22);
    const unsigned long rounds = argc > 2 ? strtoul(argv[2], NULL, 10) : 1;
    cl_platform_id platform;
    cl_device_id device;
    check(clGetPlatformIDs(1, &platform, NULL), "clGetPlatformIDs");
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "clGetDeviceIDs");
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = build(context);
    cl_kernel far_step = clCreateKernel(program, "far_step", NULL),
              near_steps = clCreateKernel(program, "near_steps", NULL);
    cl_mem x = clCreateBuffer(context, CL_MEM_READ_WRITE, n * sizeof n, NULL, NULL);
    cl_uint *numbers = malloc(n * sizeof n), wrong = 0;
    check(!numbers, "malloc");

    for (unsigned long round = 0; round < rounds; round++) {
        for (cl_uint i = 0; i < n; i++) // each of 0 to n - 1, once
            numbers[i] = (i ^ i >> 7) * 2654435761U & (n - 1);
        clEnqueueWriteBuffer(queue, x, CL_TRUE, 0, n * sizeof n, numbers, 0, NULL, NULL);
        for (cl_uint run = 2; run <= n; run *= 2) {
            cl_uint gap = run / 2;
            for (; gap > GROUP; gap /= 2)
                launch(queue, far_step, x, n, run, gap);
            launch(queue, near_steps, x, n, run, gap);
        }
        clEnqueueReadBuffer(queue, x, CL_TRUE, 0, n * sizeof n, numbers, 0, NULL, NULL);
        for (cl_uint i = 0; i < n; i++)
            wrong += numbers[i] != i;
    }
    printf("%u entries are wrong\n", wrong);
    free(numbers);
    return wrong > 0;
}
