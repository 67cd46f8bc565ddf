/* Features: their bits, and what stands between < and >. */
#include "compiler/syntax/grammar.h"

/* A feature goes in the first word of a set that has room for its values and its spare bit. */
static void declare(grammar *g, const definition *d, unsigned *n_used_bits)
{
    feature f = {.definition = d};
    for (const char *rest = d->header; *rest;)
        PUSH(f.values, take_word(&rest));
    if (f.values.n && d->body.n)
        fail(d->at, "expected the values on this line or in the rows under it, not in both");
    VEC_EACH (l, d->body)
        PUSH(f.values, take_word(&(const char *){l->text}));
    if (!f.values.n)
        fail(d->at, "expected the values of \"%s\" after its name", d->name);
    if (f.values.n >= 64)
        fail(d->at, "a feature has at most 63 values");
    unsigned word = 0;
    while (word < FEATURE_WORDS && n_used_bits[word] + f.values.n >= 64)
        word++;
    if (word == FEATURE_WORDS)
        fail(d->at, "too many features: they and their values can number %d in all",
             LIMIT_FEATURE_BITS);
    unsigned n = (unsigned)f.values.n;
    f.first_bit = word * 64 + n_used_bits[word];
    f.bits = features_range(f.first_bit, n);
    n_used_bits[word] += n + 1;
    g->all_values = features_or(g->all_values, f.bits);
    g->spare_bits = features_or(g->spare_bits, features_range(f.first_bit + n, 1));
    PUSH(g->features, f);
}

void grammar_declare_features(grammar *g)
{
    unsigned n_used_bits[FEATURE_WORDS] = {0};
    VEC_EACH (d, g->definitions)
        if ((*d)->kind == DEFINE_FEATURE && !(*d)->is_dropped)
            declare(g, *d, n_used_bits);
}

const feature *grammar_feature(const grammar *g, const char *name)
{
    VEC_EACH (f, g->features)
        if (is_text(f->definition->name, name))
            return f;
    return NULL;
}

/* The bits of "gen|acc", or none if the feature lacks one of them. */
static feature_set bits_of(const feature *f, slice values)
{
    feature_set bits = {0};
    for (slice value; slice_split(&values, '|', &value);) {
        size_t i = 0;
        while (i < f->values.n && !slice_equals(value, slice_of(f->values.at[i])))
            i++;
        if (i == f->values.n)
            return (feature_set){0};
        bits = features_or(bits, features_range(f->first_bit + (uint32_t)i, 1));
    }
    return bits;
}

static const feature *owner_of(const grammar *g, place at, const char *values)
{
    const feature *owner = NULL;
    VEC_EACH (f, g->features) {
        if (!features_any(bits_of(f, slice_of(values))))
            continue;
        if (owner)
            fail(at, "expected %s=%s or %s=%s: both features have that value",
                 owner->definition->name, values, f->definition->name, values);
        owner = f;
    }
    if (!owner)
        fail(at, "expected the value of a feature, but none has \"%s\"", values);
    return owner;
}

feature_spec parse_features(const grammar *g, place at, const char *text)
{
    feature_spec spec = {.keep = every_value()};
    while (*text) {
        const char *word = take_word(&text);
        const char *equals = strchr(word, '=');
        const char *values = equals ? equals + 1 : word;
        const feature *f = equals ? grammar_feature(g, copy_text((slice){word, equals - word}))
                                  : owner_of(g, at, values);
        if (!f)
            fail(at, "expected the name of a feature in \"%s\"", word);
        feature_set bits = bits_of(f, slice_of(values));
        spec.named = features_or(spec.named, f->bits);
        if (features_any(bits)) {
            spec.keep = features_choose(spec.keep, f->bits, bits);
        } else if (is_text(values, "*")) {
            spec.freed = features_or(spec.freed, f->bits);
        } else if (f->definition->body.n && !spec.agreeing) {
            spec.agreeing = f;
            spec.agrees_with = values;
        } else {
            fail(at, "expected a value of \"%s\", but found \"%s\"", f->definition->name, values);
        }
    }
    return spec;
}
