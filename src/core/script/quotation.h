/* Finding quotations in another language, whose letters the `letters` repairs must leave.
 *
 * A quotation is a run of words that only spaces and commas part. The parts `quotation-end` and
 * `quotation-sign` say which words cannot be in one, and what speaks for one. It needs two signs,
 * or to be too long for chance. Every letter of a run gets the same answer, so cleaning twice does
 * too.
 */
#ifndef SAYSO_CORE_SCRIPT_QUOTATION_H
#define SAYSO_CORE_SCRIPT_QUOTATION_H

#include "core/script/script.h"

typedef struct quotations {
    script words;
    uint32_t end_rule, sign_rule;
    bool *
        yields; /* by rule of the repairs: it does not apply in a quotation. NULL if none yields. */
} quotations;

/* Leaves q->yields NULL unless `repairs` has the rule `keep-quotations` switched on. */
sayso_status quotations_open(quotations *q, const script *repairs, const sayso_options *options,
                             sayso_error *error);
void quotations_close(quotations *q);

/* Whether a part is one of the two above, and so no part of a grapheme. */
bool quotations_use_rule(const script *parts, uint32_t rule);

typedef enum quotation_answer {
    QUOTATION_OUTSIDE,
    QUOTATION_INSIDE,
    QUOTATION_UNKNOWN /* until more text has come */
} quotation_answer;

/* Where the letter at text.at[pos] stands. It looks less than LIMIT_CONTEXT_BYTES back. */
quotation_answer quotations_locate(const quotations *q, slice text, size_t pos, bool final);

#endif
