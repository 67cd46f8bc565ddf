/* Opening packs. */
#include "core/pack/pack.h"
#include "core/host/host.h"

#include "core/host/files.h"
#include "core/text/error.h"
#include "core/text/options.h"

static char tag_char(char c)
{
    if (c >= 'A' && c <= 'Z')
        return (char)(c - 'A' + 'a');
    return (char)(c == '_' ? '-' : c);
}

/* Whether a tag is `start`, or that with more subtags. */
static bool tag_starts_with(const char *tag, slice start)
{
    size_t len = 0;
    while (len < start.len && tag_char(start.at[len]) == tag_char(tag[len]))
        len++;
    return len == start.len && (!tag[len] || tag_char(tag[len]) == '-');
}

/* How much of a tag a built-in file of any kind accounts for. */
static size_t own_len(const pack_builtin *builtin, const char *tag)
{
    return tag_starts_with(tag, slice_of(builtin->tag)) ? strlen(builtin->tag) : 0;
}

/* A grammar also has the tags that it serves. Punjabi's does not serve pa-Arab, so a script that
 * follows must be the pack's. */
static size_t served_len(const pack_builtin *builtin, const char *tag)
{
    size_t len = own_len(builtin, tag);
    pack p;
    pack_view(&p, builtin->bytes);
    slice rest = slice_of(pack_string(&p, p.info->other_tags));
    for (slice other; slice_split(&rest, ' ', &other);)
        if (other.len > len && tag_starts_with(tag, other))
            len = other.len;
    const char *next = tag[len] ? tag + len + 1 : "";
    bool is_script = strcspn(next, "-_") == 4 && tag_char(*next) >= 'a';
    return is_script && !tag_starts_with(next, slice_of(pack_string(&p, p.info->script))) ? 0 : len;
}

/* The same, without touching the memory of other languages' packs. */
static size_t served_by_kin_len(const pack_builtin *builtin, const char *tag)
{
    return tag_starts_with(builtin->tag, (slice){tag, strcspn(tag, "-_")})
               ? served_len(builtin, tag)
               : 0;
}

static const pack_builtin *find_longest(const pack_builtin *builtins, const char *tag,
                                        size_t (*matching_len)(const pack_builtin *, const char *))
{
    const pack_builtin *best = NULL;
    size_t best_len = 0;
    for (const pack_builtin *builtin = builtins; builtin->tag; builtin++) {
        size_t len = matching_len(builtin, tag);
        if (len > best_len) {
            best = builtin;
            best_len = len;
        }
    }
    return best;
}

const pack_builtin *pack_find_among(const pack_builtin *builtins, const char *tag)
{
    return find_longest(builtins, tag, own_len);
}

const pack_builtin *pack_find_builtin(const char *tag)
{
    const pack_builtin *kin = find_longest(pack_builtins, tag, served_by_kin_len);
    return kin ? kin : find_longest(pack_builtins, tag, served_len);
}

bool pack_builtin_speaks(const pack_builtin *builtin)
{
    pack p;
    pack_view(&p, builtin->bytes);
    return slice_starts_with(slice_of(pack_string(&p, p.info->steps)), "speak");
}

bool pack_serves(const pack *p, const char *tag)
{
    return served_len(&(pack_builtin){pack_string(p, p->info->tag), p->header}, tag) > 0;
}

/* The length of a file's own tag, if it is a pack of this kind for `tag`; or else 0. */
static size_t named_len(const char *name, const char *tag, const char *suffix)
{
    slice own = {name, strcspn(name, ".")};
    return strcmp(name + own.len, suffix) == 0 && tag_starts_with(tag, own) ? own.len : 0;
}

const char *pack_find_added(const sayso_options *options, const char *tag, const char *suffix,
                            const pack_builtin *rival)
{
    const char *best = NULL;
    const char *name;
    size_t least = rival ? strlen(rival->tag) : 1;
    for (size_t i = 0; (name = options_file_name(options, i)); i++) {
        size_t len = named_len(name, tag, suffix);
        if (len >= least) {
            best = name;
            least = len + 1;
        }
    }
    return best;
}

/* The folder is listed, so that a tag from a user's data is never part of a path. */
sayso_status pack_find_own(const sayso_options *options, const char *tag, const char *suffix,
                           const pack_builtin *rival, buf *path, sayso_error *error)
{
    const char *folder = sayso_options_get(options, "packs");
    buf names = {0};
    sayso_status status = folder ? host_list_folder(folder, &names, error) : SAYSO_OK;
    size_t least = rival ? strlen(rival->tag) : 1;
    for (size_t at = 0; status == SAYSO_OK && at < names.len; at += strlen(names.at + at) + 1) {
        size_t len = named_len(names.at + at, tag, suffix);
        if (len >= least) {
            least = len;
            buf_clear(path);
            buf_printf(path, "%s/%s", folder, names.at + at);
        }
    }
    buf_free(&names);
    const char *added = pack_find_added(options, tag, suffix, rival);
    if (added && named_len(added, tag, suffix) >= least) {
        buf_clear(path);
        buf_printf(path, "%s", added);
    }
    return status == SAYSO_OK && path->failed ? error_memory(error) : status;
}

void pack_view(pack *p, const void *bytes)
{
    p->header = bytes;
#define X(id, name, type)                                                                          \
    p->name = (const void *)((const char *)bytes + p->header->sections[id].first);                 \
    p->counts[id] = p->header->sections[id].n / sizeof(type);
    PACK_SECTIONS(X)
#undef X
}

/* Reads no more than the header promises, so that a huge foreign file is refused at once. */
static bool is_enough(slice bytes, const void *magic)
{
    const pack_header *header = (const void *)bytes.at;
    return bytes.len >= sizeof *header &&
           (memcmp(header->magic, magic, 8) != 0 || bytes.len > header->size_bytes);
}

sayso_status pack_read_bytes(buf *bytes, const sayso_options *options, const char *path,
                             const pack_kind *kind, sayso_error *error)
{
    sayso_status status = file_read_bytes(options, path, is_enough, kind->magic, bytes, error);
    if (status != SAYSO_OK)
        return status;
    return pack_make_plain(bytes, path, kind, error);
}

sayso_status pack_read_file(pack *p, const sayso_options *options, const char *path,
                            sayso_error *error)
{
    static const pack_kind kind = {PACK_MAGIC,
                                   "not a pack; `sayso compile` makes one from a grammar, and "
                                   "script rules go to --script-pack"};
    sayso_status status = pack_read_bytes(&p->file, options, path, &kind, error);
    if (status != SAYSO_OK)
        return status;
    pack_view(p, p->file.at);
    if (!pack_is_sound(p))
        return error_set(error, SAYSO_ERROR_FORMAT, "%s: the pack is damaged", path);
    return SAYSO_OK;
}

void pack_close(pack *p)
{
    buf_free(&p->file);
}

int32_t pack_look_up_fold(const pack *p, int32_t c)
{
    size_t low = 0;
    size_t high = p->counts[PACK_FOLDS];
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (p->folds[middle].from == c)
            return p->folds[middle].to;
        if (p->folds[middle].from < c)
            low = middle + 1;
        else
            high = middle;
    }
    return c;
}

slice pack_fold_text(const pack *p, slice text, buf *scratch)
{
    size_t pos = 0;
    while (pos < text.len && (unsigned char)text.at[pos] < 0x80)
        pos++;
    if (pos == text.len)
        return text;
    scratch->len = 0;
    buf_add(scratch, text.at, pos);
    while (pos < text.len)
        buf_add_char(scratch, pack_fold_char(p, utf8_next(text.at, &pos)));
    return buf_slice(scratch);
}
