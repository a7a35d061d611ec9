// Building for Hopper's own instructions. NVIDIA's OpenCL compiles for sm_90 whatever it is told,
// and refuses those that need sm_90a. But its binaries are PTX, which is text. So a kernel has them
// as comments, and its PTX is mended and built again.
#ifndef OPENCL_PTX_H
#define OPENCL_PTX_H

#include "../core/base.h"

// Returns the PTX for sm_90a, to be freed; or NULL if it is not as we expect, or there is no
// memory. `is_paired` limits the first kernel's registers, so that a compute unit holds two of its
// work-groups. The driver's own option for that has no effect on a binary.
static char *mend_ptx(const char *ptx, bool is_paired) {
    static const char target[] = "\n.target sm_90", comment[] = "//sm_90a ",
                      pairing[] = "\n.minnctapersm 2";
    const char *rest = strstr(ptx, target);
    rest = rest ? rest + strlen(target) : NULL;
    const char *group = rest && is_paired ? strstr(rest, "\n.reqntid") : rest;
    char *mended = group && strchr(",\n", *rest) && strstr(group, comment)
                       ? malloc(strlen(ptx) + 1 + sizeof pairing)
                       : NULL;
    if (!mended)
        return NULL;
    char *end = mempcpy(mended, ptx, (size_t)(rest - ptx));
    *end++ = 'a';
    end = stpcpy(mempcpy(end, rest, (size_t)(group - rest)), is_paired ? pairing : "");
    rest = group;
    for (const char *next; (next = strstr(rest, comment)); rest = next + strlen(comment))
        end = mempcpy(end, rest, (size_t)(next - rest));
    stpcpy(end, rest);
    return mended;
}

#endif
