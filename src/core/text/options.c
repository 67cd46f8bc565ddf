/* The table of options, and sets of their values. */
#include "core/text/options.h"

#include <stdatomic.h>

#include "core/text/error.h"
#include "core/text/vec.h"

static const sayso_option_info table[] = {
#define OPTION(...) {__VA_ARGS__},
#include "core/text/option_table.def"
#undef OPTION
};

/* It never changes, so copies of the options share it. */
typedef struct added_file {
    atomic_size_t n_owners;
    size_t len;
    char bytes[]; /* and after them, the name */
} added_file;

struct sayso_options {
    char *values[COUNT_OF(table)];
    VEC(added_file *) files;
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

static void release(added_file *file)
{
    if (atomic_fetch_sub(&file->n_owners, 1) == 1)
        mem_free(file);
}

const char *options_file_name(const sayso_options *options, size_t index)
{
    const added_file *file = options && index < options->files.n ? options->files.at[index] : NULL;
    return file ? file->bytes + file->len : NULL;
}

static added_file **find_file(const sayso_options *options, const char *name)
{
    const char *other;
    for (size_t i = 0; (other = options_file_name(options, i)); i++)
        if (strcmp(other, name) == 0)
            return &options->files.at[i];
    return NULL;
}

slice options_file(const sayso_options *options, const char *name)
{
    added_file **file = find_file(options, name);
    return file ? (slice){(*file)->bytes, (*file)->len} : (slice){0};
}

sayso_status sayso_options_add_file(sayso_options *options, const char *name, const void *bytes,
                                    size_t len_bytes, sayso_error *error)
{
    size_t name_size = strlen(name) + 1;
    added_file *file = len_bytes < SIZE_MAX / 2 && VEC_RESERVE(options->files, options->files.n + 1)
                           ? mem_resize(NULL, sizeof *file + len_bytes + name_size)
                           : NULL;
    if (!file)
        return error_memory(error);
    atomic_init(&file->n_owners, 1);
    file->len = len_bytes;
    if (len_bytes)
        memcpy(file->bytes, bytes, len_bytes);
    memcpy(file->bytes + len_bytes, name, name_size);
    added_file **place = find_file(options, name);
    if (place)
        release(*place);
    else
        place = &options->files.at[options->files.n++];
    *place = file;
    return SAYSO_OK;
}

void sayso_options_free(sayso_options *options)
{
    if (!options)
        return;
    for (size_t i = 0; i < COUNT_OF(table); i++)
        mem_free(options->values[i]);
    VEC_EACH (file, options->files)
        release(*file);
    VEC_FREE(options->files);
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
    for (size_t i = 0; status == SAYSO_OK && options && i < options->files.n; i++) {
        if (VEC_PUSH((*out)->files, options->files.at[i]))
            atomic_fetch_add(&options->files.at[i]->n_owners, 1);
        else
            status = error_memory(error);
    }
    if (status != SAYSO_OK) {
        sayso_options_free(*out);
        *out = NULL;
    }
    return status;
}
