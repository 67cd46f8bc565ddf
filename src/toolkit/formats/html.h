/* A page that needs no other file, and in which users' text stays text. */
#ifndef SAYSO_TOOLKIT_FORMATS_HTML_H
#define SAYSO_TOOLKIT_FORMATS_HTML_H

#include "core/text/buf.h"

/* Defines `name` as the text of a source file. The Makefile must list it as a prerequisite. */
#define HTML_EMBED(name, path)                                                                     \
    __asm__(".pushsection .rodata\n" #name ":\n.incbin \"" path "\"\n.byte 0\n.popsection");       \
    extern const char name[] /* NOLINT(bugprone-macro-parentheses) */                              \
        __attribute__((visibility("hidden")))

/* Adds valid UTF-8 as the text of an element, or as a quoted attribute's value. */
void html_add_text(buf *out, slice text);

/* Everything up to the body's content. `style` is added to the common style sheet. */
void html_begin(buf *out, const char *title, const char *style);

/* Adds JSON or JSON Lines as the textContent of a hidden element. */
void html_add_data(buf *out, const char *id, slice json);

/* `script` may be NULL. */
void html_end(buf *out, const char *script);

#endif
