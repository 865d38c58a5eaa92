#include "palette.h"

#include <stdbool.h>

enum { TABLE_BITS = 10, TABLE_SIZE = 1 << TABLE_BITS };

/* Groups the colours that agree on the bits in `mask`. Returns false if there are too many groups. */
static bool fit(report_palette *palette, uint32_t mask, int32_t count, const uint32_t *pixels, uint8_t *indices)
{
    uint8_t table[TABLE_SIZE] = {0};
    int32_t lead[256] = {0};
    *palette = (report_palette){.size = 1};
    for (int32_t i = 0; i < count; i++) {
        indices[i] = 0;
        if (pixels[i] == REPORT_UNCHANGED) continue;
        const uint32_t group = pixels[i] & mask;
        uint32_t at = group * 0x9E3779B1U >> (32 - TABLE_BITS);
        while (table[at] && (palette->colours[table[at]] & mask) != group) at = (at + 1) % TABLE_SIZE;
        if (!table[at] && palette->size == 256) return false;
        if (!table[at]) table[at] = (uint8_t)palette->size++;
        const uint8_t index = indices[i] = table[at];
        /* A majority vote, so that a flat area keeps its colour beside the blended pixels of its edge. */
        if (!lead[index]) palette->colours[index] = pixels[i];
        lead[index] += palette->colours[index] == pixels[i] ? 1 : -1;
    }
    return true;
}

void report_palette_fit(report_palette *palette, int32_t count, const uint32_t *pixels, uint8_t *indices)
{
    /* The last leaves 128 groups, so it always fits. */
    static const uint32_t masks[] = {0xFFFFFF, 0xF8F8F8, 0xF0F0F0, 0xE0E0E0, 0xE0E0C0, 0xC0E0C0};
    for (const uint32_t *mask = masks; !fit(palette, *mask, count, pixels, indices);) mask++;
}
