/* A formula in TeX, as a teacher would read it out. */
#ifndef SAYSO_CORE_MARKUP_TEX_H
#define SAYSO_CORE_MARKUP_TEX_H

#include "core/markup/phrasebook.h"
#include "core/speak/classify.h"

typedef struct tex_voice {
    const phrasebook *book;
    const language *lang;
    classifier *classifier; /* working memory */
} tex_voice;

/* Sets *out to words, and to the signs and amounts that are left for the grammar. */
void tex_say(tex_voice voice, slice formula, buf *out);

#endif
