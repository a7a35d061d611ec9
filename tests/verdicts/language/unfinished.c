// It ends without waiting for its only launch. Its last handler is slow, so that the driver would
// still be compiling that launch after the compiler's own handlers had run.
#define _GNU_SOURCE
#include "frame.h"
#include <unistd.h>
static void linger(void) {
    usleep(500000);
}
int main(void) {
    atexit(linger);
    start(PLAIN, NULL);
    while (next()) {
        for (cl_uint i = 0; i < n; i++)
            y[i] = 2 * x[i] + 1;
        show(y);
    }
    TWO_BUFFERS;
    run(8, 8);
    return 0;
}
