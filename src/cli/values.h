// Reading the values that options take.
#ifndef CLI_VALUES_H
#define CLI_VALUES_H

#include "../opencl/discovery.h"

// Reads the decimal number that `text` starts with. Returns what follows it, or NULL.
static const char *read_decimal(const char *text, uint64_t *value) {
    char *end = NULL;
    errno = 0;
    *value = strtoull(text, &end, 10);
    return *text >= '0' && *text <= '9' && errno == 0 ? end : NULL;
}

static bool read_whole_decimal(const char *text, uint64_t *value) {
    const char *end = read_decimal(text, value);
    return end && !*end;
}

// The index of `text` among the names, or `count`.
static size_t find_name(const char *text, const char *const *names, size_t count) {
    size_t i = 0;
    while (i < count && strcasecmp(text, names[i]) != 0)
        i++;
    return i;
}

static bool read_size(const char *text, uint64_t *size) {
    static const char *const suffixes[] = {"", "K", "M", "G"};
    const char *suffix = read_decimal(text, size);
    const size_t power = suffix ? find_name(suffix, suffixes, COUNT_OF(suffixes)) : SIZE_MAX;
    if (power >= COUNT_OF(suffixes))
        return false;
    const uint64_t unit = UINT64_C(1) << 10 * power;
    return !__builtin_mul_overflow(*size, unit, size) && *size >= 1 << 20;
}

static bool read_device_list(const char *text, DeviceRequest *request) {
    static const char *const names[] = {"gpu", "cpu", "all"};
    static const cl_device_type types[] = {CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_CPU,
                                           CL_DEVICE_TYPE_ALL};
    *request = (DeviceRequest){0};
    do {
        const size_t length = strcspn(text, ",");
        char item[24] = "";
        memcpy(item, text, length < sizeof item ? length : 0);
        const size_t name = find_name(item, names, COUNT_OF(names));
        uint64_t index = 0;
        if (name < COUNT_OF(names))
            request->types |= types[name];
        else if (!read_whole_decimal(item, &index))
            return false;
        else if (index < MAX_WORKERS)
            request->indices |= UINT64_C(1) << index;
        else
            request->past_the_list = true;
        text += length;
    } while (*text++);
    return true;
}

#endif
