/* A user's lexicon, saved as any table. */
#ifndef SAYSO_TOOLKIT_FORMATS_LEXICON_FILE_H
#define SAYSO_TOOLKIT_FORMATS_LEXICON_FILE_H

#include "core/host/host.h"

/* Gives it in the form that the core reads: written, spoken and flags, with tabs between them. Each
 * row comes as the line that it starts on in the file, so that messages can name that. */
sayso_status lexicon_file_read(const char *path, line_taker *take, void *context,
                               sayso_error *error);

#endif
