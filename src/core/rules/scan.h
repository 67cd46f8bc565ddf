/* Skipping plain words and the punctuation between them. A plain word has ASCII letters, in lower
 * case but for the first, and the letters of Latin-1 and Latin Extended-A (é, ü, č, ł). The pack's
 * filter knows the few that can start a span, such as "vs" or "March"; it sees a word up to the
 * first byte that is not ASCII. The pack's pairs tell what the two bytes after a word can do: ", "
 * nothing, but ".c" may go on to be an address. */
#ifndef SAYSO_CORE_RULES_SCAN_H
#define SAYSO_CORE_RULES_SCAN_H

#include "core/pack/pack.h"

/* From any place but between two letters, passes what cannot start a span, and returns another
 * such place. `ends_line` says that nothing will follow the text. */
typedef size_t scan_function(const pack *p, slice text, size_t pos, bool ends_line);

/* The fastest scanner that this processor can run. All give the same answers. */
scan_function *scan_choose(void);

scan_function scan_portable;

/* Whether a character that starts with this byte lies beyond the Latin letters. */
static inline bool scan_stops_at(char first_byte)
{
    return (unsigned char)first_byte >= (0xC0 | PACK_LATIN_END >> 6);
}

/* Whether the text from start to end, with the letter after it, could begin a plain word. */
bool scan_cuts_word(const pack *p, slice text, size_t start, size_t end);

#endif
