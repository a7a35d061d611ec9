// A right dot program in the manner of real submissions: three GPUs in one context, a thread for
// each, a utils.h that it does not ship, chatter on stderr, and hardly any checks.
#define CL_TARGET_OPENCL_VERSION 120
#include "utils.h"
#include <CL/cl.h>
#include <assert.h>
#include <stdio.h>

enum { GPUS = 3 };

static cl_command_queue queues[GPUS];
static cl_kernel kernels[GPUS];
static cl_mem sums[GPUS];

static void set_up(void) {
    cl_platform_id platform;
    cl_device_id gpus[GPUS];
    cl_uint count;
    clGetPlatformIDs(1, &platform, &count);
    assert(count == 1);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, GPUS, gpus, &count);
    assert(count >= GPUS);
    cl_context context = clCreateContext(NULL, GPUS, gpus, NULL, NULL, NULL);

    static char text[4096];
    const char *source = text;
    const size_t length = fread(text, 1, sizeof text, fopen("share.cl", "r"));
    cl_program program = clCreateProgramWithSource(context, 1, &source, &length, NULL);
    clBuildProgram(program, GPUS, gpus, NULL, NULL, NULL);
    for (int gpu = 0; gpu < GPUS; gpu++) {
        queues[gpu] = clCreateCommandQueue(context, gpus[gpu], 0, NULL);
        kernels[gpu] = clCreateKernel(program, "share", NULL);
        sums[gpu] = clCreateBuffer(context, CL_MEM_WRITE_ONLY, sizeof(cl_uint), NULL, NULL);
    }
}

int main(void) {
    set_up();
    for (cl_uint job[3]; scanf("%u %u %u", &job[0], &job[1], &job[2]) == 3;) {
        fprintf(stderr, "N is %u\n", job[0]);
        uint32_t total = encrypt(0, job[1]) * encrypt(0, job[2]);
#pragma omp parallel for num_threads(GPUS) reduction(+ : total)
        for (cl_uint gpu = 0; gpu < GPUS; gpu++) {
            cl_uint sum = 0;
            const size_t items = job[0] / 3000 + 8;
            clEnqueueWriteBuffer(queues[gpu], sums[gpu], CL_TRUE, 0, 4, &sum, 0, NULL, NULL);
            for (cl_uint i = 0; i < 4; i++)
                clSetKernelArg(kernels[gpu], i, sizeof(cl_uint), i < 3 ? &job[i] : &gpu);
            clSetKernelArg(kernels[gpu], 4, sizeof(cl_mem), &sums[gpu]);
            clEnqueueNDRangeKernel(queues[gpu], kernels[gpu], 1, NULL, &items, NULL, 0, NULL, NULL);
            clEnqueueReadBuffer(queues[gpu], sums[gpu], CL_TRUE, 0, 4, &sum, 0, NULL, NULL);
            total += sum;
        }
        printf("%u\n", total);
    }
    return 0;
}
