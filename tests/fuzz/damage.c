/* Hostile packs and models: sound ones with some numbers changed, and their checksums mended. */
#include <stdlib.h>

#include "core/script/script.h"
#include "fuzz/fuzz.h"
#include "toolkit/match/model.h"
#include "toolkit/respell/model.h"

enum { MAX_REGIONS = PACK_MAX_SECTIONS + 1, MAX_EDITS = 16 };

/* The header is the first, and the sections follow. */
typedef struct regions {
    pack_range at[MAX_REGIONS];
    size_t n;
} regions;

sayso_status __real_model_file_open(model_file *file, const char *path, const model_kind *kind,
                                    sayso_error *error);
bool __real_pack_is_sound(const pack *p);
bool __real_script_pack_is_sound(const script_pack *p);

/* A squeezed pack has one region after its header. */
static regions pack_regions(const pack_header *header, size_t n_sections)
{
    if (header->flags & PACK_IS_SQUEEZED)
        return (regions){
            {{0, sizeof *header}, {sizeof *header, header->size_bytes - sizeof *header}}, 2};
    regions r = {{{0, (uint32_t)(offsetof(pack_header, sections) + n_sections * sizeof *r.at)}}, 1};
    for (size_t i = 0; i < n_sections; i++)
        r.at[r.n++] = header->sections[i];
    return r;
}

static regions model_regions(const char *path)
{
    const model_kind *kind =
        strstr(strrchr(path, '/'), "match") ? &match_model_kind : &respell_kind;
    model_file file;
    if (__real_model_file_open(&file, path, kind, NULL) != SAYSO_OK)
        broken("%s is no model", path);
    regions r = {{{0, (uint32_t)(file.sections[0].at - file.mapped.at)}}, 1};
    for (const slice *s = file.sections; s < file.sections + MODEL_MAX_SECTIONS && s->at; s++)
        r.at[r.n++] = (pack_range){(uint32_t)(s->at - file.mapped.at), (uint32_t)s->len};
    model_file_close(&file);
    return r;
}

/* "REGION OFFSET WIDTH COUNT STRIDE =N" sets COUNT numbers, STRIDE bytes apart. With "+N" it adds,
 * and with "<N" it copies the number that stands N strides further on. */
static void apply(char *file, const regions *r, char *edit)
{
    size_t n[5];
    for (size_t i = 0; i < 5; i++)
        n[i] = strtoul(edit, &edit, 10);
    edit += strspn(edit, " ");
    pack_range region = r->at[n[0] % r->n];
    size_t width = n[2] == 1 || n[2] == 2 ? n[2] : 4;
    if (!*edit || region.n < width)
        return;
    uint32_t operand = (uint32_t)strtoll(edit + 1, NULL, 10);
    size_t n_places = region.n / width;
    size_t stride = n[4] < width ? 1 : n[4] / width;
    for (size_t i = 0; i < n[3] && i <= n_places / stride; i++) {
        size_t place = n[1] / width + i * stride;
        size_t from = *edit == '<' ? place + operand * stride : place;
        uint32_t value = 0;
        memcpy(&value, file + region.first + from % n_places * width, width);
        value = *edit == '=' ? operand : *edit == '+' ? value + operand : value;
        memcpy(file + region.first + place % n_places * width, &value, width);
    }
}

void damage(char *file, size_t len, const char *path, slice edits)
{
    bool is_model = ends_with(path, ".model");
    pack_header *header = (pack_header *)file;
    regions r = is_model                   ? model_regions(path)
                : ends_with(path, ".pack") ? pack_regions(header, PACK_N_SECTIONS)
                                           : pack_regions(header, SCRIPT_N_SECTIONS);
    slice line;
    for (size_t i = 0; i < MAX_EDITS && slice_split(&edits, '\n', &line); i++) {
        char edit[128];
        snprintf(edit, sizeof edit, "%.*s", (int)line.len, line.at);
        apply(file, &r, edit);
    }
    if (is_model)
        model_file_seal(file, len);
    else
        header->checksum = pack_checksum(header, len);
}

/* ---- Each section moves to a block of its own, so that ASan sees a read past its end. ---- */

static void **copies;
static size_t n_copies;

static void *set_apart(const void *bytes, size_t len)
{
    copies = realloc(copies, (n_copies + 1) * sizeof *copies); /* NOLINT */
    char *copy = copies[n_copies++] = malloc(len);             /* NOLINT: 0 bytes are meant */
    return len ? memcpy(copy, bytes, len) : copy;
}

void damage_release(void)
{
    while (n_copies)
        free(copies[--n_copies]);
    free(copies);
    copies = NULL;
}

#define X(id, name, type) p->name = set_apart(p->name, p->counts[id] * sizeof(type));

bool __wrap_pack_is_sound(pack *p)
{
    PACK_SECTIONS(X)
    return __real_pack_is_sound(p);
}

bool __wrap_script_pack_is_sound(script_pack *p)
{
    SCRIPT_SECTIONS(X)
    return __real_script_pack_is_sound(p);
}

sayso_status __wrap_model_file_open(model_file *file, const char *path, const model_kind *kind,
                                    sayso_error *error)
{
    sayso_status status = __real_model_file_open(file, path, kind, error);
    for (slice *s = file->sections; s < file->sections + MODEL_MAX_SECTIONS; s++)
        if (s->at)
            s->at = set_apart(s->at, s->len);
    return status;
}
