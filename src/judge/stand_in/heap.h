// What malloc and new[] give a program holds garbage. Fresh memory happens to hold zeros, which
// hides a missing initialisation until that memory has been used before.
#ifndef STAND_IN_HEAP_H
#define STAND_IN_HEAP_H
#ifdef EMBED_THIS_FILE
EMBED_THIS_FILE(stand_in_heap)
#else

#include "objects.h"

#include <link.h>

// No text in UTF-8 holds this byte. Of a large block only the start is filled, so that pages which
// a program never touches still take no memory.
enum { HEAP_GARBAGE = 0xFE, MOST_HEAP_GARBAGE = 1 << 20 };

// Where the program's own code lies. It is nowhere in a tool or an interpreter of the machine's.
static uintptr_t own_start, own_end;

static int find_own_code(struct dl_phdr_info *program, size_t size, void *data) {
    (void)size, (void)data;
    for (const ElfW(Phdr) *part = program->dlpi_phdr;
         part < program->dlpi_phdr + program->dlpi_phnum; part++)
        if (part->p_type == PT_LOAD && part->p_flags & PF_X)
            own_end = (own_start = program->dlpi_addr + part->p_vaddr) + part->p_memsz;
    return 1; // the program comes first, and then its libraries
}

// The stand-in itself lies at the top of the program's box.
__attribute__((constructor)) static void start_heap(void) {
    char program[4096] = "";
    Dl_info library;
    if (readlink("/proc/self/exe", program, sizeof program - 1) > 0 && dladdr(&own_end, &library) &&
        strncmp(program, library.dli_fname,
                (size_t)(strrchr(library.dli_fname, '/') - library.dli_fname)) == 0)
        dl_iterate_phdr(find_own_code, NULL);
}

// A block of the program's has one byte more than was asked for, so that even a text which fills it
// ends in garbage.
static void *make_block(void *(*make)(size_t), size_t size, const void *caller) {
    const bool is_filled =
        (uintptr_t)caller - own_start < own_end - own_start && notebook && applies(APART_HEAP);
    void *block = make(size + (is_filled && size < MOST_HEAP_GARBAGE));
    if (block && is_filled)
        memset(block, HEAP_GARBAGE, size < MOST_HEAP_GARBAGE ? size + 1 : MOST_HEAP_GARBAGE);
    return block;
}

static void *plain_malloc(size_t size) {
    static void *(*next)(size_t);
    if (!next)
        next = dlsym(RTLD_NEXT, "malloc");
    return next(size);
}

void *malloc(size_t size) {
    return make_block(plain_malloc, size, __builtin_return_address(0));
}

// This is new[]. A C program has none after this one, though its driver may be in C++.
void *new_array(size_t size) __asm__("_Znam");

void *new_array(size_t size) {
    static void *(*next)(size_t);
    if (!next)
        next = dlsym(RTLD_NEXT, "_Znam");
    next = next ? next : plain_malloc;
    return make_block(next, size, __builtin_return_address(0));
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
