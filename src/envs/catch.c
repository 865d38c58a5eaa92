/* The Catch of bsuite (Osband et al., 2020), seen as a board or as a picture. Row 0 is the top. */
#include "envs/task.h"

#include <string.h>

enum { BALL_X, BALL_Y, PADDLE_X, PADDLE_Y };
enum { ROWS = 10, COLUMNS = 5 };
enum { SIDE = 84, CELL_WIDTH = 16, CELL_HEIGHT = 8, MARGIN = 2 };

static const rlc_state_value values[] = {
    {"ball column", 0, COLUMNS - 1, true},
    {"ball row", 0, ROWS - 2, true},
    {"paddle column", 0, COLUMNS - 1, true},
    {"paddle row", ROWS - 1, ROWS - 1, true},
    {0},
};

static void reset(double *state, rlc_random *random)
{
    state[BALL_X] = rlc_random_below(random, COLUMNS);
    state[BALL_Y] = 0;
    state[PADDLE_X] = (COLUMNS - 1) / 2.0;
    state[PADDLE_Y] = ROWS - 1;
}

static rlc_outcome step(double *state, double action)
{
    state[PADDLE_X] = rlc_clip(state[PADDLE_X] + action - 1, 0, COLUMNS - 1);
    state[BALL_Y] += 1;
    if (state[BALL_Y] < state[PADDLE_Y]) return (rlc_outcome){0, false};
    return (rlc_outcome){state[BALL_X] == state[PADDLE_X] ? 1 : -1, true};
}

static void observe_board(const double *state, void *observation)
{
    float *board = memset(observation, 0, sizeof(float[ROWS][COLUMNS]));
    board[(int32_t)(state[BALL_Y] * COLUMNS + state[BALL_X])] = 1;
    board[(int32_t)(state[PADDLE_Y] * COLUMNS + state[PADDLE_X])] = 1;
}

static void light_cell(uint8_t *picture, double column, double row)
{
    uint8_t *corner = picture + (int32_t)((MARGIN + row * CELL_HEIGHT) * SIDE + MARGIN + column * CELL_WIDTH);
    for (size_t line = 0; line < CELL_HEIGHT; line++) memset(corner + line * SIDE, 255, CELL_WIDTH);
}

static void observe_picture(const double *state, void *observation)
{
    memset(observation, 0, sizeof(uint8_t[SIDE][SIDE]));
    light_cell(observation, state[BALL_X], state[BALL_Y]);
    light_cell(observation, state[PADDLE_X], state[PADDLE_Y]);
}

static rlc_point cell_centre(double column, double row)
{
    return (rlc_point){56 * (column - 2), 290 - 29 * row};
}

static void draw(const double *state, const rlc_canvas *canvas)
{
    rlc_draw_background(canvas, RLC_PAPER);
    for (int32_t row = 0; row < ROWS; row++)
        for (int32_t column = 0; column < COLUMNS; column++)
            rlc_draw_box(canvas, cell_centre(column, row), 52, 25, 0, RLC_FAINT);
    rlc_draw_box(canvas, cell_centre(state[PADDLE_X], state[PADDLE_Y]), 52, 25, 0, RLC_BLUE);
    rlc_draw_disc(canvas, cell_centre(state[BALL_X], state[BALL_Y]), 11, RLC_ORANGE);
}

#define RULES .frames_per_second = 8, .state = values, .reset = reset, .step = step, .draw = draw

const rlc_task rlc_catch = {
    .name = "bsuite/Catch",
    .summary = "Move a paddle under a falling ball, on a 10 x 5 board",
    .spaces = "observation_shape=10,5 discrete_actions=3",
    .observe = observe_board,
    RULES,
};

const rlc_task rlc_catch_pixels = {
    .name = "CatchPixels-v0",
    .summary = "Catch, seen as a picture of 84 x 84 bytes",
    .spaces = "observation_shape=1,84,84 observation_type=byte discrete_actions=3",
    .observe = observe_picture,
    RULES,
};
