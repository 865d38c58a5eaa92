/* The car in a valley of Moore (1990), which two environments share. */
#ifndef RLC_ENVS_HILL_H
#define RLC_ENVS_HILL_H

#include "envs/task.h"

extern const rlc_state_value rlc_hill_state[];

void rlc_hill_reset(double *state, rlc_random *random);
/* Returns whether the car has reached `goal`. */
bool rlc_hill_drive(double *state, double push, double goal);
void rlc_hill_observe(const double *state, void *observation);
void rlc_hill_draw(const double *state, const rlc_canvas *canvas, double goal);

#endif
