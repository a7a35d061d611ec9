// What malloc and new[] give a program holds garbage. Fresh memory happens to hold zeros, which
// hides a missing initialisation until that memory has been used before.
#ifndef STAND_IN_HEAP_H
#define STAND_IN_HEAP_H
#ifdef EMBED_THIS_FILE
EMBED_THIS_FILE(stand_in_heap)
#else

#include "objects.h"

// No text in UTF-8 holds this byte. Of a large block only the start is filled, so that pages which
// a program never touches still take no memory.
enum { HEAP_GARBAGE = 0xFE, MOST_HEAP_GARBAGE = 1 << 20 };

// The block has one byte more than was asked for, so that even a text which fills it ends in
// garbage.
static void *fill_block(void *block, size_t size) {
    if (block && notebook && applies(APART_HEAP))
        memset(block, HEAP_GARBAGE, size < MOST_HEAP_GARBAGE ? size + 1 : MOST_HEAP_GARBAGE);
    return block;
}

// Only the program's own calls come here, and it may bring functions of its own.
#define PROGRAMS_OWN __attribute__((weak, visibility("hidden")))

PROGRAMS_OWN void *fill_malloc(size_t size) __asm__("malloc");
PROGRAMS_OWN void *fill_new_array(size_t size) __asm__("_Znam");

void *fill_malloc(size_t size) {
    return fill_block(REAL(malloc)(size + (size < MOST_HEAP_GARBAGE)), size);
}

void *fill_new_array(size_t size) {
    static void *real;
    real = real ? real : dlsym(RTLD_NEXT, "_Znam");
    return fill_block(((void *(*)(size_t))real)(size + (size < MOST_HEAP_GARBAGE)), size);
}

// The length of a source that was given with none. If it runs on into garbage and then ends within
// the few bytes that lie between two blocks, it has no zero of its own.
static size_t measure_source(const char *text) {
    const size_t length = strlen(text);
    size_t end = length;
    while (end > 0 && length - end < 24 && (unsigned char)text[end - 1] != HEAP_GARBAGE)
        end--;
    if (end == 0 || (unsigned char)text[end - 1] != HEAP_GARBAGE)
        return length;
    while (end > 0 && (unsigned char)text[end - 1] == HEAP_GARBAGE)
        end--;
    if (end > 0 && (unsigned char)text[end - 1] >= 0x80) // it is half of a character in GBK or Big5
        return length;
    note_seen(SEEN_UNENDED_SOURCE);
    return end;
}

#endif
#endif
