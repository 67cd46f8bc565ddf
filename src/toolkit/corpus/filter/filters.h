/* Why a row is rejected, and the filters that judge one row by itself. */
#ifndef SAYSO_TOOLKIT_CORPUS_FILTER_FILTERS_H
#define SAYSO_TOOLKIT_CORPUS_FILTER_FILTERS_H

#include "core/text/buf.h"
#include "sayso.h"

typedef enum reason {
    REASON_NONE,
    REASON_ENCODING,
    REASON_UNREADABLE,
    REASON_LANGUAGE,
    REASON_FAILED,
    REASON_SHORT,
    REASON_LONG,
    REASON_SCRIPT,
    REASON_ALPHABET,
    REASON_GUESS,
    REASON_DUPLICATE,
    N_REASONS
} reason;

const char *reason_name(reason why);

typedef struct filters {
    size_t min_chars, max_chars;
    double min_script_share; /* 0 if it is off */
    struct USet *alphabet;
    unsigned guess_flags; /* a span with any of these drops its row */
    bool dedupes;
    const char *key_steps; /* give the text by which duplicates are known; or NULL, and */
    const char *key_field; /* this field's value does; borrowed from the options */
} filters;

/* Close them after a failure too. */
sayso_status filters_open(filters *f, const sayso_options *options, sayso_error *error);
void filters_close(filters *f);

/* ICU's codes for the scripts that a text should be in. */
typedef struct script_list {
    int codes[8];
    size_t n;
} script_list;

/* Those of the option "script", or else the usual ones of the option "lang". */
sayso_status filters_find_scripts(const sayso_options *options, script_list *scripts,
                                  sayso_error *error);

/* Judges the text that the steps gave by its length, script and alphabet, and adds the detail of a
 * rejection. */
reason filters_judge(const filters *f, const script_list *scripts, slice text, buf *detail);

#endif
