// The plan for a product: of the kernels that a device has, the one that costs least.
//
//     style     for small and thin products     for the others
//     cpu       fused/cpu.cl                    fused/cpu.cl
//     gpu       fused/gpu.cl                    matmul.cl
//     tensor    fused/gpu.cl                    matmul.cl, for uint32 with tiled/sm80_mma.cl
//     wgmma     fused/gpu.cl                    matmul.cl with tiled/sm90_wgmma.cl
//
// If a device cannot run a kernel, the work goes to the kernel's `fallback`.
#ifndef GEMM_PLAN_H
#define GEMM_PLAN_H

#include "fused/launch.h"
#include "tiled/launch.h"

#define FLOAT_OPTION "-DIS_FLOAT=1"
#define UINT_OPTION "-DIS_FLOAT=0"

// clang-format off
#define CPU_RECIPE(option) \
    {{gemm_definition_source, series_source, fused_source, fused_cpu_source}, option, {"fused"}, \
     .find_shape = find_cpu_patch}
#define WARP_RECIPE(option) \
    {{gemm_definition_source, series_source, fused_source, fused_gpu_source}, option, {"fused"}, \
     .find_shape = find_warp_tile}
#define TILED_RECIPE(option, finder, ...) \
    {{gemm_definition_source, series_source, matmul_source, __VA_ARGS__}, option, \
     {"generate", "multiply", "sign_block"}, .find_shape = (finder)}

static const KernelRoute cpu_float_kernel = {
    GEMM_ROUTE(fused_cost, part_entries), "fused/cpu.cl, float32", CPU_RECIPE(FLOAT_OPTION),
    run_fused_gemms, .list_trials = list_float_trials};
static const KernelRoute cpu_uint_kernel = {
    GEMM_ROUTE(fused_cost, part_entries), "fused/cpu.cl, uint32", CPU_RECIPE(UINT_OPTION),
    run_fused_gemms, .list_trials = list_uint_trials};

static const KernelRoute fused_float_kernel = {
    GEMM_ROUTE(fused_cost, part_entries, .can_skip_room = true), "fused/gpu.cl, float32",
    WARP_RECIPE(FLOAT_OPTION), run_fused_gemms, list_float_trials, .fallback = &cpu_float_kernel};
static const KernelRoute fused_uint_kernel = {
    GEMM_ROUTE(fused_uint_cost, part_entries, .can_skip_room = true), "fused/gpu.cl, uint32",
    WARP_RECIPE(UINT_OPTION), run_fused_gemms, list_uint_trials, .fallback = &cpu_uint_kernel};

static const KernelRoute tiled_float_kernel = {
    GEMM_ROUTE(tiled_cost, padded_entries), "matmul.cl, float32",
    TILED_RECIPE(FLOAT_OPTION, find_portable_tile, NULL),
    run_tiled_gemms, list_tiled_float_trials, .fallback = &cpu_float_kernel};
static const KernelRoute tiled_uint_kernel = {
    GEMM_ROUTE(tiled_uint_cost, padded_entries), "matmul.cl, uint32",
    TILED_RECIPE(UINT_OPTION, find_portable_tile, NULL),
    run_tiled_gemms, list_tiled_uint_trials, .fallback = &cpu_uint_kernel};
static const KernelRoute mma_uint_kernel = {
    GEMM_ROUTE(tensor_cost, padded_entries), "tiled/sm80_mma.cl, uint32",
    TILED_RECIPE(UINT_OPTION, find_mma_tile, tensor_source),
    run_tiled_gemms, list_mma_trials, .fallback = &tiled_uint_kernel};

static const KernelRoute wgmma_float_kernel = {
    GEMM_ROUTE(float_wgmma_cost, padded_entries), "tiled/sm90_wgmma.cl, float32",
    TILED_RECIPE(FLOAT_OPTION, find_float_wgmma_tile, sm90_instructions_source, wgmma_source),
    run_tiled_gemms, list_float_wgmma_trials, .fallback = &tiled_float_kernel,
    .meanwhile = &fused_float_kernel, .least_demand = COST_OF_A_MILLISECOND};
static const KernelRoute wgmma_uint_kernel = {
    GEMM_ROUTE(uint_wgmma_cost, padded_entries), "tiled/sm90_wgmma.cl, uint32",
    TILED_RECIPE(UINT_OPTION, find_uint_wgmma_tile, sm90_instructions_source, wgmma_source),
    run_tiled_gemms, list_uint_wgmma_trials, .fallback = &mma_uint_kernel,
    .meanwhile = &fused_uint_kernel, .least_demand = COST_OF_A_MILLISECOND};

#define GEMM_KERNELS \
    {&fused_float_kernel, &fused_uint_kernel, &tiled_float_kernel, &tiled_uint_kernel, \
     &mma_uint_kernel, &wgmma_float_kernel, &wgmma_uint_kernel, &cpu_float_kernel, &cpu_uint_kernel}

// By style, then by whether the entries are floats, and then as at the head of this file.
static const KernelRoute *const gemm_choices[STYLE_COUNT][2][2] = {
    [STYLE_CPU] = {{&cpu_uint_kernel}, {&cpu_float_kernel}},
    [STYLE_GPU] = {{&fused_uint_kernel, &tiled_uint_kernel}, {&fused_float_kernel, &tiled_float_kernel}},
    [STYLE_TENSOR] = {{&fused_uint_kernel, &mma_uint_kernel}, {&fused_float_kernel, &tiled_float_kernel}},
    [STYLE_WGMMA] = {{&fused_uint_kernel, &wgmma_uint_kernel}, {&fused_float_kernel, &wgmma_float_kernel}}};
// clang-format on

static const KernelRoute *plan_gemm(const Job *job, Style style) {
    const KernelRoute *const *choices = gemm_choices[style][gemm_of(job).is_float];
    Part whole;
    whole_gemm(job, &whole);
    if (!choices[1] || min32(whole.rows, whole.cols) <= 16 ||
        whole.terms <= 16) // no need to reckon
        return choices[0];
    return choices[choices[1]->route.cost(&whole) < choices[0]->route.cost(&whole)];
}

#endif
