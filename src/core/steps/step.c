/* What steps share for moving through their input. */
#include "core/steps/step.h"

static void record(step_io *io, size_t end, size_t out_len, const step_label *label)
{
    edit_map *map = io->edits;
    size_t out_start = io->origin[EDIT_OUT] + io->out->len;
    edit e = {.start = {io->origin[EDIT_IN] + io->settled, out_start},
              .end = {io->origin[EDIT_IN] + end, out_start + out_len},
              .class_name = label->class_name,
              .rule = label->rule,
              .flags = label->flags};
    if (label->details.len) {
        e.details = map->details.len + 1;
        buf_add(&map->details, label->details.at, label->details.len);
        buf_add_byte(&map->details, '\0');
    }
    if (map->details.failed || !VEC_PUSH(map->edits, e))
        io->out->failed = true;
}

void step_replace(step_io *io, size_t end, slice with, const step_label *label)
{
    if (io->edits)
        record(io, end, with.len, label);
    buf_add(io->out, with.at, with.len);
    io->settled = end;
}

bool step_next_line(const step_io *io, slice *line)
{
    /* Searching only what is new keeps a long line linear, however small its pieces. */
    size_t from = io->seen > io->settled ? io->seen : io->settled;
    const char *lf = memchr(io->text.at + from, '\n', io->text.len - from);
    if (io->settled == io->text.len || (!lf && !io->final))
        return false;
    *line = (slice){io->text.at + io->settled,
                    (lf ? (size_t)(lf - io->text.at) : io->text.len) - io->settled};
    if (line->len && line->at[line->len - 1] == '\r')
        line->len--;
    return true;
}

void step_end_line(step_io *io)
{
    size_t end = io->settled;
    if (end < io->text.len && io->text.at[end] == '\r')
        end++;
    if (end < io->text.len && io->text.at[end] == '\n')
        end++;
    step_keep(io, end);
}
