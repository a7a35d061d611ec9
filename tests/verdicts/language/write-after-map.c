// A kernel writes a buffer once its map for reading has ended.
#include "frame.h"
static const char *text = PLAIN;
int main(void) {
    start(text, NULL);
    while (next()) {
        TWO_BUFFERS;
        run(n, 8);
        cl_uint *seen =
            clEnqueueMapBuffer(queue, out, CL_TRUE, CL_MAP_READ, 0, 4 * n, 0, NULL, NULL, &status);
        MUST(clEnqueueUnmapMemObject(queue, out, seen, 0, NULL, NULL));
        run(n, 8);
        fetch(out);
        show(y);
    }
    return 0;
}
