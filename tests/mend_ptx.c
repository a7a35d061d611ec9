// Prints its argument as mend_ptx leaves it, paired if there is a second. The status is 1 if that
// refuses it.
#pragma GCC diagnostic ignored "-Wunused-function"
#include "../src/opencl/ptx.h"

int main(int argc, char **argv) {
    char *mended = argc > 1 ? mend_ptx(argv[1], argc > 2) : NULL;
    if (!mended)
        return EXIT_FAILURE;
    puts(mended);
    free(mended);
    return EXIT_SUCCESS;
}
