#include "envs/cart.h"

void rlc_cart_reset(double *state, rlc_random *random)
{
    for (int32_t i = RLC_CART_X; i <= RLC_POLE_SPEED; i++) state[i] = rlc_uniform_within(random, 0.05);
}

/* One Euler step, moving by the old velocities. */
void rlc_cart_push(double *state, double force, double seconds)
{
    const double gravity = 9.8, half_length = 0.5, per_mass = 1 / 1.1, pole_share = 0.1 * per_mass;
    const double sine = sin(state[RLC_POLE_ANGLE]), cosine = cos(state[RLC_POLE_ANGLE]), spin = state[RLC_POLE_SPEED];
    const double push = force * per_mass + pole_share * half_length * spin * spin * sine;
    const double pole_acceleration =
        (gravity * sine - push * cosine) / (half_length * (4.0 / 3 - pole_share * cosine * cosine));
    const double cart_acceleration = push - pole_share * half_length * pole_acceleration * cosine;
    state[RLC_CART_X] += seconds * state[RLC_CART_SPEED];
    state[RLC_CART_SPEED] += seconds * cart_acceleration;
    state[RLC_POLE_ANGLE] += seconds * spin;
    state[RLC_POLE_SPEED] += seconds * pole_acceleration;
}

void rlc_cart_draw(const double *state, const rlc_canvas *canvas, double edge)
{
    const double floor_y = 64, half_track = 190, x = state[RLC_CART_X] / edge * half_track;
    rlc_draw_background(canvas, RLC_PAPER);
    rlc_draw_box(canvas, (rlc_point){0, 0}, 2 * RLC_CANVAS_WIDTH, 2 * floor_y, 0, RLC_FAINT);
    for (int32_t tick = -4; tick <= 4; tick++) {
        const bool end = tick == -4 || tick == 4;
        const double at = tick * half_track / 4;
        rlc_draw_rod(canvas, (rlc_point){at, floor_y - 2}, (rlc_point){at, floor_y - (end ? 20 : 10)}, end ? 2 : 1,
                     end ? RLC_RED : RLC_MUTED);
    }
    rlc_draw_box(canvas, (rlc_point){0, floor_y - 2}, 2 * RLC_CANVAS_WIDTH, 4, 0, RLC_MUTED);

    const rlc_point pivot = {x, floor_y + 36};
    rlc_draw_box(canvas, (rlc_point){x, floor_y + 25}, 76, 30, 0, RLC_BLUE);
    rlc_draw_hub(canvas, (rlc_point){x - 23, floor_y + 9}, 9);
    rlc_draw_hub(canvas, (rlc_point){x + 23, floor_y + 9}, 9);
    rlc_draw_rod(canvas, pivot, rlc_point_towards(pivot, state[RLC_POLE_ANGLE], 165), 5.5, RLC_ORANGE);
    rlc_draw_hub(canvas, pivot, 8);
}
