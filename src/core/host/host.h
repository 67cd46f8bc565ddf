/* What the core asks of the library that it is linked into. libsayso has files and more steps; the
 * core by itself (core/alone) has neither. Each also defines the lists of built-in packs. */
#ifndef SAYSO_CORE_HOST_HOST_H
#define SAYSO_CORE_HOST_HOST_H

#include "core/text/buf.h"
#include "sayso.h"

/* The steps that a pipeline can name beside the core's. The last is NULL. */
extern const struct step_type *const host_steps[];

/* Adds a file's bytes, until it ends or is_enough() says so of those so far. */
sayso_status host_read_bytes(const char *path, bool (*is_enough)(slice bytes, const void *context),
                             const void *context, buf *out, sayso_error *error);

/* Takes one line of a file, as valid UTF-8 without its end. Any failure stops the reading. */
typedef sayso_status line_taker(void *context, slice line);

/* Gives the lines of a lexicon, with tabs between their cells. */
sayso_status host_read_lexicon(const char *path, line_taker *take, void *context,
                               sayso_error *error);

/* Adds the names of emoji in a language, if there are any: lines of a character, a tab and its
 * name, in order. */
sayso_status host_emoji_names(const char *tag, buf *out, sayso_error *error);

/* The text of the markup.tsv for a grammar's tag or its shorter forms, or NULL. */
const char *host_markup_words(const char *tag);

/* Adds the names in a folder, each with a NUL after it. */
sayso_status host_list_folder(const char *path, buf *names, sayso_error *error);

/* Whether a file can be read only once. */
bool host_is_pipe(const char *path);

/* The whole plain pack, from the bytes of a built-in one of either kind. Those may hold only its
 * description and the names of its script rules. NULL if memory ran out. */
const void *host_whole_pack(const void *builtin_bytes);

#endif
