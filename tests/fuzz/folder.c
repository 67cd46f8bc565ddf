/* The temporary folder in which a case runs. */
#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "fuzz/fuzz.h"
#include "toolkit/io/output.h"

/* `repeat=N` makes a file long enough to be read in several blocks. */
enum { MAX_REPEATED_BYTES = 300 * 1024 };

static char folder[PATH_MAX];
static int home;

slice read_whole(const char *path)
{
    FILE *file = fopen(path, "rb");
    struct stat about;
    if (!file)
        return (slice){0};
    char *bytes = fstat(fileno(file), &about) == 0 ? malloc((size_t)about.st_size + 1) : NULL;
    size_t len = bytes ? fread(bytes, 1, (size_t)about.st_size, file) : 0;
    fclose(file);
    return (slice){bytes, len};
}

/* A name that ends in .gz, .xz or the like gets its text compressed. */
static bool write_file(const char *name, slice body, size_t n_copies)
{
    output out = {0};
    buf all = {0};
    do
        buf_add(&all, body.at, body.len);
    while (n_copies-- > 1 && body.len && all.len < MAX_REPEATED_BYTES);
    bool ok = output_make_folders((destination){.path = name}, NULL) == SAYSO_OK &&
              output_open(&out, (destination){.path = name}, NULL) == SAYSO_OK &&
              output_write(&out, buf_slice(&all), NULL) == SAYSO_OK &&
              output_finish(&out, NULL) == SAYSO_OK;
    output_close(&out);
    buf_free(&all);
    return ok;
}

/* The body of a pack or a model is a list of edits to the sound file of that name. */
static bool write_damaged(const case_part *part)
{
    const char *originals = getenv("SAYSO_FUZZ_FILES");
    if (!originals)
        broken("SAYSO_FUZZ_FILES is not set; tools/fuzz.py sets it");
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", originals, part->name);
    slice file = read_whole(path);
    if (!file.at)
        return false;
    damage((char *)file.at, file.len, path, part->body);
    bool ok = write_file(part->name, file, 1);
    free((void *)file.at);
    return ok;
}

bool folder_enter(const fuzz_case *c)
{
    snprintf(folder, sizeof folder, "%s/sayso-fuzz-XXXXXX",
             getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
    home = open(".", O_PATH | O_CLOEXEC);
    if (home < 0 || !mkdtemp(folder) || chdir(folder) != 0)
        broken("cannot work in %s", folder);
    bool ok = true;
    for (const case_part *part = c->parts + 1; ok && part < c->parts + c->n_parts; part++)
        ok = is_stored(part->name) ? write_damaged(part)
                                   : write_file(part->name, part->body, case_number(c, "repeat"));
    return ok;
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *place)
{
    (void)about, (void)kind, (void)place;
    return remove(path);
}

void folder_leave(void)
{
    if (fchdir(home) != 0 || nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS) != 0)
        broken("cannot remove %s", folder);
    close(home);
}

static void note_file(attempt *a, const char *name, slice bytes)
{
    const fuzz_case *c = a->c;
    fprintf(a->outcome, "%s\n", name);
    if (is_stored(name) || ends_with(name, ".gz") || ends_with(name, ".zst") ||
        ends_with(name, ".xz") || ends_with(name, ".bz2") || ends_with(name, ".far")) {
        fprintf(a->outcome, "%zu bytes\n", bytes.len);
        return;
    }
    note(a, "a file", bytes);
    if (ends_with(name, ".rejects") || case_is(c, "utterances", name))
        expect_json_lines(name, bytes);
    else if (case_is(c, "report", name) && !ends_with(name, ".html"))
        expect_json(name, bytes);
    else if (case_is(c, "output", name) && case_is(c, "json", "true") && !case_value(c, "check") &&
             !case_value(c, "inventory") && !case_value(c, "dry-run"))
        expect_json_lines("the output", bytes);
}

void folder_note(attempt *a)
{
    glob_t names = {0};
    glob("{*,*/*}", GLOB_BRACE | GLOB_MARK, NULL, &names);
    for (size_t i = 0; i < names.gl_pathc; i++) {
        const char *name = names.gl_pathv[i];
        slice bytes = case_file(a->c, name) || ends_with(name, "/") ? (slice){0} : read_whole(name);
        if (bytes.at)
            note_file(a, name, bytes);
        free((void *)bytes.at);
    }
    globfree(&names);
}
