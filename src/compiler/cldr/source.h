/* `include cldr`: what CLDR knows of a language's numbers and dates, as grammar source. */
#ifndef SAYSO_COMPILER_CLDR_SOURCE_H
#define SAYSO_COMPILER_CLDR_SOURCE_H

#include <unicode/utypes.h>

#include "compiler/base/support.h"

/* Defines the names that grammars/basic.sayso lists. Fails if CLDR cannot spell the language. */
slice cldr_source(place at, const char *tag);

/* Adds a `number` for each of the locale's spell-out rule sets, and its words for a minus and a
 * decimal mark. `categories` are its plural categories, separated by "|". */
void cldr_add_spellout(buf *source, place at, const char *locale, const char *categories);

/* Adds the table cldr-scale: "million" and its like, in full and in short. */
void cldr_add_scales(buf *source, const char *locale, const char *categories);

/* The release of CLDR that data/cldr was made from. */
enum { CLDR_KEPT_VERSION = 42 };

/* The answer to a request such as "unit meter", with tabs between its cells: the name, which may
 * be empty; "one=meter" for each plural category that has another; and "gender=" if it has one. */
const char *cldr_names(place at, const char *tag, const char *request);

/* An amount in one of CLDR's plural categories, or a negative one if the language has none. */
double cldr_sample_of(const char *locale, const char *category);

/* In NFC, without the digits from first to last, currency signs, direction marks or end spaces. */
const char *cldr_words_in(const UChar *text, int32_t len);

/* Adds the table cldr-number-part: the words of all the locale's rule sets, by their values.
 * The pattern cldr-number-link has the words that join the parts of a number. */
void cldr_add_number_words(buf *source, const char *locale);

/* ICU's name for the locale of a BCP 47 tag. */
const char *cldr_locale(const char *tag);

const char *cldr_utf8(const UChar *text, int32_t len);

/* Adds text so that a phrase, a pattern or a quoted string reads it as it is. */
void cldr_add_literal(buf *source, slice text);

#endif
