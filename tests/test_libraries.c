/* What sayso takes for granted in the libraries under it. */
#include <errno.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unicode/uchar.h>
#include <unicode/unorm2.h>
#include <unicode/uscript.h>
#include <unicode/ustring.h>
#include <unistd.h>
#include <utf8proc.h>

#include "core/text/nfc.h"
#include "core/text/unicode.h"
#include "core/text/utf8.h"
#include "support/runner.h"

/* ---- PCRE2 without its JIT ---- */

static bool refuses_code;
static size_t n_refused;

/* As SELinux or systemd's MemoryDenyWriteExecute does, this denies memory for machine code. */
__attribute__((visibility("default"), no_sanitize("address"))) void *
mmap(void *addr, size_t len, int prot, int flags, int fd, off_t offset)
{
    if (refuses_code && prot & PROT_EXEC) {
        n_refused++;
        errno = EPERM;
        return MAP_FAILED;
    }
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    return (void *)syscall(SYS_mmap, addr, len, prot, flags, fd, offset);
}

/* Which of the two PCRE2 calls depends on how it was built. */
__attribute__((visibility("default"), alias("mmap"))) void *
mmap64(void *addr, size_t len, int prot, int flags, int fd, off64_t offset);

enum { PATH_BYTES = 32 };

/* The tests stay in the project's folder, for its examples. */
static int open_scratch_file(char path[PATH_BYTES])
{
    int fd = memfd_create("scratch", 0);
    (void)snprintf(path, PATH_BYTES, "/proc/self/fd/%d", fd);
    return fd;
}

static void add_examples(const char *path, buf *out)
{
    buf rows = {0};
    file_read(path, &rows);
    for (slice rest = buf_slice(&rows), row, cell; slice_split(&rest, '\n', &row);)
        if (slice_split(&row, '\t', &cell) && slice_split(&row, '\t', &cell))
            buf_printf(out, "%.*s\n", (int)cell.len, cell.at);
    buf_free(&rows);
}

/* The longest spans are where the interpreter would run out of steps first. */
static void add_long_spans(buf *out)
{
    static const char *const pieces[] = {"1", "1.", "1-", "1,", "1/", "a.", "A1", "a@", "1:"};
    for (size_t i = 0; i < 2 * COUNT_OF(pieces); i++) {
        buf_add_string(out, i % 2 ? "www.a.com/" : "");
        for (size_t n = 0; n < 480; n++)
            buf_add_string(out, pieces[i / 2]);
        buf_add_string(out, "1.com\n");
    }
}

static void speak_all_examples(const glob_t *files, buf *out)
{
    buf text = {0};
    for (size_t i = 0; i < files->gl_pathc; i++) {
        char tag[32];
        assert_int_equal(sscanf(files->gl_pathv[i], "lang/%31[^/]", tag), 1);
        buf_clear(&text);
        add_examples(files->gl_pathv[i], &text);
        add_long_spans(&text);
        runner r = runner_new("speak", options_of("lang", tag, "spans", "false", NULL));
        slice spoken = runner_run(r, buf_slice(&text));
        buf_add(out, spoken.at, spoken.len);
        runner_free(r);
    }
    buf_free(&text);
}

/* The long run of letters overflows the JIT's stack, so that the interpreter must take over. */
static void speak_with_patterns(void)
{
    char path[PATH_BYTES];
    int fd = open_scratch_file(path);
    file_write(path, BYTES("(?:(a)|(b)|(c))+!\tletters\tpattern\n"
                           "(?<=x)y$\twhy\tpattern\nno\\Kpe\t$0$0\tpattern\n"));
    runner r = runner_new("speak", options_of("lexicon", path, NULL));
    buf text = {0};
    for (size_t i = 0; i < 330; i++)
        buf_add_string(&text, "abc");
    buf_add_string(&text, "! xy\r\nxy nope");
    assert_slice_equal(runner_run(r, buf_slice(&text)), BYTES("letters x why\r\nxy nopepe"));
    runner_check_stream(r, buf_slice(&text), "speak");
    buf_free(&text);
    runner_free(r);
    close(fd);
}

/* Once refused, PCRE2 never tries its JIT again in that process, so a child runs with it. */
static void patterns_match_the_same_without_the_jit(void **state)
{
    (void)state;
    glob_t files;
    buf spoken = {0};
    char path[PATH_BYTES];
    int fd = open_scratch_file(path);
    assert_int_equal(glob("lang/[a-z][a-z]/examples.tsv", 0, NULL, &files), 0);
    pid_t child = fork();
    assert_true(child >= 0);
    if (!child)
        setenv("CMOCKA_TEST_ABORT", "1", true);
    refuses_code = child != 0;
    speak_with_patterns();
    speak_all_examples(&files, &spoken);
    if (!child) {
        file_write(path, buf_slice(&spoken));
        _exit(0);
    }
    int status;
    assert_true(waitpid(child, &status, 0) == child && status == 0);
    assert_true(n_refused > 0);
    assert_file_holds(path, buf_slice(&spoken));
    buf_free(&spoken);
    globfree(&files);
    close(fd);
}

/* ---- utf8proc beside ICU ---- */

/* The compiler asks ICU what the library asks utf8proc. Where their versions of Unicode differ,
 * only the characters that both know can be compared. */
static bool both_know(int32_t c)
{
    return u_charType(c) != U_UNASSIGNED && u_charType(c) != U_SURROGATE &&
           utf8proc_category(c) != UTF8PROC_CATEGORY_CN;
}

static void assert_nfc_as_icu(nfc_unit *unit, const int32_t *chars, size_t n)
{
    enum { ROOM = 64 };
    UErrorCode code = U_ZERO_ERROR;
    UChar given[ROOM];
    UChar normal[ROOM];
    char theirs[3 * ROOM];
    buf text = {0};
    buf ours = {0};
    for (size_t i = 0; i < n; i++)
        buf_add_char(&text, chars[i]);
    nfc_add_text(unit, buf_slice(&text), &ours);
    u_strFromUTF32(given, ROOM, NULL, chars, (int32_t)n, &code);
    unorm2_normalize(unorm2_getNFCInstance(&code), given, -1, normal, ROOM, &code);
    u_strToUTF8(theirs, sizeof theirs, NULL, normal, -1, &code);
    assert_true(U_SUCCESS(code));
    assert_slice_equal(buf_slice(&ours), slice_of(theirs));
    buf_free(&text);
    buf_free(&ours);
}

static void nfc_is_the_same_as_icus(void **state)
{
    (void)state;
    nfc_unit unit = {0};
    VEC(int32_t) active = {0};
    for (int32_t c = 1; c < 0x30000; c++) {
        if (!both_know(c))
            continue;
        assert_nfc_as_icu(&unit, (int32_t[]){c, 0x323, 0xAC00, c, 'a', c}, 6);
        if (!u_hasBinaryProperty(c, UCHAR_NFC_INERT) && (c < 0xAC40 || c > 0xD7A3))
            assert_true(VEC_PUSH(active, c));
    }
    /* Neighbours in the list are of one script, and so likely to compose. */
    uint64_t seed = 1;
    for (size_t i = 0; i < 100000; i++) {
        int32_t chars[5];
        size_t near = random_below(&seed, active.n);
        for (size_t k = 0; k < COUNT_OF(chars); k++)
            chars[k] = active.at[(near + random_below(&seed, i % 2 ? 12 : 500)) % active.n];
        assert_nfc_as_icu(&unit, chars, COUNT_OF(chars));
    }
    VEC_FREE(active);
    nfc_free(&unit);
}

/* These are the sizes of the arrays that the library gives it. */
static void no_character_decomposes_into_more_than_there_is_room_for(void **state)
{
    (void)state;
    const utf8proc_option_t all = UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD;
    int32_t parts[1];
    for (int32_t c = 0; c < 0x110000; c++) {
        assert_in_range(utf8proc_decompose_char(c, parts, 0, UTF8PROC_DECOMPOSE, NULL), 1, 4);
        assert_in_range(utf8proc_decompose_char(c, parts, 0, UTF8PROC_CASEFOLD, NULL), 1, 4);
        assert_in_range(utf8proc_decompose_char(c, parts, 0, all, NULL), 1, 32);
    }
}

static void the_table_of_properties_is_the_same_as_icus(void **state)
{
    static const int pairs[][2] = {{UNICODE_CASED, UCHAR_CASED},
                                   {UNICODE_EMOJI, UCHAR_EMOJI},
                                   {UNICODE_EMOJI_PRESENTATION, UCHAR_EMOJI_PRESENTATION},
                                   {UNICODE_SENTENCE_TERMINAL, UCHAR_S_TERM},
                                   {UNICODE_TERMINAL_PUNCTUATION, UCHAR_TERMINAL_PUNCTUATION},
                                   {UNICODE_WHITE_SPACE, UCHAR_WHITE_SPACE}};
    (void)state;
    if (strcmp(U_UNICODE_VERSION, "15.0") != 0) /* that of data/unicode.def */
        skip();
    for (int32_t c = -1; c <= UCHAR_MAX_VALUE + 1; c++) {
        for (size_t i = 0; i < COUNT_OF(pairs); i++)
            if (unicode_has(c, pairs[i][0]) != u_hasBinaryProperty(c, pairs[i][1]))
                fail_msg("U+%04X, property %d", (unsigned)c, pairs[i][0]);
        if (unicode_is_unspaced(c) !=
            (u_getIntPropertyValue(c, UCHAR_LINE_BREAK) == U_LB_COMPLEX_CONTEXT ||
             uscript_hasScript(c, USCRIPT_HAN) || uscript_hasScript(c, USCRIPT_HIRAGANA) ||
             uscript_hasScript(c, USCRIPT_KATAKANA)))
            fail_msg("U+%04X, unspaced", (unsigned)c);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(patterns_match_the_same_without_the_jit),
        cmocka_unit_test(the_table_of_properties_is_the_same_as_icus),
        cmocka_unit_test(nfc_is_the_same_as_icus),
        cmocka_unit_test(no_character_decomposes_into_more_than_there_is_room_for)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
