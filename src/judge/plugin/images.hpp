// A kernel's reads and writes of images, and where a GPU keeps their pixels.
#ifndef __cplusplus
EMBED_THIS_FILE(plugin_images_source)
#elif !defined(PLUGIN_IMAGES_HPP)
#define PLUGIN_IMAGES_HPP

#include "code.hpp"
#include "counters.h"

inline const oclgrind::Image &image_of(const oclgrind::WorkItem &item, Value access) {
    return **reinterpret_cast<oclgrind::Image **>(item.getOperand(operand(access, 0)).data);
}

// Oclgrind would take a pixel beyond the end of a row for one of the next row.
inline bool writes_outside_image(const oclgrind::WorkItem &item, Value access) {
    if (!writes(access))
        return false;
    const cl_image_desc &shape = image_of(item, access).desc;
    const oclgrind::TypedValue at = item.getOperand(address_of(access));
    const size_t sides[] = {shape.image_width,
                            shape.image_type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? shape.image_array_size
                                                                            : shape.image_height,
                            shape.image_depth * shape.image_array_size};
    bool is_outside = false;
    for (unsigned i = 0; i < at.num && i < 3; i++)
        is_outside |= at.getUInt(i) >= sides[i];
    return is_outside;
}

inline size_t pixel_bytes(const oclgrind::Image &image, const oclgrind::Memory &memory) {
    const cl_image_desc &shape = image.desc;
    return memory.getBuffer(image.address)->size /
           (shape.image_width * shape.image_height * shape.image_depth * shape.image_array_size);
}

// Oclgrind keeps an image row after row. NVIDIA keeps it in tiles: a sector holds 16 bytes of each
// of two rows, and a line holds two by two sectors. Returns where the pixel at `address` starts
// there.
inline size_t tiled_address(const oclgrind::Image &image, size_t pixel, size_t address) {
    const size_t row_bytes = image.desc.image_width * pixel,
                 offset = (address - image.address) / pixel * pixel, x = offset % row_bytes,
                 y = offset / row_bytes, line = y / 4 * ((row_bytes + 31) / 32) + x / 32,
                 sector = y / 2 % 2 * 2 + x / 16 % 2;
    return image.address + line * LINE_BYTES + sector * SECTOR_BYTES + y % 2 * 16 + x % 16;
}

#endif
