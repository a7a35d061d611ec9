// Which kernel a product gets on a GPU. A CPU has only one.
#ifndef GEMM_LAUNCH_H
#define GEMM_LAUNCH_H

#include "tiled.h"

// The fused kernel generates an entry again for every tile that needs it. The tiled one shares
// it among more work-items, but pads to larger tiles. Whichever costs less is chosen.
static const KernelRoute *choose_gemm_kernel(const Job *job) {
    const bool is_float = gemm_of(job).is_float;
    const KernelRoute *fused = is_float ? &fused_float_kernel : &fused_uint_kernel;
    const KernelRoute *tiled = is_float ? &tiled_float_kernel : &tiled_uint_kernel;
    Part whole;
    whole_gemm(job, &whole);
    if (min32(whole.rows, whole.cols) <= 32 || whole.terms <= 16) // no need to reckon
        return fused;
    const double slowness = is_float ? 1 : 1.3; // of a GPU at multiplying integers
    return slowness * fused_cost(&whole) <= tiled->route.cost(&whole) ? fused : tiled;
}

#endif
