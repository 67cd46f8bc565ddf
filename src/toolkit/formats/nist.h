/* The lines of NIST's trn, stm and ctm files. */
#ifndef SAYSO_TOOLKIT_FORMATS_NIST_H
#define SAYSO_TOOLKIT_FORMATS_NIST_H

#include "toolkit/formats/record.h"

#define NIST_TRN_FAULT "a trn line must end with its id in parentheses"
#define NIST_STM_FAULT "an stm line needs a file, a channel, a speaker, a start and an end"

static inline bool nist_is_comment(slice line)
{
    return slice_starts_with(line, ";;");
}

/* Cuts off what stands before the next space or tab. It is empty at the end of the line. */
slice nist_next_field(slice *rest);

/* Takes a sign, an exponent and a decimal comma, whatever the locale. */
bool nist_read_seconds(slice text, double *seconds);

/* Divides a trimmed line such as "good day (spk1_07)". False if it does not end in an id. */
bool nist_split_trn(slice line, slice *text, slice *id);

/* What follows an stm line's times, without a list of labels such as "<o,f0,male>". */
slice nist_stm_text(slice after_times);

/* Whether that says that the segment is not to be scored. */
bool nist_is_ignored(slice text);

#endif
