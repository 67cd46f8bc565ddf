/* What CLDR says of a language's dates, numbers and answers. */
#ifndef SAYSO_CORE_MARKUP_CLDR_FORMATS_H
#define SAYSO_CORE_MARKUP_CLDR_FORMATS_H

typedef struct cldr_formats {
    const char *tag, *decimal_sign;
    const char *month_and_year, *month_and_day; /* CLDR's patterns */
    const char *months, *months_alone;          /* with "|" between them */
    const char *yes, *no;                       /* or nothing */
} cldr_formats;

/* Those of the language, or of its nearest parent, or else plain ones without words. */
const cldr_formats *cldr_formats_of(const char *tag);

#endif
