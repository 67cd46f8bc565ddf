/* Skipping plain words: ASCII letters, in lower case but for the first, and the letters of Latin
 * Extended-A (č, ł, ő), with a space after them. The pack's filter knows the few that can start a
 * span, such as "vs" or "March". It sees a word up to the first byte that is not ASCII. */
#ifndef SAYSO_ENGINE_SCAN_H
#define SAYSO_ENGINE_SCAN_H

#include "engine/pack.h"

/* From the start of a token, passes tokens at which no rule can match, and returns the start of
 * the next. It may stop early, as it does near the end of the text. */
typedef size_t scan_function(const pack *p, slice text, size_t pos);

/* The fastest scanner that this processor can run. */
scan_function *scan_choose(void);

scan_function scan_portable;

#endif
