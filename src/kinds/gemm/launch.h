// Which kernel a product gets.
#ifndef GEMM_LAUNCH_H
#define GEMM_LAUNCH_H

#include "direct.h"
#include "tiled.h"

static const KernelRoute *choose_gemm_kernel(const Job *job) {
    // Up to about 64 x 64 x 64, launching three kernels costs more than generating operands anew.
    const Part whole = whole_part(&direct_gemm_kernel.route, job);
    const Part largest_tiny = {.rows = 64, .cols = 64, .terms = 64};
    if (whole.rows == 1 || whole.cols == 1 || direct_cost(&whole) <= direct_cost(&largest_tiny))
        return &direct_gemm_kernel;
    return gemm_of(job).is_float ? &float_gemm_kernel : &uint_gemm_kernel;
}

#endif
