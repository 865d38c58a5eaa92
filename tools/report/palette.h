/* Chooses a GIF frame's colours. */
#ifndef TOOLS_REPORT_PALETTE_H
#define TOOLS_REPORT_PALETTE_H

#include <stdint.h>

/* In place of a colour (0xRRGGBB), for a pixel that the frame leaves as it was. It gets index 0. */
#define REPORT_UNCHANGED 0xFFFFFFFFU

typedef struct report_palette {
    int32_t size; /* index 0 included */
    uint32_t colours[256];
} report_palette;

/* Fills `indices` [count]. Up to 255 colours stay exact; with more, each group of near ones takes its commonest. */
void report_palette_fit(report_palette *palette, int32_t count, const uint32_t *pixels, uint8_t *indices);

#endif
