// Reads lines `R C K float32|uint32`, and prints the kernel that each gets on a device of the style
// that CLBATCH_SHAPE names. Given the name of a kernel, it prints what that costs instead, in
// microseconds. It needs no device.
#pragma GCC diagnostic ignored "-Wunused-function"
#include "../src/kinds/table.h"

static void print_cost(const char *name, const Job *job) {
    static const KernelRoute *const kernels[MAX_KIND_KERNELS] = GEMM_KERNELS;
    Part whole;
    whole_gemm(job, &whole);
    for (size_t i = 0; i < MAX_KIND_KERNELS; i++)
        if (strcmp(kernels[i]->name, name) == 0)
            printf("%g\n", 1000 * kernels[i]->route.cost(&whole) / COST_OF_A_MILLISECOND);
}

int main(int argc, char **argv) {
    const Style style = device_style(&(DeviceInfo){.type = CL_DEVICE_TYPE_GPU});
    for (char line[JOB_TEXT_BYTES]; fgets(line, sizeof line, stdin);) {
        char *rest = line;
        Gemm gemm = {.is_float = strstr(line, "float32")};
        gemm.rows = (uint32_t)strtoul(rest, &rest, 10);
        gemm.cols = (uint32_t)strtoul(rest, &rest, 10);
        gemm.depth = (uint32_t)strtoul(rest, &rest, 10);
        Job job;
        set_gemm(&job, gemm);
        if (argc > 1)
            print_cost(argv[1], &job);
        else
            puts(plan_gemm(&job, style)->name);
    }
    return EXIT_SUCCESS;
}
