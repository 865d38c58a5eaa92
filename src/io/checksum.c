#include "io/checksum.h"

#include <string.h>

#define PRIME_1 0x9E3779B185EBCA87U
#define PRIME_2 0xC2B2AE3D27D4EB4FU
#define PRIME_3 0x165667B19E3779F9U
#define PRIME_4 0x85EBCA77C2B2AE63U
#define PRIME_5 0x27D4EB2F165667C5U

enum { STRIPE = 32 };

static uint64_t rotated(uint64_t value, int bits)
{
    return value << bits | value >> (64 - bits);
}

static uint64_t word_at(const uint8_t *bytes, size_t size)
{
    uint64_t word = 0;
    memcpy(&word, bytes, size);
    return word;
}

static uint64_t mixed(uint64_t lane, uint64_t word)
{
    return rotated(lane + word * PRIME_2, 31) * PRIME_1;
}

static void add_stripes(rlc_xxh64 *hash, const uint8_t *bytes, size_t stripes)
{
    uint64_t lanes[4]; /* a copy, since `bytes` could alias the hash's own and would keep them out of registers */
    memcpy(lanes, hash->lanes, sizeof lanes);
    for (; stripes; stripes--)
        for (int i = 0; i < 4; i++, bytes += 8) lanes[i] = mixed(lanes[i], word_at(bytes, 8));
    memcpy(hash->lanes, lanes, sizeof lanes);
}

rlc_xxh64 rlc_xxh64_start(void)
{
    return (rlc_xxh64){.lanes = {PRIME_1 + PRIME_2, PRIME_2, 0, 0 - PRIME_1}};
}

void rlc_xxh64_add(rlc_xxh64 *hash, const void *bytes, size_t count)
{
    const uint8_t *at = bytes;
    size_t waiting = hash->length % STRIPE;
    hash->length += count;
    if (waiting && waiting + count >= STRIPE) {
        memcpy(hash->pending + waiting, at, STRIPE - waiting);
        add_stripes(hash, hash->pending, 1);
        at += STRIPE - waiting;
        count -= STRIPE - waiting;
        waiting = 0;
    }
    add_stripes(hash, at, count / STRIPE);
    memcpy(hash->pending + waiting, at + count - count % STRIPE, count % STRIPE);
}

uint64_t rlc_xxh64_finish(const rlc_xxh64 *hash)
{
    const uint64_t *lanes = hash->lanes;
    uint64_t sum = PRIME_5;
    if (hash->length >= STRIPE) {
        sum = rotated(lanes[0], 1) + rotated(lanes[1], 7) + rotated(lanes[2], 12) + rotated(lanes[3], 18);
        for (int i = 0; i < 4; i++) sum = (sum ^ mixed(0, lanes[i])) * PRIME_1 + PRIME_4;
    }
    sum += hash->length;

    const uint8_t *at = hash->pending, *end = at + hash->length % STRIPE;
    for (; end - at >= 8; at += 8) sum = rotated(sum ^ mixed(0, word_at(at, 8)), 27) * PRIME_1 + PRIME_4;
    for (; end - at >= 4; at += 4) sum = rotated(sum ^ word_at(at, 4) * PRIME_1, 23) * PRIME_2 + PRIME_3;
    for (; at < end; at++) sum = rotated(sum ^ *at * PRIME_5, 11) * PRIME_1;

    sum = (sum ^ sum >> 33) * PRIME_2;
    sum = (sum ^ sum >> 29) * PRIME_3;
    return sum ^ sum >> 32;
}

uint32_t rlc_crc32c(const void *bytes, size_t count)
{
    uint32_t crc = UINT32_MAX;
    for (size_t i = 0; i < count; i++) {
        crc ^= ((const uint8_t *)bytes)[i];
        for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (crc & 1 ? 0x82F63B78U : 0);
    }
    return ~crc;
}
