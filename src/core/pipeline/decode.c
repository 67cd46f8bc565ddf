/* The step that starts every pipeline: it lets only whole, valid characters through. */
#include "core/pipeline/decode.h"

#include "core/text/utf8.h"

static sayso_status run(step_io *io, bool replace, sayso_error *error)
{
    static const step_label label = {.class_name = "encoding", .rule = "invalid-utf8"};
    for (;;) {
        slice rest = {io->text.at + io->settled, io->text.len - io->settled};
        size_t valid = utf8_valid_prefix(rest);
        step_keep(io, io->settled + valid);
        if (valid == rest.len)
            return SAYSO_OK;

        bool cut_short;
        size_t bad = utf8_invalid_len((slice){rest.at + valid, rest.len - valid}, &cut_short);
        if (cut_short && !io->final)
            return SAYSO_OK;
        if (!replace) {
            utf8_describe_invalid(error, rest.at[valid], io->origin[EDIT_IN] + io->settled);
            return SAYSO_ERROR_ENCODING;
        }
        step_replace(io, io->settled + bad, slice_of("\uFFFD"), &label);
    }
}

static sayso_status run_strict(const void *step, void *state, step_io *io, sayso_error *error)
{
    (void)step, (void)state;
    return run(io, false, error);
}

static sayso_status run_replacing(const void *step, void *state, step_io *io, sayso_error *error)
{
    (void)step, (void)state;
    return run(io, true, error);
}

const step_type decode_strict_step = {.name = "decode", .run = run_strict};
const step_type decode_replacing_step = {.name = "decode", .run = run_replacing};
