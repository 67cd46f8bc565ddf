/* What makes two rows duplicates. */
#ifndef SAYSO_TOOLKIT_CORPUS_FILTER_DUPLICATES_H
#define SAYSO_TOOLKIT_CORPUS_FILTER_DUPLICATES_H

#include "toolkit/corpus/filter/seen.h"

struct UCaseMap;

/* Of a text but for its case and the width of its spaces. Where the spaces stand counts: "1 2" is
 * not "12". `cases` is the language's, as Turkish "I" is not "i". False if memory ran out. */
bool duplicates_print_text(slice text, const struct UCaseMap *cases, buf *scratch,
                           fingerprint *out);

/* Of a field's exact value. A row without one is like no other, so its place stands in. */
fingerprint duplicates_print_value(slice value, const char *name, size_t line, slice row);

#endif
