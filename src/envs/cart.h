/* The cart and pole of Barto, Sutton and Anderson (1983), which two environments share. */
#ifndef RLC_ENVS_CART_H
#define RLC_ENVS_CART_H

#include "envs/task.h"

enum { RLC_CART_X, RLC_CART_SPEED, RLC_POLE_ANGLE, RLC_POLE_SPEED };

/* clang-format off */
#define RLC_CART_STATE                        \
    {"position", -RLC_FAR, RLC_FAR, false},   \
    {"velocity", -RLC_FAST, RLC_FAST, false}, \
    {"angle", -RLC_FAR, RLC_FAR, false},      \
    {"angular velocity", -RLC_FAST, RLC_FAST, false}
/* clang-format on */

void rlc_cart_reset(double *state, rlc_random *random);
void rlc_cart_push(double *state, double force, double seconds);
/* The track ends at plus and minus `edge`. */
void rlc_cart_draw(const double *state, const rlc_canvas *canvas, double edge);

#endif
