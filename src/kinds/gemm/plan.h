// The plan for a product: of the kernels that a device has, the one that costs least once it is
// built. A fused kernel suits small and thin products, and a tiled one the others.
//
//     style     fused                                tiled
//     cpu       cpu.cl
//     gpu       gpu.cl                               matmul.cl
//     tensor    gpu.cl, and for uint32 sm80_mma.cl   matmul.cl, or for uint32 sm80_mma.cl
//     wgmma     gpu.cl, sm80_mma.cl, sm90_wgmma.cl   sm90_wgmma.cl, plain for the largest
//
// Floats gain from tensor cores only where those are at least six times as fast as the other units,
// which is known of Hopper alone.
//
// If a device cannot run a kernel, the work goes to the kernel's `fallback`. If there is too little
// work to repay its build, it goes to a substitute, as src/opencl/choice.h explains.
#ifndef GEMM_PLAN_H
#define GEMM_PLAN_H

#include "fused/launch.h"
#include "tiled/launch.h"

#define FLOAT_OPTION "-DIS_FLOAT=1"
#define UINT_OPTION "-DIS_FLOAT=0"

// clang-format off
#define CPU_KERNEL(name, option) \
    GEMM_ROUTE(cpu_cost, part_entries), name, \
    {{gemm_definition_source, series_source, fused_source, fused_cpu_source}, option, {"fused"}, \
     .find_shape = find_cpu_patch}, run_fused_gemms
#define FUSED_KERNEL(name, option, cost, finder, ...) \
    GEMM_ROUTE(cost, part_entries, .can_skip_room = true), name, \
    {{gemm_definition_source, series_source, fused_source, __VA_ARGS__, fused_entry_source}, \
     option, {"fused"}, .find_shape = (finder)}, run_fused_gemms
#define TILED_KERNEL(name, option, cost, finder, ...) \
    GEMM_ROUTE(cost, padded_entries), name, \
    {{gemm_definition_source, series_source, matmul_source, __VA_ARGS__}, option, \
     {"generate", "multiply", "sign_block"}, .find_shape = (finder)}, run_tiled_gemms

static const KernelRoute cpu_float = {
    CPU_KERNEL("fused/cpu.cl, float32", FLOAT_OPTION), .list_self_tests = list_float_self_tests};
static const KernelRoute cpu_uint = {
    CPU_KERNEL("fused/cpu.cl, uint32", UINT_OPTION), .list_self_tests = list_uint_self_tests};

static const KernelRoute fused_float, fused_uint, wgmma_float, wgmma_uint; // for those before them

static const KernelRoute starter_float = {
    FUSED_KERNEL("fused/starter.cl, float32", FLOAT_OPTION, starter_cost, find_starter_tile, fused_starter_source),
    list_float_self_tests, .fallback = &fused_float, .build_seconds = 0.15};
static const KernelRoute starter_uint = {
    FUSED_KERNEL("fused/starter.cl, uint32", UINT_OPTION, starter_cost, find_starter_tile, fused_starter_source),
    list_uint_self_tests, .fallback = &fused_uint, .build_seconds = 0.15};

static const KernelRoute fused_float = {
    FUSED_KERNEL("fused/gpu.cl, float32", FLOAT_OPTION, fused_float_cost, find_warp_tile, fused_gpu_source),
    list_float_self_tests, .fallback = &cpu_float, .build_seconds = 0.5, {&starter_float}};
static const KernelRoute fused_uint = {
    FUSED_KERNEL("fused/gpu.cl, uint32", UINT_OPTION, fused_uint_cost, find_warp_tile, fused_gpu_source),
    list_uint_self_tests, .fallback = &cpu_uint, .build_seconds = 0.5, {&starter_uint}};

static const KernelRoute fused_mma_float = {
    FUSED_KERNEL("fused/sm80_mma.cl, float32", FLOAT_OPTION, fused_mma_float_cost, find_float_mma_warp, fused_patch_source, limbs_source, fused_mma_source),
    list_float_mma_self_tests, .fallback = &fused_float, .build_seconds = 0.6, {&starter_float, &fused_float}};
static const KernelRoute fused_mma_uint = {
    FUSED_KERNEL("fused/sm80_mma.cl, uint32", UINT_OPTION, fused_mma_uint_cost, find_uint_mma_warp, fused_patch_source, limbs_source, fused_mma_source),
    list_uint_mma_self_tests, .fallback = &fused_uint, .build_seconds = 0.8, {&starter_uint, &fused_uint}};

#define FUSED_WGMMA_SOURCES fused_patch_source, limbs_source, wgmma_source, fused_wgmma_source
static const KernelRoute fused_wgmma_float = {
    FUSED_KERNEL("fused/sm90_wgmma.cl, float32", FLOAT_OPTION, fused_wgmma_float_cost, find_fused_wgmma_tile, FUSED_WGMMA_SOURCES),
    list_float_fused_wgmma_self_tests, .fallback = &fused_mma_float, .build_seconds = 0.8, {&starter_float, &fused_float, &fused_mma_float}};
static const KernelRoute fused_wgmma_uint = {
    FUSED_KERNEL("fused/sm90_wgmma.cl, uint32", UINT_OPTION, fused_wgmma_uint_cost, find_fused_wgmma_tile, FUSED_WGMMA_SOURCES),
    list_uint_fused_wgmma_self_tests, .fallback = &fused_mma_uint, .build_seconds = 0.9, {&starter_uint, &fused_uint, &fused_mma_uint}};

static const KernelRoute tiled_float = {
    TILED_KERNEL("matmul.cl, float32", FLOAT_OPTION, tiled_float_cost, find_portable_tile, NULL),
    list_tiled_float_self_tests, .fallback = &cpu_float, .build_seconds = 1.2, {&starter_float, &fused_float}};
static const KernelRoute tiled_uint = {
    TILED_KERNEL("matmul.cl, uint32", UINT_OPTION, tiled_uint_cost, find_portable_tile, NULL),
    list_tiled_uint_self_tests, .fallback = &cpu_uint, .build_seconds = 1.6, {&starter_uint, &fused_uint}};
static const KernelRoute tiled_mma_uint = {
    TILED_KERNEL("tiled/sm80_mma.cl, uint32", UINT_OPTION, tiled_mma_cost, find_mma_tile, tiled_mma_source),
    list_tiled_mma_self_tests, .fallback = &tiled_uint, .build_seconds = 0.6, {&starter_uint, &fused_uint, &fused_mma_uint}};

#define WGMMA_SOURCES limbs_source, wgmma_source, sm90_instructions_source, tiled_wgmma_source
static const KernelRoute plain_wgmma_float = {
    TILED_KERNEL("sm90_wgmma.cl, plain float32", FLOAT_OPTION, plain_wgmma_float_cost, find_plain_float_wgmma_tile, WGMMA_SOURCES),
    list_float_wgmma_self_tests, .fallback = &tiled_float, .build_seconds = 0.8, {&starter_float, &fused_float, &fused_mma_float, &fused_wgmma_float, &wgmma_float}};
static const KernelRoute plain_wgmma_uint = {
    TILED_KERNEL("sm90_wgmma.cl, plain uint32", UINT_OPTION, plain_wgmma_uint_cost, find_plain_uint_wgmma_tile, WGMMA_SOURCES),
    list_uint_wgmma_self_tests, .fallback = &tiled_mma_uint, .build_seconds = 0.8, {&starter_uint, &fused_uint, &fused_mma_uint, &fused_wgmma_uint, &wgmma_uint}};
static const KernelRoute wgmma_float = {
    TILED_KERNEL("tiled/sm90_wgmma.cl, float32", FLOAT_OPTION, wgmma_float_cost, find_float_wgmma_tile, WGMMA_SOURCES),
    list_float_wgmma_self_tests, .fallback = &tiled_float, .build_seconds = 1.8, {&starter_float, &fused_float, &fused_mma_float, &fused_wgmma_float, &plain_wgmma_float}};
static const KernelRoute wgmma_uint = {
    TILED_KERNEL("tiled/sm90_wgmma.cl, uint32", UINT_OPTION, wgmma_uint_cost, find_uint_wgmma_tile, WGMMA_SOURCES),
    list_uint_wgmma_self_tests, .fallback = &tiled_mma_uint, .build_seconds = 1.6, {&starter_uint, &fused_uint, &fused_mma_uint, &fused_wgmma_uint, &plain_wgmma_uint}};

#define GEMM_KERNELS \
    {&starter_float, &starter_uint, &fused_float, &fused_uint, &fused_mma_float, &fused_mma_uint, \
     &fused_wgmma_float, &fused_wgmma_uint, \
     &tiled_float, &tiled_uint, &tiled_mma_uint, &plain_wgmma_float, &plain_wgmma_uint, \
     &wgmma_float, &wgmma_uint, &cpu_float, &cpu_uint}

enum { FOR_THINNEST, FOR_LARGEST, MOST_CHOICES = 5 };

// By style, and then by whether the entries are floats. The first two are as above.
static const KernelRoute *const gemm_choices[STYLE_COUNT][2][MOST_CHOICES] = {
    [STYLE_CPU] = {{&cpu_uint}, {&cpu_float}},
    [STYLE_GPU] = {{&fused_uint, &tiled_uint}, {&fused_float, &tiled_float}},
    [STYLE_TENSOR] = {{&fused_uint, &tiled_mma_uint, &fused_mma_uint}, {&fused_float, &tiled_float}},
    [STYLE_WGMMA] = {{&fused_uint, &plain_wgmma_uint, &wgmma_uint, &fused_mma_uint, &fused_wgmma_uint},
                     {&fused_float, &plain_wgmma_float, &wgmma_float, &fused_mma_float, &fused_wgmma_float}}};
// clang-format on

static const KernelRoute *cheapest_kernel(const Job *job, Style style) {
    enum { THINNEST = 8 }; // below this many rows, columns or depths there is no need to reckon
    const KernelRoute *const *choices = gemm_choices[style][gemm_of(job).is_float];
    const KernelRoute *best = choices[FOR_THINNEST];
    Part whole;
    whole_gemm(job, &whole);
    if (!choices[FOR_LARGEST] || min32(whole.rows, whole.cols) < THINNEST || whole.terms < THINNEST)
        return best;
    double least = best->route.cost(&whole);
    for (size_t i = FOR_LARGEST; i < MOST_CHOICES && choices[i]; i++) {
        const double cost = choices[i]->route.cost(&whole);
        best = cost < least ? choices[i] : best;
        least = cost < least ? cost : least;
    }
    return best;
}

// Reckoning takes longer than reading a line, and neighbouring lines often have one size.
static const KernelRoute *plan_gemm(const Job *job, Style style) {
    static __thread struct {
        Gemm gemm;
        Style style;
        const KernelRoute *kernel;
    } last;
    const Gemm gemm = gemm_of(job);
    if (!last.kernel || last.style != style || last.gemm.is_float != gemm.is_float ||
        last.gemm.rows != gemm.rows || last.gemm.cols != gemm.cols ||
        last.gemm.depth != gemm.depth) {
        last.gemm = gemm;
        last.style = style;
        last.kernel = cheapest_kernel(job, style);
    }
    return last.kernel;
}

#endif
