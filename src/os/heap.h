// Small allocations that cannot fail, and text that grows. Large arrays use malloc and check it.
#ifndef OS_HEAP_H
#define OS_HEAP_H

#include "crash.h"

static inline void *or_give_up(void *allocated) {
    if (!allocated) {
        note("the host is out of memory");
        _exit(planned_exit(STATUS_MACHINE));
    }
    return allocated;
}

#define NEW(Type) ((Type *)or_give_up(calloc(1, sizeof(Type))))

// The array doubles whenever its count reaches a power of two, so it needs no capacity.
static inline void *with_room_for_one_more(void *array, size_t count, size_t size) {
    if ((count & (count - 1)) == 0)
        array = or_give_up(realloc(array, max64(2 * count, 1) * size));
    memset((char *)array + count * size, 0, size);
    return array;
}

// Adds an element of all zeros to an array that started as NULL, and gives its address.
#define PUSH(array, count)                                                                         \
    ((array) = with_room_for_one_more(array, count, sizeof *(array)), &(array)[(count)++])

// It starts as all zeros, and its bytes are to be freed.
typedef struct {
    char *bytes;
    size_t length;
} Text;

static inline const char *text_of(const Text *text) {
    return text->bytes ? text->bytes : "";
}

static inline bool are_same_texts(const Text *a, const Text *b) {
    return a->length == b->length && memcmp(text_of(a), text_of(b), a->length) == 0;
}

PRINTF_LIKE(2) static inline void add_text(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const size_t added = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    text->bytes = or_give_up(realloc(text->bytes, text->length + added + 1));
    va_start(arguments, format);
    vsnprintf(text->bytes + text->length, added + 1, format, arguments);
    va_end(arguments);
    text->length += added;
}

static inline void clear_text(Text *text) {
    free(text->bytes);
    *text = (Text){0};
}

#endif
