/* Smooth-edged shapes on an RGB frame, and the colours that all scenes share. */
#ifndef RLC_ENVS_CANVAS_H
#define RLC_ENVS_CANVAS_H

#include <stdint.h>

#define RLC_CANVAS_WIDTH 480
#define RLC_CANVAS_HEIGHT 320

/* As 0xRRGGBB. */
typedef enum rlc_colour {
    RLC_PAPER = 0xF6F8FB,
    RLC_FAINT = 0xE2E8F0,
    RLC_MUTED = 0xA9B6C8,
    RLC_INK = 0x27364B,
    RLC_BLUE = 0x2F6FDE,
    RLC_ORANGE = 0xF28C28,
    RLC_GREEN = 0x1FA774,
    RLC_GRASS = 0xCDEBDA,
    RLC_RED = 0xE0524D,
} rlc_colour;

typedef struct rlc_canvas {
    uint8_t *rgb;
} rlc_canvas;

/* In pixels, from the middle of the bottom edge, with y upwards. Shapes can lie partly or wholly outside. */
typedef struct rlc_point {
    double x, y;
} rlc_point;

/* The point at `distance` from `from`, `angle` radians clockwise from straight up. */
rlc_point rlc_point_towards(rlc_point from, double angle, double distance);

void rlc_draw_background(const rlc_canvas *canvas, rlc_colour colour);
void rlc_draw_disc(const rlc_canvas *canvas, rlc_point centre, double radius, rlc_colour colour);
void rlc_draw_ring(const rlc_canvas *canvas, rlc_point centre, double radius, rlc_colour colour);
/* A line with round ends. */
void rlc_draw_rod(const rlc_canvas *canvas, rlc_point from, rlc_point to, double radius, rlc_colour colour);
/* A box with rounded corners, turned clockwise by `angle`. */
void rlc_draw_box(const rlc_canvas *canvas, rlc_point centre, double width, double height, double angle,
                  rlc_colour colour);
/* Fills everything below a curve. */
void rlc_draw_ground(const rlc_canvas *canvas, double (*height_at)(double x), rlc_colour colour);
/* A dark disc with a light centre: a joint or a wheel. */
void rlc_draw_hub(const rlc_canvas *canvas, rlc_point centre, double radius);

#endif
