/* Writing and mapping the files of trained models. */
#include "toolkit/model/model_file.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "toolkit/io/file_error.h"
#include "toolkit/io/output.h"

#define MAGIC "SAYSOMDL"

enum { ALIGN = 64 };

typedef struct header {
    char magic[8];
    uint64_t checksum;
    uint64_t len;
    char kind[16];
    uint32_t version, n_sections;
    struct {
        uint64_t start, len;
    } sections[MODEL_MAX_SECTIONS];
} header;

/* Takes eight bytes at a time, so that opening a large model stays quick. */
static uint64_t checksum_of(slice file)
{
    uint64_t sum = 0;
    for (size_t i = offsetof(header, len); i + sizeof sum <= file.len; i += sizeof sum) {
        uint64_t word;
        memcpy(&word, file.at + i, sizeof word);
        sum = (sum ^ word) * 0x9E3779B97F4A7C15U;
        sum ^= sum >> 32;
    }
    return sum;
}

void model_file_seal(char *file, size_t len)
{
    uint64_t checksum = checksum_of((slice){file, len});
    memcpy(file + offsetof(header, checksum), &checksum, sizeof checksum);
}

static void add_aligned(buf *out, const void *bytes, size_t len)
{
    static const char zeros[ALIGN];
    buf_add(out, bytes, len);
    buf_add(out, zeros, (ALIGN - out->len % ALIGN) % ALIGN);
}

sayso_status model_file_write(const destination *to, const model_kind *kind, const slice *sections,
                              size_t n_sections, sayso_error *error)
{
    header head = {.version = kind->version, .n_sections = (uint32_t)n_sections};
    assert(n_sections <= MODEL_MAX_SECTIONS && strlen(kind->name) < sizeof head.kind);
    memcpy(head.magic, MAGIC, sizeof head.magic);
    memcpy(head.kind, kind->name, strlen(kind->name));
    buf bytes = {0};
    add_aligned(&bytes, &head, sizeof head);
    for (size_t i = 0; i < n_sections; i++) {
        head.sections[i].start = bytes.len;
        head.sections[i].len = sections[i].len;
        add_aligned(&bytes, sections[i].at, sections[i].len);
    }
    output out = {0};
    sayso_status status = bytes.failed ? error_memory(error) : output_open(&out, *to, error);
    if (status == SAYSO_OK) {
        head.len = bytes.len;
        memcpy(bytes.at, &head, sizeof head);
        model_file_seal(bytes.at, bytes.len);
        status = output_write(&out, buf_slice(&bytes), error);
    }
    if (status == SAYSO_OK)
        status = output_finish(&out, error);
    output_close(&out);
    buf_free(&bytes);
    return status;
}

/* An empty file is left unmapped. */
static sayso_status map(model_file *file, const char *path, sayso_error *error)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return file_error(error, "read", path, errno);
    sayso_status status = SAYSO_OK;
    struct stat about;
    if (fstat(fd, &about) != 0) {
        status = file_error(error, "read", path, errno);
    } else if (!S_ISREG(about.st_mode)) {
        status = error_set(error, SAYSO_ERROR_FILE,
                           "cannot read %s: a model must be a file, not a folder or a pipe", path);
    } else if (about.st_size > 0) {
        void *at = mmap(NULL, (size_t)about.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
        if (at == MAP_FAILED)
            status = file_error(error, "read", path, errno);
        else
            file->mapped = (slice){at, (size_t)about.st_size};
    }
    close(fd);
    return status;
}

static sayso_status check_header(slice bytes, const char *path, const model_kind *kind,
                                 sayso_error *error)
{
    const header *head = (const header *)bytes.at;
    if (bytes.len < sizeof head->magic || memcmp(bytes.at, MAGIC, sizeof head->magic) != 0)
        return error_set(error, SAYSO_ERROR_FORMAT,
                         "%s: this is not a sayso model; `sayso train %s` makes one", path,
                         kind->name);
    if (bytes.len < sizeof *head || bytes.len < head->len)
        return error_set(error, SAYSO_ERROR_FORMAT, "%s: the model is cut short", path);
    if (bytes.len != head->len || head->checksum != checksum_of(bytes))
        return error_set(error, SAYSO_ERROR_FORMAT,
                         "%s: the model is damaged: its checksum is wrong", path);
    if (strncmp(head->kind, kind->name, sizeof head->kind) != 0)
        return error_set(error, SAYSO_ERROR_FORMAT, "%s: this is a model for %.15s, not for %s",
                         path, head->kind, kind->name);
    if (head->version > kind->version)
        return error_set(error, SAYSO_ERROR_FORMAT,
                         "%s: the model has format %u, which needs a later release of sayso", path,
                         head->version);
    return head->n_sections <= MODEL_MAX_SECTIONS ? SAYSO_OK : model_file_damaged(path, error);
}

sayso_status model_file_open(model_file *file, const char *path, const model_kind *kind,
                             sayso_error *error)
{
    *file = (model_file){0};
    sayso_status status = map(file, path, error);
    if (status == SAYSO_OK)
        status = check_header(file->mapped, path, kind, error);
    if (status != SAYSO_OK)
        return status;
    const header *head = (const header *)file->mapped.at;
    file->version = head->version;
    for (size_t i = 0; i < head->n_sections; i++) {
        uint64_t start = head->sections[i].start;
        if (start % ALIGN || start > head->len || head->sections[i].len > head->len - start)
            return model_file_damaged(path, error);
        file->sections[i] = (slice){file->mapped.at + start, head->sections[i].len};
    }
    return SAYSO_OK;
}

sayso_status model_file_damaged(const char *path, sayso_error *error)
{
    return error_set(error, SAYSO_ERROR_FORMAT, "%s: the model is damaged", path);
}

void model_file_close(model_file *file)
{
    if (file->mapped.at)
        munmap((void *)file->mapped.at, file->mapped.len);
    *file = (model_file){0};
}
