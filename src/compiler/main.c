/* sayso-compile: turns a grammar into a pack. `sayso compile` runs it. */
#include <errno.h>
#include <fcntl.h>
#include <getopt.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unicode/uloc.h>
#include <unistd.h>

#include "compiler/pack/packer.h"
#include "compiler/script/script.h"
#include "toolkit/io/claims.h"

static const char usage[] =
    "Usage: sayso compile GRAMMAR -o PACK\n"
    "\n"
    "Compiles a grammar into a pack, which --pack then loads; or script rules, for --script-pack.\n"
    "\n"
    "  -o, --output PACK      where to write the pack\n"
    "  -I, --include FOLDER   a further place to look for included files\n"
    "      --far FILE         write the grammar's maps as an OpenFst archive, with or without -o\n"
    "      --depends FILE     also write, for make, which files the pack was made from\n"
    "\n"
    "Example:\n"
    "  sayso compile mine.sayso -o mine.pack && sayso speak --pack mine.pack -t '5 km'\n";

typedef struct arguments {
    const char *source, *output, *far, *depends;
} arguments;

static _Noreturn void wrong_usage(const char *problem)
{
    (void)fprintf(stderr, "%s%s", problem, usage);
    exit(2);
}

static arguments parse_arguments(int argc, char **argv, grammar *g)
{
    static const struct option options[] = {
        {"output", required_argument, NULL, 'o'}, {"include", required_argument, NULL, 'I'},
        {"far", required_argument, NULL, 'f'},    {"depends", required_argument, NULL, 'd'},
        {"help", no_argument, NULL, 'h'},         {0}};
    arguments a = {0};
    for (int option; (option = getopt_long(argc, argv, "o:I:h", options, NULL)) != -1;) {
        if (option == 'o')
            a.output = optarg;
        else if (option == 'f')
            a.far = optarg;
        else if (option == 'd')
            a.depends = optarg;
        else if (option == 'I')
            PUSH(g->roots, optarg);
        else if (option == 'h')
            exit(fputs(usage, stdout) < 0);
        else
            wrong_usage("");
    }
    if (optind + 1 != argc || (!a.output && (!a.far || a.depends)))
        wrong_usage("sayso compile: expected one grammar, and -o with the pack to write\n\n");
    a.source = argv[optind];
    return a;
}

/* The built-in grammars are beside the program's folder: in a checkout, or under share/. */
static void add_builtin_roots(grammar *g)
{
    char *prefix = realpath("/proc/self/exe", NULL);
    for (int i = 0; prefix && i < 2; i++)
        if (strrchr(prefix, '/'))
            *strrchr(prefix, '/') = '\0';
    if (prefix) {
        PUSH(g->roots, prefix);
        PUSH(g->roots, format("%s/share/sayso", prefix));
    }
}

/* Refuses outputs that would replace the grammar's files or each other. Gives their audience. */
static audience claim_files(const grammar *g, const arguments *a)
{
    claims c = {0};
    sayso_error error;
    VEC_EACH (file, g->files)
        claims_read(&c, *file);
    const char *outputs[] = {a->output, a->far, a->depends};
    for (size_t i = 0; i < COUNT_OF(outputs); i++)
        if (claims_write(&c, outputs[i], &error) != SAYSO_OK)
            fail((place){a->source, 0}, "%s", error.message);
    claims_free(&c);
    return c.audience;
}

/* Writes beside the target and renames, so that no half of a file is ever left. */
static void write_file(const char *path, audience who, slice bytes)
{
    const char *real = realpath(path, NULL);
    struct stat status;
    bool is_special = stat(path, &status) == 0 && !S_ISREG(status.st_mode);
    const char *draft =
        is_special ? path : format("%s.%ld.tmp", real ? real : path, (long)getpid());
    mode_t mode = DEFFILEMODE & audience_permits(who, dirname(format("%s", draft)));
    int fd = open(draft, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, mode);
    FILE *file = fd < 0 ? NULL : fdopen(fd, "wb");
    bool ok = file && fwrite(bytes.at, 1, bytes.len, file) == bytes.len;
    ok = file && fclose(file) == 0 && ok && (is_special || rename(draft, real ? real : path) == 0);
    if (ok)
        return;
    complain((place){path, 0}, "%s", strerror(errno));
    if (!is_special)
        (void)remove(draft);
    give_up();
}

static slice dependencies(const grammar *g, const char *target)
{
    buf rules = {0};
    VEC_EACH (file, g->files)
        buf_printf(&rules, "%s: %s\n%s:\n", target, *file, *file);
    return slice_of(finish_text(&rules));
}

static slice compile_grammar(grammar *g, slice *far)
{
    static packer p;
    grammar_parse(g);
    packer_begin(&p, g);
    pack_rules(&p);
    if (p.n_faults)
        give_up();
    pack_shapes(&p);
    pack_plain_words(&p);
    pack_spoken_words(&p);
    slice bytes = packer_finish(&p);
    if (far)
        *far = packer_export(&p);
    return bytes;
}

int main(int argc, char **argv)
{
    static grammar g;
    arguments a = parse_arguments(argc, argv, &g);
    add_builtin_roots(&g);

    /* Where ICU lacks a language it falls back to the default one, which must not be the user's. */
    UErrorCode status = U_ZERO_ERROR;
    uloc_setDefault("und", &status);

    grammar_read(&g, a.source);
    if (!g.tag)
        fail((place){a.source, 0}, "expected a line such as \"language en\"");
    if (g.scripts.text && a.far)
        fail(g.scripts.at, "script rules have no transducers to write to an archive");
    slice far = {0};
    slice bytes = g.scripts.text ? script_compile(&g) : compile_grammar(&g, a.far ? &far : NULL);
    audience who = claim_files(&g, &a);
    if (a.far)
        write_file(a.far, who, far);
    if (a.output)
        write_file(a.output, who, bytes);
    if (a.depends)
        write_file(a.depends, who, dependencies(&g, a.output));
    return 0;
}
