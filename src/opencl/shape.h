// Kernel shapes: the build options that suit a device, best first.
#ifndef SHAPE_H
#define SHAPE_H

#include "discovery.h"

// The families of shapes. The values are those of STYLE_* in prelude.cl. A GPU that has a style has
// the GPU styles before it too: the tensor cores' mma from Ampere on, and their wgmma on Hopper.
typedef enum { STYLE_CPU, STYLE_GPU, STYLE_TENSOR, STYLE_WGMMA, STYLE_COUNT } Style;

typedef struct {
    Style style;
    uint32_t group, lanes;               // see prelude.cl
    uint32_t tile_rows, tile_cols, step; // 0 for a kernel that has no tiles
    bool is_plain;  // a tiled kernel that has no code for thin or ragged products
    bool is_paired; // on Hopper, two work-groups must fit a compute unit's registers
} Shape;

// Gives a device's rung-th best shape for some kernel. Returns false if it has no more.
typedef bool ShapeFinder(const DeviceInfo *info, size_t rung, Shape *shape);

// The best style for a device. CLBATCH_SHAPE forces one, so that any device can test them all.
static Style device_style(const DeviceInfo *info) {
    static const char *const names[] = {"cpu", "gpu", "tensor", "wgmma"};
    const char *forced = getenv("CLBATCH_SHAPE");
    for (size_t style = 0; forced && style < COUNT_OF(names); style++)
        if (strcmp(forced, names[style]) == 0)
            return (Style)style;
    if (info->has_mma)
        return info->has_wgmma ? STYLE_WGMMA : STYLE_TENSOR;
    return info->type & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_ACCELERATOR) ? STYLE_GPU : STYLE_CPU;
}

static uint32_t cpu_lanes(const DeviceInfo *info) {
    return info->vector_width >= 16 ? 16 : info->vector_width >= 8 ? 8 : 4;
}

// The ShapeFinder for kernels with no tiles.
static bool find_plain_shape(const DeviceInfo *info, size_t rung, Shape *shape) {
    static const uint32_t groups[] = {256, 64, 16, 1};
    if (device_style(info) == STYLE_CPU) {
        *shape = (Shape){.style = STYLE_CPU, .group = 1, .lanes = cpu_lanes(info)};
        return rung == 0;
    }
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        *shape = (Shape){.style = STYLE_GPU, .group = groups[i], .lanes = 1};
        if (shape->group <= info->max_group && rung-- == 0)
            return true;
    }
    return false;
}

#endif
