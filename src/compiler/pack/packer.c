/* The strings and the description of a pack, and its bytes. */
#include "compiler/pack/packer.h"

#include <unicode/uchar.h>
#include <unicode/uloc.h>
#include <unicode/unumsys.h>

#include "compiler/cldr/source.h"
#include "core/pack/pack_bytes.h"
#include "core/pack/squeeze.h"

void packer_begin(packer *p, grammar *g)
{
    *p = (packer){.b.g = g};
    packer_string(p, "");
    op_number(&p->b, (pack_op){.keep = every_value()});
    PUSH(p->info, (pack_info){.all_values = g->all_values, .spare_bits = g->spare_bits});
    PUSH(p->states, (pack_state){0});
    add_table_set(p, &(table_mask){0}, false);
    PUSH(p->items, (pack_item){.kind = PACK_ITEM_END});
    PUSH(p->item_maps, NULL);
}

uint32_t packer_bytes(packer *p, slice bytes)
{
    struct dict_entry *entry = dict_entry(&p->string_offsets, bytes);
    if (!entry->number) {
        entry->number = p->strings.n + 1;
        for (size_t i = 0; i < bytes.len; i++)
            PUSH(p->strings, bytes.at[i]);
        PUSH(p->strings, '\0');
    }
    return (uint32_t)entry->number - 1;
}

uint32_t packer_string(packer *p, const char *text)
{
    return packer_bytes(p, slice_of(text));
}

pack_range packer_list(packer *p, const uint32_t *numbers, size_t n)
{
    if (!n)
        return (pack_range){0};
    struct dict_entry *entry =
        dict_entry(&p->list_offsets, (slice){(const char *)numbers, n * sizeof *numbers});
    if (!entry->number) {
        entry->number = p->lists.n + 1;
        for (size_t i = 0; i < n; i++)
            PUSH(p->lists, numbers[i]);
    }
    return (pack_range){(uint32_t)entry->number - 1, (uint32_t)n};
}

const char *packer_file(const packer *p, place at)
{
    const char *file = at.file;
    VEC_EACH (root, p->b.g->roots)
        if (strncmp(at.file, *root, strlen(*root)) == 0 && at.file[strlen(*root)] == '/')
            file = at.file + strlen(*root) + 1;
    return file;
}

uint32_t packer_place(packer *p, place at)
{
    return packer_string(p, format("%s:%d", packer_file(p, at), at.line));
}

static void add_word(buf *list, const char *word)
{
    if (!strstr(format(" %s ", buf_string(list)), format(" %s ", word)))
        buf_printf(list, "%s%s", list->len ? " " : "", word);
}

static void pack_features(packer *p)
{
    pack_info *info = p->info.at;
    buf styles = {0};
    info->default_style = info->all_values;
    VEC_EACH (f, p->b.g->features) {
        const definition *d = f->definition;
        PUSH(p->features, (pack_feature){packer_string(p, d->name),
                                         f->first_bit,
                                         {(uint32_t)p->lists.n, (uint32_t)f->values.n},
                                         d->is_style});
        if (d->is_style) {
            info->default_style = feature_fixed(f, 0, info->default_style);
            add_word(&styles, format("%s=", d->name));
        }
        VEC_EACH (value, f->values) {
            PUSH(p->lists, packer_string(p, *value));
            if (d->is_style)
                buf_printf(&styles, "%s%s", value == f->values.at ? "" : "|", *value);
        }
    }
    info->styles = packer_string(p, finish_text(&styles));
}

static void pack_numerals(packer *p)
{
    VEC_EACH (d, p->b.g->definitions) {
        if ((*d)->kind != DEFINE_NUMERAL || (*d)->is_dropped)
            continue;
        uint32_t map = flatten(p, build_map(&p->b, (*d)->tree, FORWARD), FORWARD, (*d)->at);
        PUSH(p->numerals, (pack_numeral){packer_string(p, (*d)->name), map});
    }
}

const char *english_name(const char *tag)
{
    UChar name[128];
    UErrorCode status = U_ZERO_ERROR;
    int32_t len = uloc_getDisplayName(cldr_locale(tag), "en", name, COUNT_OF(name), &status);
    return U_SUCCESS(status) && len ? cldr_utf8(name, len) : tag;
}

static const char *usual_script(const char *tag)
{
    char locale[ULOC_FULLNAME_CAPACITY];
    char script[ULOC_SCRIPT_CAPACITY];
    UErrorCode status = U_ZERO_ERROR;
    uloc_addLikelySubtags(cldr_locale(tag), locale, sizeof locale, &status);
    int32_t len = uloc_getScript(locale, script, sizeof script, &status);
    return U_SUCCESS(status) ? copy_text((slice){script, (size_t)len}) : "";
}

static uint32_t native_zero(const char *tag)
{
    UChar digits[32];
    UErrorCode status = U_ZERO_ERROR;
    UNumberingSystem *system = unumsys_open(format("%s@numbers=native", cldr_locale(tag)), &status);
    UChar32 zero = '0';
    if (U_SUCCESS(status) && !unumsys_isAlgorithmic(system) &&
        unumsys_getDescription(system, digits, COUNT_OF(digits), &status) && U_SUCCESS(status))
        zero = U16_IS_LEAD(digits[0]) ? U16_GET_SUPPLEMENTARY(digits[0], digits[1]) : digits[0];
    unumsys_close(system);
    return u_isdigit(zero) ? (uint32_t)zero : '0';
}

static void describe(packer *p)
{
    pack_info *info = p->info.at;
    buf classes = {0};
    buf steps = {0};
    VEC_EACH (rule, p->rules)
        add_word(&classes, p->strings.at + rule->class_name);
    if (p->rules.n)
        add_word(&steps, "speak");
    if (info->write_order.n)
        add_word(&steps, "write");
    if (p->rules.n) {
        add_word(&steps, "readings");
        add_word(&steps, "check");
    }
    if (p->numerals.n)
        add_word(&steps, "number");
    info->tag = packer_string(p, p->b.g->tag);
    info->other_tags = packer_string(p, p->b.g->other_tags);
    info->script = packer_string(p, usual_script(p->b.g->tag));
    info->native_zero = native_zero(p->b.g->tag);
    info->name = packer_string(p, english_name(p->b.g->tag));
    info->coverage = packer_string(p, p->b.g->coverage);
    info->classes = packer_string(p, finish_text(&classes));
    info->steps = packer_string(p, finish_text(&steps));
}

slice seal_pack(const grammar *g, const char *magic, const slice *sections, size_t n_sections)
{
    buf plain = {0};
    buf bytes = {0};
    pack_assemble(magic, sections, n_sections, &plain);
    if (plain.len > UINT32_MAX)
        fail((place){g->files.at[0], 0}, "a pack holds at most 4 GB");
    squeeze_pack((const pack_header *)finish_text(&plain), &bytes);
    buf_free(&plain);
    finish_text(&bytes);
    return buf_slice(&bytes);
}

slice packer_finish(packer *p)
{
    pack_features(p);
    pack_numerals(p);
    merge_states(p);
    describe(p);
    VEC_EACH (op, p->b.ops)
        PUSH(p->ops, *op);
    VEC_EACH (arc, p->arcs)
        PUSH(p->arc_highs, (char)arc->high);
    for (int i = 0; i < PACK_SLACK_BYTES; i++) {
        PUSH(p->strings, '\0');
        PUSH(p->arc_highs, '\0');
        PUSH(p->entries, 0);
    }

    slice sections[] = {
#define X(id, name, type) {(const char *)p->name.at, p->name.n * sizeof(type)},
        PACK_SECTIONS(X)
#undef X
    };
    return seal_pack(p->b.g, PACK_MAGIC, sections, COUNT_OF(sections));
}
