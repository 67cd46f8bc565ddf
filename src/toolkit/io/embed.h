/* Building a file's bytes into the library, in the assembler's words for each kind of object. */
#ifndef SAYSO_TOOLKIT_IO_EMBED_H
#define SAYSO_TOOLKIT_IO_EMBED_H

#if defined(__APPLE__)
#define EMBED_IN_CONSTANTS(lines) ".pushsection __TEXT,__const\n" lines ".popsection"
#elif defined(_WIN32)
#define EMBED_IN_CONSTANTS(lines) ".section .rdata,\"dr\"\n" lines ".text"
#else
#define EMBED_IN_CONSTANTS(lines) ".pushsection .rodata\n" lines ".popsection"
#endif

/* Defines `name` as the file's bytes and a NUL. The Makefile must list it as a prerequisite. */
#define EMBED(name, path)                                                                          \
    __asm__(EMBED_IN_CONSTANTS(".balign 64\n" #name ":\n.incbin \"" path "\"\n.byte 0\n"));        \
    extern const char name[] /* NOLINT(bugprone-macro-parentheses) */                              \
        __asm__(#name) __attribute__((visibility("hidden")))

#endif
