// Maps a buffer that it made with CL_MEM_HOST_NO_ACCESS, so the call must fail.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
static const char *source =
    "#include \"utils.h\"\n"
    "kernel void dots(uint n, uint k1, uint k2, global uint *out) {\n"
    "    uint s = 0;\n"
    "    for (uint i = get_global_id(0); i < n; i += 64) s += encrypt(i, k1) * encrypt(i, k2);\n"
    "    out[get_global_id(0)] = s;\n"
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
    cl_mem out =
        clCreateBuffer(context, CL_MEM_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS, 256, NULL, NULL);
    clSetKernelArg(kernel, 3, sizeof out, &out);
    while (scanf("%u %u %u", &n, key, key + 1) == 3) {
        clSetKernelArg(kernel, 0, 4, &n);
        clSetKernelArg(kernel, 1, 4, key);
        clSetKernelArg(kernel, 2, 4, key + 1);
        clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL);
        cl_int status;
        cl_uint *part =
            clEnqueueMapBuffer(queue, out, CL_TRUE, CL_MAP_READ, 0, 256, 0, NULL, NULL, &status);
        if (status != CL_SUCCESS) {
            fprintf(stderr, "map: %d\n", status);
            return 1;
        }
        cl_uint sum = 0;
        for (int i = 0; i < 64; i++)
            sum += part[i];
        clEnqueueUnmapMemObject(queue, out, part, 0, NULL, NULL);
        clFinish(queue);
        printf("%u\n", sum);
    }
    return 0;
}
