/* Skipping plain words, 32 bytes at a time. */
#include "engine/scan.h"

#if defined(__x86_64__) && !defined(SAYSO_PORTABLE)
#define HAVE_AVX2_SCANNER
#include <immintrin.h>
#endif

enum { BLOCK = 32 };

/* One bit for each byte of a block. */
typedef struct masks {
    uint32_t lower, upper, space;
    uint32_t latin; /* 0xC4 or 0xC5, the first byte of a letter of Latin Extended-A */
} masks;

static inline bool may_start_span(const pack *p, const char *word, unsigned len)
{
    uint64_t head;
    memcpy(&head, word, sizeof head);
    head &= len < 8 ? ((uint64_t)1 << len * 8) - 1 : ~(uint64_t)0;
    uint32_t bit = pack_hash_head(head, PACK_PLAIN_BITS);
    return p->plain_words[bit / 8] >> bit % 8 & 1;
}

static inline __attribute__((always_inline)) size_t scan(const pack *p, slice text, size_t pos,
                                                         masks (*masks_of)(const char *))
{
    while (text.len - pos >= BLOCK + sizeof(uint64_t)) {
        masks m = masks_of(text.at + pos);
        uint32_t letters = m.lower | (m.upper & (m.space << 1 | 1)) | m.latin | m.latin << 1;
        uint32_t other = ~(letters | m.space);
        uint32_t head_ends = m.space | m.latin << 1;
        uint32_t ends = m.space & ((other & -other) - 1);
        unsigned start = 0;
        for (; ends; ends &= ends - 1) {
            unsigned len = (unsigned)__builtin_ctz(head_ends >> start);
            if (len && may_start_span(p, text.at + pos + start, len))
                return pos + start;
            start = (unsigned)__builtin_ctz(ends) + 1;
        }
        pos += start;
        if (other || !start)
            break;
    }
    return pos;
}

/* Stops at the first byte of no interest to scan(), which looks no further. */
static inline masks portable_masks(const char *block)
{
    masks m = {0};
    for (unsigned i = 0; i < BLOCK; i++) {
        char c = block[i];
        if (c >= 'a' && c <= 'z')
            m.lower |= 1U << i;
        else if (c == ' ')
            m.space |= 1U << i;
        else if (c >= 'A' && c <= 'Z')
            m.upper |= 1U << i;
        else if (((unsigned char)c | 1) == 0xC5)
            m.latin |= 1U << i++;
        else
            break;
    }
    return m;
}

size_t scan_portable(const pack *p, slice text, size_t pos)
{
    return scan(p, text, pos, portable_masks);
}

#ifdef HAVE_AVX2_SCANNER
#define AVX2 __attribute__((target("avx2")))

/* Moves the 26 letters from `first` to the bottom of the signed range, so one comparison does. */
AVX2 static inline uint32_t avx2_letters(__m256i bytes, char first)
{
    __m256i moved = _mm256_add_epi8(bytes, _mm256_set1_epi8((char)(128 - first)));
    return (uint32_t)_mm256_movemask_epi8(_mm256_cmpgt_epi8(_mm256_set1_epi8(-128 + 26), moved));
}

AVX2 static inline masks avx2_masks(const char *block)
{
    __m256i bytes = _mm256_loadu_si256((const __m256i *)block);
    uint32_t space =
        (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(' ')));
    __m256i odd = _mm256_or_si256(bytes, _mm256_set1_epi8(1));
    uint32_t latin =
        (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(odd, _mm256_set1_epi8((char)0xC5)));
    return (masks){avx2_letters(bytes, 'a'), avx2_letters(bytes, 'A'), space, latin};
}

AVX2 static size_t scan_avx2(const pack *p, slice text, size_t pos)
{
    return scan(p, text, pos, avx2_masks);
}
#endif

scan_function *scan_choose(void)
{
#ifdef HAVE_AVX2_SCANNER
    if (__builtin_cpu_supports("avx2"))
        return scan_avx2;
#endif
    return scan_portable;
}
