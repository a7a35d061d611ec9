// Makes an image in a format that NVIDIA's GPUs have, and PoCL does not.
#include "frame.h"
int main(void) {
    start("kernel void work(void) {}", NULL);
    const cl_image_format format = {CL_LUMINANCE, CL_UNORM_INT16};
    const cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, 8, 8};
    clCreateImage(context, CL_MEM_READ_ONLY, &format, &shape, NULL, &status);
    MUST(status);
    return 0;
}
