#ifndef RLC_BASE_COPY_H
#define RLC_BASE_COPY_H

#include <stdint.h>
#include <string.h>

/* Copies `count` words of four bytes. Most rows are a few words, which two overlapping moves cover without a call. */
static inline void rlc_copy_words(void *to, const void *from, int32_t count)
{
    const size_t bytes = 4 * (size_t)count;
    if (count > 8) {
        memcpy(to, from, bytes);
    } else if (count >= 4) {
        memcpy(to, from, 16);
        memcpy((char *)to + bytes - 16, (const char *)from + bytes - 16, 16);
    } else if (count >= 2) {
        memcpy(to, from, 8);
        memcpy((char *)to + bytes - 8, (const char *)from + bytes - 8, 8);
    } else if (count == 1) {
        memcpy(to, from, 4);
    }
}

#endif
