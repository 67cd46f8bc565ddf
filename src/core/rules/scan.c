/* Skipping plain text, 64 bytes at a time. */
#include "core/rules/scan.h"

#include "core/text/ascii.h"
#include "core/text/vec.h"

#if defined(SAYSO_PORTABLE)
#define SCANNER scan_portable
#elif defined(__x86_64__)
#include <cpuid.h>
#include <immintrin.h>
#define SCANNER (has_avx2() ? scan_vectors : scan_portable)
#define VECTORS __attribute__((target("avx2,bmi,bmi2")))
#elif defined(__aarch64__)
#include <arm_neon.h>
#define SCANNER scan_vectors
#define VECTORS
#elif defined(__wasm_simd128__)
#include <wasm_simd128.h>
#define SCANNER scan_vectors
#define VECTORS
#else
#define SCANNER scan_portable
#endif

#define INLINE static inline __attribute__((always_inline))

/* A word that starts at the end of a block is read as eight bytes. */
enum { BLOCK = 64, READ_BYTES = BLOCK + sizeof(uint64_t) };

/* One bit for each byte of a block. */
typedef struct masks {
    uint64_t lower, upper, space;
    uint64_t latin;              /* 0xC4 or 0xC5, the first byte of a letter of Latin Extended-A */
    uint64_t latin_1, sign_ends; /* 0xC3; 0x97 or 0xB7, which make × and ÷ of it */
} masks;

/* The word is known by its first bytes, of which there are 1 to 8. */
INLINE bool may_start_span(const uint32_t *plain_words, const char *word, unsigned len, char after)
{
    uint32_t bit = pack_plain_bit(ascii_load(word) & UINT64_MAX >> (64 - 8 * len), after != ' ');
    return plain_words[bit / 32] >> bit % 32 & 1;
}

/* Where the word that ends at a place starts. It may be empty. */
INLINE size_t start_of_word(uint64_t ends, size_t end)
{
    uint64_t earlier = ends & (((uint64_t)1 << end) - 1);
    return earlier ? (size_t)(BLOCK - __builtin_clzll(earlier)) : 0;
}

/* Sets *passed to the number of bytes passed. True if the next block may pass more. */
INLINE bool scan_block(const pack *p, const char *block, masks m, size_t *passed)
{
    if (p->info->knows_latin_1)
        m.latin |= m.latin_1 & ~(m.sign_ends >> 1);
    uint64_t inner = m.lower | m.latin | m.latin << 1;
    uint64_t ends = ~(inner | (m.upper & ~((inner | m.upper) << 1)));
    uint64_t head_ends = ends | m.latin << 1;

    /* Signs are few, and the first that stops the scan bounds the words to look at. */
    uint64_t signs = ends & ~m.space;
    unsigned pair = 0;
    while (signs && !(pair = pack_pair_flags(p->pairs, block + __builtin_ctzll(signs))))
        signs &= signs - 1;
    uint64_t after_ends = ends << 1 | 1;
    uint64_t word_starts = after_ends & ~ends;
    for (uint64_t word_ends = ends & ~after_ends & (signs ^ (signs - 1)); word_ends;
         word_ends &= word_ends - 1, word_starts &= word_starts - 1) {
        size_t start = (size_t)__builtin_ctzll(word_starts);
        unsigned head_len = (unsigned)__builtin_ctzll(head_ends >> start | 1U << 8);
        if (may_start_span(p->plain_words, block + start, head_len,
                           block[__builtin_ctzll(word_ends)])) {
            *passed = start;
            return false;
        }
    }
    if (signs) {
        size_t end = (size_t)__builtin_ctzll(signs);
        *passed = pair & PACK_PAIR_JOINS ? start_of_word(ends, end) : end;
        return false;
    }
    *passed = ends ? (size_t)(BLOCK - __builtin_clzll(ends)) : 0;
    return ends != 0;
}

INLINE size_t scan(const pack *p, slice text, size_t pos, bool ends_line,
                   masks (*masks_of)(const char *))
{
    for (bool goes_on = true; goes_on && pos < text.len;) {
        const char *block = text.at + pos;
        size_t left = text.len - pos;
        char padded[READ_BYTES];
        if (left < READ_BYTES) {
            memset(padded, 0, sizeof padded); /* every scan stops at a NUL */
            block = memcpy(padded, block, left);
            padded[left] = ends_line ? '\n' : '\0';
        }
        size_t passed;
        goes_on = scan_block(p, block, masks_of(block), &passed);
        pos += passed;
    }
    return pos < text.len ? pos : text.len;
}

/* Leaves out what follows a letter of another script, since the scan stops there. */
INLINE masks portable_masks(const char *block)
{
    masks m = {0};
    for (unsigned i = 0; i < BLOCK; i += 8) {
        uint64_t bytes = ascii_load(block + i);
        uint64_t flipped = bytes ^ ASCII_EACH(0x80);
        m.lower |= ascii_gather(ascii_between(bytes, 'a', 'z')) << i;
        m.upper |= ascii_gather(ascii_between(bytes, 'A', 'Z')) << i;
        m.space |= ascii_gather(ascii_between(bytes, ' ', ' ')) << i;
        m.latin |= ascii_gather(ascii_between(flipped, 0xC4 - 0x80, 0xC5 - 0x80)) << i;
        uint64_t ends = flipped | ASCII_EACH(0x20);
        m.latin_1 |= ascii_gather(ascii_between(flipped, 0xC3 - 0x80, 0xC3 - 0x80)) << i;
        m.sign_ends |= ascii_gather(ascii_between(ends, 0xB7 - 0x80, 0xB7 - 0x80)) << i;
        if (ascii_between(flipped, 0xC6 - 0x80, 0xFF - 0x80))
            break;
    }
    return m;
}

size_t scan_portable(const pack *p, slice text, size_t pos, bool ends_line)
{
    return scan(p, text, pos, ends_line, portable_masks);
}

/* Each kind of processor has its own in_range(): a bit for each byte that is one of the n from
 * `first`. */
#ifdef VECTORS
#if defined(__x86_64__)
/* The processor is asked, since __builtin_cpu_supports() needs a runtime that zig lacks. */
__attribute__((target("xsave"))) static bool has_avx2(void)
{
    enum { WANTED = bit_AVX2 | bit_BMI | bit_BMI2, SYSTEM_SAVES_VECTORS = 6 };
    unsigned r[4];
    return __get_cpuid(1, r, r + 1, r + 2, r + 3) && (r[2] & bit_OSXSAVE) &&
           (_xgetbv(0) & SYSTEM_SAVES_VECTORS) == SYSTEM_SAVES_VECTORS &&
           __get_cpuid_count(7, 0, r, r + 1, r + 2, r + 3) && (r[1] & WANTED) == WANTED;
}

/* Moves those bytes to the bottom of the signed range, so one comparison does. */
VECTORS INLINE uint64_t in_range(const char *block, int first, int n)
{
    uint64_t bits = 0;
#pragma GCC unroll 2
    for (unsigned i = 0; i < BLOCK; i += sizeof(__m256i)) {
        __m256i bytes = _mm256_loadu_si256((const __m256i *)(block + i));
        __m256i moved = _mm256_add_epi8(bytes, _mm256_set1_epi8((char)(128 - first)));
        __m256i is_in = n == 1 ? _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8((char)first))
                               : _mm256_cmpgt_epi8(_mm256_set1_epi8((char)(-128 + n)), moved);
        bits |= (uint64_t)(uint32_t)_mm256_movemask_epi8(is_in) << i;
    }
    return bits;
}
#elif defined(__aarch64__)
/* Each byte keeps its own bit of eight, and adding neighbours three times gathers them. */
INLINE uint64_t in_range(const char *block, int first, int n)
{
    uint8x16_t own_bit = vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201));
    uint8x16_t parts[BLOCK / sizeof own_bit];
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        uint8x16_t bytes = vld1q_u8((const uint8_t *)block + i * sizeof bytes);
        uint8x16_t moved = vsubq_u8(bytes, vdupq_n_u8((uint8_t)first));
        parts[i] = vandq_u8(vcltq_u8(moved, vdupq_n_u8((uint8_t)n)), own_bit);
    }
    uint8x16_t sums = vpaddq_u8(vpaddq_u8(parts[0], parts[1]), vpaddq_u8(parts[2], parts[3]));
    return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(sums, sums)), 0);
}
#else
INLINE uint64_t in_range(const char *block, int first, int n)
{
    uint64_t bits = 0;
    for (unsigned i = 0; i < BLOCK; i += sizeof(v128_t)) {
        v128_t moved = wasm_i8x16_sub(wasm_v128_load(block + i), wasm_u8x16_splat((uint8_t)first));
        bits |= (uint64_t)wasm_i8x16_bitmask(wasm_u8x16_lt(moved, wasm_u8x16_splat((uint8_t)n)))
                << i;
    }
    return bits;
}
#endif

VECTORS INLINE masks vector_masks(const char *block)
{
    return (masks){in_range(block, 'a', 26), in_range(block, 'A', 26),
                   in_range(block, ' ', 1),  in_range(block, 0xC4, 2),
                   in_range(block, 0xC3, 1), in_range(block, 0x97, 1) | in_range(block, 0xB7, 1)};
}

VECTORS static size_t scan_vectors(const pack *p, slice text, size_t pos, bool ends_line)
{
    return scan(p, text, pos, ends_line, vector_masks);
}
#endif

scan_function *scan_choose(void)
{
    return SCANNER;
}

bool scan_cuts_word(const pack *p, slice text, size_t start, size_t end)
{
    for (size_t pos = start; pos <= end;) {
        bool is_first = pos == start;
        int32_t c = pos < text.len ? utf8_next(text.at, &pos) : 0;
        bool is_latin = pack_is_latin(c) && (c >= PACK_LATIN_1_END || p->info->knows_latin_1);
        if (!pack_is_plain(c, is_first) && !is_latin)
            return false;
    }
    return true;
}
