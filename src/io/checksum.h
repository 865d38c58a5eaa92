/* Checksums against accidental damage. */
#ifndef RLC_IO_CHECKSUM_H
#define RLC_IO_CHECKSUM_H

#include <stddef.h>
#include <stdint.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "files hold numbers as they lie in memory");

/* XXH64 (Yann Collet's specification) with seed 0, of bytes that arrive in any pieces. */
typedef struct rlc_xxh64 {
    uint64_t lanes[4], length;
    uint8_t pending[32];
} rlc_xxh64;

rlc_xxh64 rlc_xxh64_start(void);
void rlc_xxh64_add(rlc_xxh64 *hash, const void *bytes, size_t count);
uint64_t rlc_xxh64_finish(const rlc_xxh64 *hash);

/* CRC-32C, a bit at a time: for short records only. */
uint32_t rlc_crc32c(const void *bytes, size_t count);

#endif
