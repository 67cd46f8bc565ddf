/* Reading options inside the library. A NULL sayso_options holds every fallback. */
#ifndef SAYSO_CORE_TEXT_OPTIONS_H
#define SAYSO_CORE_TEXT_OPTIONS_H

#include "core/text/buf.h"
#include "sayso.h"

/* Whether the option's value is exactly this. */
bool options_is(const sayso_options *options, const char *name, const char *value);

/* Whether a switch is on. */
bool options_on(const sayso_options *options, const char *name);

/* Whether it has a value of its own, and not just its fallback. */
bool options_is_set(const sayso_options *options, const char *name);

/* What sayso_options_add_file() added under this name; .at is NULL if nothing. */
slice options_file(const sayso_options *options, const char *name);

/* The names of those files, from 0; NULL past the last. */
const char *options_file_name(const sayso_options *options, size_t index);

/* A copy to change and free. On failure *out is NULL. */
sayso_status options_copy(const sayso_options *options, sayso_options **out, sayso_error *error);

#endif
