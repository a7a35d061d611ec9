// Passes one image as both the read-only and the write-only argument.
#include "frame.h"
static const char *text = "kernel void work(read_only image2d_t x, write_only image2d_t y) {\n"
                          "    int2 at = (int2)(get_global_id(0), get_global_id(1));\n"
                          "    write_imageui(y, at, 2 * read_imageui(x, at) + 1);\n"
                          "}\n";
int main(void) {
    start(text, NULL);
    while (next()) {
        cl_mem in = image(CL_MEM_READ_WRITE, CL_UNSIGNED_INT32, x), out = in;
        ARG(0, in);
        ARG(1, out);
        run_2d();
        MUST(clEnqueueReadImage(queue, out, CL_TRUE, (size_t[]){0, 0, 0}, (size_t[]){8, n / 8, 1},
                                0, 0, y, 0, NULL, NULL));
        show(y);
    }
    return 0;
}
