// Building for Hopper's own instructions. NVIDIA's OpenCL compiles for sm_90 whatever it is told,
// and refuses those that need sm_90a. But its binaries are PTX, which is text. So a kernel has them
// as comments, and its PTX is mended and built again.
#ifndef OPENCL_PTX_H
#define OPENCL_PTX_H

#include "../core/base.h"

// Returns the PTX for sm_90a, to be freed; or NULL if it is not as we expect, or there is no
// memory.
static char *mend_ptx(const char *ptx) {
    static const char target[] = "\n.target sm_90", comment[] = "//sm_90a ";
    const char *rest = strstr(ptx, target);
    rest = rest ? rest + strlen(target) : NULL;
    char *mended =
        rest && strchr(",\n", *rest) && strstr(rest, comment) ? malloc(strlen(ptx) + 2) : NULL;
    if (!mended)
        return NULL;
    char *end = mempcpy(mended, ptx, (size_t)(rest - ptx));
    *end++ = 'a';
    for (const char *next; (next = strstr(rest, comment)); rest = next + strlen(comment))
        end = mempcpy(end, rest, (size_t)(next - rest));
    stpcpy(end, rest);
    return mended;
}

#endif
