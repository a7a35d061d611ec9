// Puts the text of a kernel file into the executable, so that it runs from any folder.
#ifndef EMBED_H
#define EMBED_H

// Defines `name` as the NUL-terminated text of the file that uses this macro. __FILE__ is the path
// by which the compiler found that file, so a file of the same name in the current folder is never
// embedded by mistake.
#define EMBED_THIS_FILE(name)                                                                      \
    __asm__(".pushsection .rodata\n" #name ":\n"                                                   \
            ".incbin \"" __FILE__ "\"\n"                                                           \
            ".byte 0\n"                                                                            \
            ".popsection\n");                                                                      \
    extern const char name[] __attribute__((visibility("hidden"))); // NOLINT(*-macro-parentheses)

#endif
