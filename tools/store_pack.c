/* store-pack PACK OUTPUT: writes a pack of any version in the form in which the library holds it.
 */
#include <stdio.h>
#include <stdlib.h>

#include "core/pack/pack_bytes.h"
#include "core/script/script_format.h"

static _Noreturn void fail(const char *path)
{
    perror(path);
    exit(1);
}

static buf read_plain(const char *path)
{
    FILE *file = fopen(path, "rb");
    buf bytes = {0};
    while (file && !feof(file) && !ferror(file) && buf_reserve(&bytes, 1 << 16))
        bytes.len += fread(bytes.at + bytes.len, 1, 1 << 16, file);
    if (!file || !feof(file) || fclose(file) != 0)
        fail(path);
    bool is_script = slice_starts_with(buf_slice(&bytes), SCRIPT_MAGIC);
    const pack_kind kind = {is_script ? SCRIPT_MAGIC : PACK_MAGIC, "not a pack"};
    sayso_error error;
    if (pack_make_plain(&bytes, path, &kind, &error) != SAYSO_OK) {
        (void)fprintf(stderr, "%s\n", error.message);
        exit(1);
    }
    ((pack_header *)bytes.at)->checksum = pack_checksum(bytes.at, bytes.len);
    return bytes;
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        (void)fputs("Usage: store-pack PACK OUTPUT\n", stderr);
        return 2;
    }
    buf bytes = read_plain(argv[1]);
    FILE *file = fopen(argv[2], "wb");
    if (!file || fwrite(bytes.at, 1, bytes.len, file) != bytes.len || fclose(file) != 0)
        fail(argv[2]);
    buf_free(&bytes);
    return 0;
}
