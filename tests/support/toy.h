/* Toy steps, for testing what runs steps without depending on any language. */
#ifndef SAYSO_TESTS_TOY_H
#define SAYSO_TESTS_TOY_H

#include "sayso.h"

/* Adds steps to a pipeline, one for each letter:
 *   g  grow:    "1" to "one", "12" to "twelve" (with details), "é" to "ee", "%" as a last resort
 *   s  shrink:  "ee" to "i", "one" to "1", "e t" to "+", "x" to nothing
 *   i  insert:  "_" before "t" and after "n", each as an edit of no input
 *   q  quiet:   "o" to "oo", "w" to nothing, neither reported
 *   c  context: "b" to "B!" if the fourth byte before it, on its line, is "a"
 *   l  lines:   each whole line in brackets; a line that starts with "!" is an error */
void toy_add(sayso_pipeline *pipeline, const char *letters);

/* options may be NULL. */
sayso_pipeline *toy_pipeline(const char *letters, const sayso_options *options);

/* Pieces of text that the toy steps act on, for random_text(). */
extern const char *const toy_pieces[];

#endif
