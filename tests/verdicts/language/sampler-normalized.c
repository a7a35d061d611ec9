// Gives whole coordinates to a sampler that takes them from 0 to 1.
#include "frame.h"
static const char *text = "constant sampler_t how = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP "
                          "| CLK_FILTER_NEAREST;\n"
                          "kernel void work(read_only image2d_t x, global uint *y) {\n"
                          "    int2 at = (int2)(get_global_id(0), get_global_id(1));\n"
                          "    y[at.y * 8 + at.x] = 2 * read_imageui(x, how, at).x + 1;\n"
                          "}\n";
int main(void) {
    start(text, NULL);
    while (next()) {
        cl_mem in = image(CL_MEM_READ_ONLY, CL_UNSIGNED_INT32, x),
               out = buffer(CL_MEM_WRITE_ONLY, 4 * n, NULL);
        ARG(0, in);
        ARG(1, out);
        run_2d();
        fetch(out);
        show(y);
    }
    return 0;
}
