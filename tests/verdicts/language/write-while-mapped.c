// A kernel writes a buffer that is still mapped for reading.
#include "frame.h"
static const char *text = PLAIN;
int main(void) {
    start(text, NULL);
    while (next()) {
        TWO_BUFFERS;
        run(n, 8);
        cl_uint *seen =
            clEnqueueMapBuffer(queue, out, CL_TRUE, CL_MAP_READ, 0, 4 * n, 0, NULL, NULL, &status);
        run(n, 8);
        fetch(out);
        show(y);
        MUST(clEnqueueUnmapMemObject(queue, out, seen, 0, NULL, NULL));
    }
    return 0;
}
