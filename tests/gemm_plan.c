// Reads lines `R C K float32|uint32`, and prints the kernel that each gets on a device of the style
// that CLBATCH_SHAPE names. It needs no device.
#pragma GCC diagnostic ignored "-Wunused-function"
#include "../src/kinds/table.h"

int main(void) {
    const Style style = device_style(&(DeviceInfo){.type = CL_DEVICE_TYPE_GPU});
    for (char line[JOB_TEXT_BYTES]; fgets(line, sizeof line, stdin);) {
        char *rest = line;
        Gemm gemm = {.is_float = strstr(line, "float32")};
        gemm.rows = (uint32_t)strtoul(rest, &rest, 10);
        gemm.cols = (uint32_t)strtoul(rest, &rest, 10);
        gemm.depth = (uint32_t)strtoul(rest, &rest, 10);
        Job job;
        set_gemm(&job, gemm);
        puts(plan_gemm(&job, style)->name);
    }
    return EXIT_SUCCESS;
}
