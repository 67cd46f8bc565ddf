/* The table of options, and sets of their values. */
#include "core/text/options.h"

#include "core/text/buf.h"
#include "core/text/error.h"
#include "core/text/vec.h"

static const sayso_option_info table[] = {
#define OPTION(...) {__VA_ARGS__},
#include "core/text/option_table.def"
#undef OPTION
};

struct sayso_options {
    char *values[COUNT_OF(table)];
};

static const sayso_option_info *find(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(table); i++)
        if (strcmp(table[i].name, name) == 0)
            return &table[i];
    return NULL;
}

static bool is_among(const char *choices, const char *value)
{
    slice rest = slice_of(choices);
    for (slice choice; slice_split(&rest, '|', &choice);)
        if (slice_equals(choice, slice_of(value)))
            return true;
    return false;
}

const sayso_option_info *sayso_option_at(size_t index)
{
    return index < COUNT_OF(table) ? &table[index] : NULL;
}

sayso_status sayso_options_new(sayso_options **out, sayso_error *error)
{
    *out = mem_new(1, sizeof **out);
    return *out ? SAYSO_OK : error_memory(error);
}

sayso_status sayso_options_set(sayso_options *options, const char *name, const char *value,
                               sayso_error *error)
{
    const sayso_option_info *info = find(name);
    if (!info)
        return error_set(error, SAYSO_ERROR_USAGE, "there is no option \"%s\"", name);
    const char *takes = info->argument ? info->argument : "true|false";
    if (value && strchr(takes, '|') && !is_among(takes, value))
        return error_set(error, SAYSO_ERROR_USAGE, "the option \"%s\" takes %s, not \"%s\"", name,
                         takes, value);
    char *copy = value ? mem_string(value) : NULL;
    if (value && !copy)
        return error_memory(error);
    mem_free(options->values[info - table]);
    options->values[info - table] = copy;
    return SAYSO_OK;
}

const char *sayso_options_get(const sayso_options *options, const char *name)
{
    const sayso_option_info *info = find(name);
    if (!info)
        return NULL;
    const char *value = options ? options->values[info - table] : NULL;
    return value ? value : info->fallback;
}

void sayso_options_free(sayso_options *options)
{
    for (size_t i = 0; options && i < COUNT_OF(table); i++)
        mem_free(options->values[i]);
    mem_free(options);
}

bool options_is(const sayso_options *options, const char *name, const char *value)
{
    const char *actual = sayso_options_get(options, name);
    return actual && strcmp(actual, value) == 0;
}

bool options_on(const sayso_options *options, const char *name)
{
    return options_is(options, name, "true");
}

bool options_is_set(const sayso_options *options, const char *name)
{
    const sayso_option_info *info = find(name);
    return options && info && options->values[info - table];
}

sayso_status options_copy(const sayso_options *options, sayso_options **out, sayso_error *error)
{
    sayso_status status = sayso_options_new(out, error);
    for (size_t i = 0; status == SAYSO_OK && options && i < COUNT_OF(table); i++)
        status = sayso_options_set(*out, table[i].name, options->values[i], error);
    if (status != SAYSO_OK) {
        sayso_options_free(*out);
        *out = NULL;
    }
    return status;
}
