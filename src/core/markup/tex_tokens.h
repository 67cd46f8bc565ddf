/* The tokens of a formula in TeX. */
#ifndef SAYSO_CORE_MARKUP_TEX_TOKENS_H
#define SAYSO_CORE_MARKUP_TEX_TOKENS_H

#include "core/text/buf.h"

typedef enum tex_kind {
    TEX_END,
    TEX_NUMBER,
    TEX_LETTER,
    TEX_WORD,   /* a name of several letters, or an unknown command */
    TEX_SYMBOL, /* an operand such as π */
    TEX_ADDS,
    TEX_TIMES,
    TEX_RELATION,
    TEX_PAUSE, /* a comma, or the end of a row */
    TEX_UNIT,  /* a sign that goes with the number before it */
    TEX_MONEY, /* and with the one after it */
    TEX_OPEN,
    TEX_CLOSE,
    TEX_BAR,
    TEX_GROUP,
    TEX_GROUP_END,
    TEX_RAISE,
    TEX_LOWER,
    TEX_PRIME,
    TEX_FACTORIAL,
    TEX_CELL,
    TEX_FUNCTION,
    TEX_LIMIT,
    TEX_BIG, /* a sum or an integral */
    TEX_FRACTION,
    TEX_BINOMIAL,
    TEX_ROOT,
    TEX_ACCENT,
    TEX_TEXT,   /* its argument is no formula */
    TEX_NAME,   /* its argument is a function's name */
    TEX_SET,    /* its argument names a set of numbers */
    TEX_BEGIN,  /* its argument is an environment */
    TEX_LAYOUT, /* it says nothing, and is never given as a token */
    TEX_HIDDEN  /* the same, with its argument */
} tex_kind;

typedef struct tex_token {
    tex_kind kind;
    slice text; /* a command's sign or name, or else what was written */
    size_t end;
} tex_token;

/* The first token at or after pos. */
tex_token tex_next(slice formula, size_t pos);

/* The command of this name, without its backslash. One that is unknown is a TEX_WORD. */
tex_token tex_command(slice name);

/* The text of the "{...}" or of the one token at *pos, which moves past it. */
slice tex_raw_argument(slice formula, size_t *pos);

#endif
