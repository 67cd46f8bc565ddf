/* Eight bytes of text at a time, as one little-endian number. */
#ifndef SAYSO_CORE_TEXT_ASCII_H
#define SAYSO_CORE_TEXT_ASCII_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define ASCII_EACH(value) (0x0101010101010101U * (value))

static inline uint64_t ascii_load(const char *text)
{
    uint64_t bytes;
    memcpy(&bytes, text, sizeof bytes);
    return bytes;
}

/* The high bit of each byte that is ASCII and lies in a range. */
static inline uint64_t ascii_between(uint64_t bytes, unsigned low, unsigned high)
{
    uint64_t low_bits = bytes & ASCII_EACH(0x7F);
    return (low_bits + ASCII_EACH(0x80 - low)) & ~(low_bits + ASCII_EACH(0x7F - high)) & ~bytes &
           ASCII_EACH(0x80);
}

/* How many of the bytes, from the first, are ASCII and lie in a range. */
static inline size_t ascii_count_between(uint64_t bytes, unsigned low, unsigned high)
{
    uint64_t others = ~ascii_between(bytes, low, high) & ASCII_EACH(0x80);
    return others ? (size_t)__builtin_ctzll(others) / 8 : 8;
}

static inline size_t ascii_count_small(uint64_t bytes)
{
    return ascii_count_between(bytes, 'a', 'z');
}

/* How many of the bytes, from the first, are less than any byte `limit`. */
static inline size_t ascii_count_below(uint64_t bytes, unsigned limit)
{
    uint64_t limits = ASCII_EACH((uint64_t)limit);
    uint64_t by_low_bits = (bytes | ASCII_EACH(0x80)) - (limits & ASCII_EACH(0x7F));
    uint64_t others = ((bytes & ~limits) | (~(bytes ^ limits) & by_low_bits)) & ASCII_EACH(0x80);
    return others ? (size_t)__builtin_ctzll(others) / 8 : 8;
}

/* Packs what ascii_between() gives into the low eight bits. */
static inline uint64_t ascii_gather(uint64_t high_bits)
{
    return (high_bits >> 7) * 0x0102040810204080U >> 56;
}

/* The first n bytes, and zeros for the rest. */
static inline uint64_t ascii_first(uint64_t bytes, size_t n)
{
    return n < 8 ? bytes & (((uint64_t)1 << n * 8) - 1) : bytes;
}

#endif
