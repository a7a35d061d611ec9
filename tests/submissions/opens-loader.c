// Opens the loader that its argument names, as it runs. It must see two GPUs, and no CPU's limits.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <string.h>

enum { N = 4096 };

static void *loader;

static void (*find(const char *name))(void) {
    void (*function)(void);
    memcpy(&function, (void *[]){dlsym(loader, name)}, sizeof function);
    return function;
}

#define CL(name) ((__typeof__(cl##name) *)find("cl" #name))

int main(int argc, char **argv) {
    static cl_uint x[N];
    const char *text = "kernel void twice(global uint *x) { x[get_global_id(0)] *= 2; }";
    cl_platform_id platform;
    cl_device_id devices[2];
    cl_uint count = 0;
    size_t most = 0;
    if (argc < 2 || !(loader = dlopen(argv[1], RTLD_NOW)) ||
        CL(GetPlatformIDs)(1, &platform, NULL) ||
        CL(GetDeviceIDs)(platform, CL_DEVICE_TYPE_GPU, 2, devices, &count) || count != 2 ||
        CL(GetDeviceInfo)(devices[1], CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof most, &most, NULL) ||
        most != 1024)
        return 2;
    x[N - 1] = 21;
    cl_context context = CL(CreateContext)(NULL, 1, &devices[1], NULL, NULL, NULL);
    cl_command_queue queue = CL(CreateCommandQueue)(context, devices[1], 0, NULL);
    cl_program program = CL(CreateProgramWithSource)(context, 1, &text, NULL, NULL);
    CL(BuildProgram)(program, 0, NULL, NULL, NULL, NULL);
    cl_kernel kernel = CL(CreateKernel)(program, "twice", NULL);
    cl_mem buffer = CL(CreateBuffer)(context, CL_MEM_COPY_HOST_PTR, sizeof x, x, NULL);
    CL(SetKernelArg)(kernel, 0, sizeof(cl_mem), &buffer);
    CL(EnqueueNDRangeKernel)(queue, kernel, 1, NULL, &(size_t){N}, &(size_t){64}, 0, NULL, NULL);
    CL(EnqueueReadBuffer)(queue, buffer, CL_TRUE, 0, sizeof x, x, 0, NULL, NULL);
    return x[N - 1] != 42;
}
