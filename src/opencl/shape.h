// Kernel shapes: the build options that suit a device, best first.
#ifndef SHAPE_H
#define SHAPE_H

#include "discovery.h"

// The values are those of SHAPE_* in matmul.cl.
typedef enum { STYLE_CPU, STYLE_GPU, STYLE_TENSOR } Style;

// A tile's sides must divide BLOCK_GRAIN, or a padded block would outgrow part_entries.
typedef struct {
    Style style;
    uint32_t group, lanes;
    uint32_t tile_rows, tile_cols, step; // for tiled gemm only
} Shape;

// The best style for a device. CLBATCH_SHAPE forces one, so that any device can test them all.
static Style device_style(const DeviceInfo *info) {
    static const char *const names[] = {"cpu", "gpu", "tensor"};
    const char *forced = getenv("CLBATCH_SHAPE");
    for (size_t style = 0; forced && style < COUNT_OF(names); style++)
        if (strcmp(forced, names[style]) == 0)
            return (Style)style;
    if (info->has_mma)
        return STYLE_TENSOR;
    return info->type & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_ACCELERATOR) ? STYLE_GPU : STYLE_CPU;
}

// A tile is two vectors wide, and fills half of the registers: there are 16 with AVX2 or SSE, and
// 32 with AVX-512. Six rows would fit in 16, but they leave a block's last work-groups short, and
// PoCL deals its threads equal numbers of groups.
static Shape cpu_shape(const DeviceInfo *info) {
    const uint32_t lanes = info->vector_width >= 16 ? 16 : info->vector_width >= 8 ? 8 : 4;
    return (Shape){STYLE_CPU, 1, lanes, lanes == 16 ? 8 : 4, 2 * lanes, 16};
}

static bool shape_fits(const Shape *shape, const DeviceInfo *info) {
    const uint64_t two_stages = UINT64_C(2) * shape->step * (shape->tile_rows + shape->tile_cols);
    return shape->group <= info->max_group &&
           (shape->style != STYLE_GPU || two_stages * sizeof(cl_uint) <= info->local_memory);
}

// Gives the device's rung-th best shape for a route. Returns false if it has no more.
static bool find_shape(const DeviceInfo *info, Route route, size_t rung, Shape *shape) {
    static const Shape tiled[] = {
        {STYLE_TENSOR, 128, 4, 64, 64, 32}, {STYLE_GPU, 256, 4, 128, 128, 16},
        {STYLE_GPU, 256, 4, 128, 128, 8},   {STYLE_GPU, 64, 4, 64, 64, 8},
        {STYLE_GPU, 16, 4, 32, 32, 8},      {STYLE_GPU, 1, 4, 8, 8, 8},
    };
    static const Shape plain[] = {
        {STYLE_GPU, 256, 1, 0, 0, 0},
        {STYLE_GPU, 64, 1, 0, 0, 0},
        {STYLE_GPU, 16, 1, 0, 0, 0},
        {STYLE_GPU, 1, 1, 0, 0, 0},
    };
    const Style style = device_style(info);
    if (style == STYLE_CPU) {
        *shape = cpu_shape(info);
        return rung == 0;
    }
    const bool use_tensor = style == STYLE_TENSOR && route == ROUTE_UINT_GEMM;
    const Shape *ladder = is_tiled(route) ? tiled : plain;
    for (size_t i = 0; i < (is_tiled(route) ? COUNT_OF(tiled) : COUNT_OF(plain)); i++) {
        *shape = ladder[i];
        if ((shape->style != STYLE_TENSOR || use_tensor) && shape_fits(shape, info) && rung-- == 0)
            return true;
    }
    return false;
}

#endif
