/* Writes data/cldr/TAG.tsv: the names that a grammar takes from CLDR. `make cldr-names` runs it. */
#include <stdio.h>
#include <stdlib.h>
#include <unicode/uloc.h>
#include <unicode/ulocdata.h>

#include "compiler/cldr/source.h"
#include "compiler/syntax/grammar.h"

static int by_bytes(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

int main(int argc, char **argv)
{
    static grammar g = {.has_read_cldr = true};
    static VEC(const char *) rows;
    UVersionInfo version = {0};
    UErrorCode status = U_ZERO_ERROR;
    uloc_setDefault("und", &status);
    ulocdata_getCLDRVersion(version, &status);
    if (argc != 2)
        fail((place){argv[0], 0}, "expected one grammar");
    if (*version != CLDR_KEPT_VERSION)
        fail((place){argv[0], 0}, "this ICU has CLDR %d, and CLDR_KEPT_VERSION is %d", *version,
             CLDR_KEPT_VERSION);
    PUSH(g.roots, ".");
    grammar_read(&g, argv[1]);
    grammar_parse(&g);
    for (uint32_t i = 0; i < g.cldr_names.n; i++) {
        slice request = key_set_at(&g.cldr_names.keys, i);
        PUSH(rows, format("%.*s\t%s\n", (int)request.len, request.at,
                          (const char *)g.cldr_names.entries[i].pointer));
    }
    if (!rows.n || !g.coverage || is_text(g.coverage, "basic"))
        return 0;
    qsort((void *)rows.at, rows.n, sizeof *rows.at, by_bytes);
    const char *path = format("data/cldr/%s.tsv", g.tag);
    FILE *file = fopen(path, "w");
    bool ok = file && fprintf(file,
                              "# From CLDR %d, under data/LICENSE-UNICODE. Made by `make "
                              "cldr-names`.\n",
                              *version) > 0;
    VEC_EACH (name, rows)
        ok = ok && fputs(*name, file) >= 0;
    if (!ok || fclose(file) != 0)
        fail((place){path, 0}, "cannot write it");
    return 0;
}
