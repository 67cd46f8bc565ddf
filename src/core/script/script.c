/* Choosing a script pack, switching its rules, and writing what its rows say. */
#include "core/script/script.h"

#include "core/host/host.h"
#include "core/text/error.h"
#include "core/text/memory.h"
#include "core/text/options.h"

void script_pack_view(script_pack *p, const void *bytes)
{
    const pack_range *sections = ((const pack_header *)bytes)->sections;
#define X(id, name, type)                                                                          \
    p->name = (const void *)((const char *)bytes + sections[id].first);                            \
    p->counts[id] = sections[id].n / sizeof(type);
    SCRIPT_SECTIONS(X)
#undef X
}

bool script_is_tag(const char *tag)
{
    static const char characters[] =
        "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    size_t len = strspn(tag, characters + 10);
    if (len < 2)
        return false;
    while (len && len <= 8 && (tag[len] == '-' || tag[len] == '_')) {
        tag += len + 1;
        len = strspn(tag, characters);
    }
    return len && len <= 8 && !tag[len];
}

static sayso_status read_file(script *s, const sayso_options *options, const char *path,
                              sayso_error *error)
{
    static const pack_kind kind = {SCRIPT_MAGIC,
                                   "not a script pack; `sayso compile` makes one from a file that "
                                   "has a `scripts` line"};
    buf_clear(&s->file);
    sayso_status status = pack_read_bytes(&s->file, options, path, &kind, error);
    if (status != SAYSO_OK)
        return status;
    script_pack_view(&s->pack, s->file.at);
    if (!script_pack_is_sound(&s->pack))
        return error_set(error, SAYSO_ERROR_FORMAT, "%s: the pack is damaged", path);
    return SAYSO_OK;
}

static bool has_job(const script_pack *p, script_job job)
{
    return p->info && p->info->machines[job].n_classes;
}

/* Takes the pack for a tag, unless the one in hand has rules for the job. */
static sayso_status fall_back(script *s, const sayso_options *options, const char *tag,
                              script_job job, sayso_error *error)
{
    if (has_job(&s->pack, job))
        return SAYSO_OK;
    const pack_builtin *builtin = pack_find_among(script_builtins, tag);
    buf path = {0};
    sayso_status status = pack_find_own(options, tag, ".scripts", builtin, &path, error);
    bool is_own = path.len > 0;
    if (status == SAYSO_OK && is_own)
        status = read_file(s, options, path.at, error);
    buf_free(&path);
    if (status != SAYSO_OK || is_own || !builtin)
        return status;
    script_pack_view(&s->pack, builtin->bytes);
    if (!has_job(&s->pack, job))
        return SAYSO_OK;
    const void *whole = host_whole_pack(builtin->bytes);
    if (!whole)
        return error_memory(error);
    script_pack_view(&s->pack, whole);
    return SAYSO_OK;
}

sayso_status script_open(script *s, const sayso_options *options, script_job job,
                         sayso_error *error)
{
    const char *path = sayso_options_get(options, "script-pack");
    const char *tag = sayso_options_get(options, "lang");
    if (!script_is_tag(tag))
        return error_set(error, SAYSO_ERROR_LANGUAGE,
                         "\"%.40s\" is not a language tag, such as bn or fa-IR", tag);
    sayso_status status = path ? read_file(s, options, path, error) : SAYSO_OK;
    if (status == SAYSO_OK)
        status = fall_back(s, options, tag, job, error);
    if (status == SAYSO_OK)
        status = fall_back(s, options, SCRIPT_DEFAULT_TAG, job, error);
    if (status != SAYSO_OK)
        return status;
    if (!has_job(&s->pack, job))
        return error_set(
            error, SAYSO_ERROR_LANGUAGE,
            "there are no script rules for \"%.40s\"; add " SCRIPT_DEFAULT_TAG ".scripts", tag);

    const script_pack *p = &s->pack;
    s->machine = &p->info->machines[job];
    s->n_classes = s->machine->n_classes;
    s->blocks = p->blocks + s->machine->blocks;
    s->ascii_classes = p->classes + ((size_t)s->blocks[0] << PACK_BLOCK_BITS);
    s->moves = p->moves + s->machine->moves;
    s->class_flags = p->class_flags + s->machine->class_flags;
    if (!(s->is_on = mem_new(p->counts[SCRIPT_RULES] + 1, sizeof *s->is_on)))
        return error_memory(error);
    script_switch(s, slice_of("all"), true);
    script_skip_flagged(s, SCRIPT_RULE_OFF);
    return SAYSO_OK;
}

void script_close(script *s)
{
    mem_free(s->is_on);
    buf_free(&s->file);
}

/* ---- Switches ---- */

static bool is_named(const script_pack *p, uint32_t rule, slice name)
{
    const char *own = p->strings + p->rules[rule].name;
    return slice_equals(name, slice_of("all")) ||
           (strncmp(own, name.at, name.len) == 0 && (!own[name.len] || own[name.len] == '-'));
}

bool script_rule_is_named(const script *s, uint32_t rule, const char *name)
{
    return is_named(&s->pack, rule, slice_of(name));
}

void script_switch(script *s, slice name, bool on)
{
    for (uint32_t rule = 0; rule < s->pack.counts[SCRIPT_RULES]; rule++)
        if (is_named(&s->pack, rule, name))
            s->is_on[rule] = on;
}

void script_skip_flagged(script *s, unsigned flags)
{
    for (uint32_t rule = 0; rule < s->pack.counts[SCRIPT_RULES]; rule++)
        if (s->pack.rules[rule].flags & flags)
            s->is_on[rule] = false;
}

static bool has_name(const script_pack *p, slice name)
{
    for (uint32_t rule = 0; rule < p->counts[SCRIPT_RULES]; rule++)
        if (is_named(p, rule, name))
            return true;
    return false;
}

/* A name of another step or language will do, so that one list serves a chain, or many languages.
 */
static bool is_known(const script *s, slice name)
{
    script_pack p = s->pack;
    if (s->file.len)
        script_pack_view(&p, s->file.at);
    for (const pack_builtin *builtin = script_builtins; !has_name(&p, name); builtin++) {
        if (!builtin->tag)
            return false;
        script_pack_view(&p, builtin->bytes);
    }
    return true;
}

/* An error, unless one of the script packs that the caller added has the name. */
static sayso_status seek_among_added(const script *s, const sayso_options *options, slice name,
                                     sayso_error *error)
{
    const char *file;
    for (size_t i = 0; (file = options_file_name(options, i)); i++) {
        if (strcmp(file + strcspn(file, "."), ".scripts") != 0)
            continue;
        script other = {0};
        sayso_status status = read_file(&other, options, file, error);
        bool is_there = status == SAYSO_OK && has_name(&other.pack, name);
        script_close(&other);
        if (is_there || status != SAYSO_OK)
            return status;
    }
    buf known = {0};
    for (uint32_t i = 0; i < s->machine->rules.n; i++)
        buf_printf(&known, "%s%s", i ? ", " : "", script_rule_name(s, s->machine->rules.first + i));
    error_describe(error, SAYSO_ERROR_USAGE, "there is no rule \"%.*s\" to switch; there are: %s",
                   (int)name.len, name.at, buf_string(&known));
    buf_free(&known);
    return SAYSO_ERROR_USAGE;
}

sayso_status script_follow_switches(script *s, const sayso_options *options, sayso_error *error)
{
    for (int on = 0; on < 2; on++) {
        const char *names = sayso_options_get(options, on ? "with" : "skip");
        slice rest = names && *names ? slice_of(names) : (slice){0};
        for (slice name; slice_split(&rest, ',', &name);) {
            sayso_status status =
                is_known(s, name) ? SAYSO_OK : seek_among_added(s, options, name, error);
            if (status != SAYSO_OK)
                return status;
            script_switch(s, name, on);
        }
    }
    return SAYSO_OK;
}

/* ---- Rows ---- */

static const script_entry *find_entry(const script_entry *entries, size_t n, int32_t c)
{
    /* Most look-ups are for A to Z, with which the table of cases starts. */
    size_t guess = (size_t)(c - entries->code_point);
    if (guess < n && entries[guess].code_point == c)
        return entries + guess;
    for (; n > 1; n -= n / 2)
        entries += entries[n / 2].code_point <= c ? n / 2 : 0;
    return entries->code_point == c ? entries : NULL;
}

bool script_write_row(const script *s, const script_row *row, const int32_t *matched, buf *out)
{
    const script_pack *p = &s->pack;
    if (row->needs_twins && matched[0] != matched[row->n_matched - 1])
        return false;
    for (uint32_t i = 0; i < row->items.n; i++) {
        const script_item *item = &p->items[row->items.first + i];
        if (!item->position) {
            buf_add_string(out, p->strings + item->text);
        } else if (!item->entries.n) {
            buf_add_char(out, matched[item->position - 1]);
        } else {
            const script_entry *entry = find_entry(p->entries + item->entries.first,
                                                   item->entries.n, matched[item->position - 1]);
            if (!entry)
                return false;
            buf_add_string(out, p->strings + entry->text);
        }
    }
    return true;
}
