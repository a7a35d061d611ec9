// The shapes of the gemm kernels.
#ifndef GEMM_SHAPES_H
#define GEMM_SHAPES_H

#include "../../opencl/shape.h"

// A patch is two vectors wide, and leaves a few registers free: there are 16 with AVX2 or SSE, and
// 32 with AVX-512.
static bool find_cpu_patch(const DeviceInfo *info, size_t rung, Shape *shape) {
    const uint32_t lanes = cpu_lanes(info);
    *shape = (Shape){STYLE_CPU, 1, lanes, lanes == 16 ? 8 : 6, 2 * lanes, .step = 256};
    return rung == 0 && device_style(info) == STYLE_CPU;
}

static bool find_warp_tile(const DeviceInfo *info, size_t rung, Shape *shape) {
    static const uint32_t groups[] = {32, 8, 1};
    for (size_t i = 0; i < COUNT_OF(groups) && device_style(info) != STYLE_CPU; i++) {
        *shape = (Shape){STYLE_GPU, groups[i], 4, 32, 4 * groups[i], .step = 32};
        if (shape->group <= info->max_group && rung-- == 0)
            return true;
    }
    return false;
}

// Only a driver whose builds are timed needs this kernel.
static bool find_starter_tile(const DeviceInfo *info, size_t rung, Shape *shape) {
    *shape = (Shape){STYLE_GPU, 128, 1, 32, 128, .step = 32};
    return info->is_nvidia && device_style(info) != STYLE_CPU && shape->group <= info->max_group &&
           rung == 0;
}

static bool tile_fits(const Shape *shape, const DeviceInfo *info) {
    const uint64_t two_stages = UINT64_C(2) * shape->step * (shape->tile_rows + shape->tile_cols);
    return shape->group <= info->max_group && two_stages * sizeof(cl_uint) <= info->local_memory;
}

// A tile's sides must divide BLOCK_GRAIN, or a padded block would outgrow the room that the
// scheduler has counted for it.
static bool find_portable_tile(const DeviceInfo *info, size_t rung, Shape *shape) {
    static const Shape ladder[] = {
        {STYLE_GPU, 256, 4, 128, 128, .step = 16}, {STYLE_GPU, 256, 4, 128, 128, .step = 8},
        {STYLE_GPU, 64, 4, 64, 64, .step = 8},     {STYLE_GPU, 16, 4, 32, 32, .step = 8},
        {STYLE_GPU, 1, 4, 8, 8, .step = 8},
    };
    for (size_t i = 0; i < COUNT_OF(ladder) && device_style(info) != STYLE_CPU; i++) {
        *shape = ladder[i];
        if (tile_fits(shape, info) && rung-- == 0)
            return true;
    }
    return false;
}

// The tensor cores' kernels have one shape each.
static bool find_mma_tile(const DeviceInfo *info, size_t rung, Shape *shape) {
    *shape = (Shape){STYLE_TENSOR, 128, 4, 64, 64, .step = 32, .is_plain = true};
    return device_style(info) >= STYLE_TENSOR && shape->group <= info->max_group && rung == 0;
}

static bool find_float_mma_warp(const DeviceInfo *info, size_t rung, Shape *shape) {
    *shape = (Shape){STYLE_TENSOR, 32, 4, 64, 64, .step = 16};
    return device_style(info) == STYLE_WGMMA && shape->group <= info->max_group && rung == 0;
}

// A step is twice as many bytes as bfloat16s.
static bool find_uint_mma_warp(const DeviceInfo *info, size_t rung, Shape *shape) {
    *shape = (Shape){STYLE_TENSOR, 32, 4, 64, 64, .step = 32};
    return device_style(info) >= STYLE_TENSOR && shape->group <= info->max_group && rung == 0;
}

static bool find_fused_wgmma_tile(const DeviceInfo *info, size_t rung, Shape *shape) {
    *shape = (Shape){STYLE_WGMMA, 256, 4, 128, 256, .step = 32, .is_paired = true};
    return device_style(info) == STYLE_WGMMA && shape->group <= info->max_group && rung == 0;
}

static bool find_float_wgmma_tile(const DeviceInfo *info, size_t rung, Shape *shape) {
    *shape = (Shape){STYLE_WGMMA, 256, 4, 128, 128, .step = 32};
    return device_style(info) == STYLE_WGMMA && shape->group <= info->max_group && rung == 0;
}

// Four sums for each entry leave registers for only 96 columns.
static bool find_uint_wgmma_tile(const DeviceInfo *info, size_t rung, Shape *shape) {
    const bool is_found = find_float_wgmma_tile(info, rung, shape);
    shape->tile_cols = 96;
    return is_found;
}

static bool find_plain_float_wgmma_tile(const DeviceInfo *info, size_t rung, Shape *shape) {
    const bool is_found = find_float_wgmma_tile(info, rung, shape);
    shape->is_plain = true;
    return is_found;
}

static bool find_plain_uint_wgmma_tile(const DeviceInfo *info, size_t rung, Shape *shape) {
    const bool is_found = find_uint_wgmma_tile(info, rung, shape);
    shape->is_plain = true;
    return is_found;
}

#endif
