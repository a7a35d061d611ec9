// Images are the driver's own, and each call reaches it with its arguments in order.
#include "base.h"
int main(void) {
    const cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
    const cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, 2, 1};
    const size_t left[3] = {0}, right[3] = {1, 0, 0}, one[3] = {1, 1, 1}, both[3] = {2, 1, 1};
    cl_uint pixels[2] = {11, 22}, got[2];
    size_t pitch;
    open_all();
    cl_mem a = clCreateImage(ctx, 0, &format, &shape, 0, &e);
    cl_mem b = clCreateImage2D(ctx, 0, &format, 2, 1, 0, 0, &e);
    cl_mem c = clCreateImage3D(ctx, 0, &format, 2, 2, 2, 0, 0, 0, &e);
    cl_mem buffer = clCreateBuffer(ctx, 0, 8, 0, &e);
    OK(clEnqueueWriteImage(q, a, CL_TRUE, left, both, 0, 0, pixels, 0, 0, 0));
    OK(clEnqueueFillImage(q, b, (cl_uint[]){33, 0, 0, 0}, left, both, 0, 0, 0));
    OK(clEnqueueCopyImage(q, a, b, right, left, one, 0, 0, 0));
    OK(clEnqueueReadImage(q, b, CL_TRUE, left, both, 0, 0, got, 0, 0, 0));
    TRUE_THAT(got[0] == 22 && got[1] == 33);
    OK(clEnqueueCopyImageToBuffer(q, a, buffer, left, one, 4, 0, 0, 0));
    OK(clEnqueueCopyBufferToImage(q, buffer, c, 4, right, one, 0, 0, 0));
    cl_uint *mapped =
        clEnqueueMapImage(q, c, CL_TRUE, CL_MAP_READ, right, one, &pitch, &pitch, 0, 0, 0, &e);
    TRUE_THAT(*mapped == 11);
    OK(clEnqueueUnmapMemObject(q, c, mapped, 0, 0, 0));
    build(good);
    serve();
}
