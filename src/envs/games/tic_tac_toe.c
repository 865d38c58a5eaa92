/* Tic-tac-toe. Cells count along the rows from the top left; each holds 0, or 1 more than the seat that took it. */
#include "envs/games/board.h"

#include <string.h>

enum { SIDE = 3, CELLS = SIDE * SIDE };

#define CELL(number)                \
    {                               \
        "cell " #number, 0, 2, true \
    }
static const rlc_state_value values[] = {CELL(0), CELL(1), CELL(2), CELL(3), CELL(4),
                                         CELL(5), CELL(6), CELL(7), CELL(8), {0}};

static rlc_cells cell_for(rlc_cells taken, int32_t move)
{
    return (rlc_cells)1 << move & ~taken;
}

static bool has_line(rlc_cells stones)
{
    static const rlc_cells lines[] = {0007, 0070, 0700, 0111, 0222, 0444, 0421, 0124}; /* an octal digit is a row */
    for (int32_t i = 0; i < RLC_COUNT_OF(lines); i++)
        if ((stones & lines[i]) == lines[i]) return true;
    return false;
}

static const rlc_board_rules rules = {CELLS, 0777, cell_for, has_line};

static rlc_board board_of(const double *state)
{
    rlc_board board = {0};
    for (int32_t cell = 0; cell < CELLS; cell++)
        if (state[cell] != 0) board.stones[state[cell] == 2] |= (rlc_cells)1 << cell;
    return board;
}

static void reset(double *state, rlc_random *random)
{
    (void)random;
    memset(state, 0, sizeof(double[CELLS]));
}

static int32_t mover(const double *state)
{
    return rlc_board_mover(board_of(state));
}

static bool is_playable(const double *state)
{
    return rlc_board_is_playable(&rules, board_of(state));
}

static rlc_outcome play(double *state, const float *actions)
{
    const int32_t seat = mover(state), move = (int32_t)actions[seat];
    const rlc_outcome outcome = rlc_board_outcome(&rules, board_of(state), move);
    if (state[move] == 0) state[move] = seat + 1;
    return outcome;
}

static void observe(const double *state, int32_t seat, float *row)
{
    for (int32_t cell = 0; cell < CELLS; cell++) {
        row[cell] = state[cell] == 1 + seat ? 1 : 0;
        row[CELLS + cell] = state[cell] == 2 - seat ? 1 : 0;
    }
    rlc_board_write_mask(&rules, board_of(state), &row[CELLS + CELLS]);
}

static int32_t choose_perfectly(const double *state, int32_t seat, rlc_random *random)
{
    (void)seat;
    return rlc_board_search(&rules, board_of(state), CELLS, random);
}

static void draw(const double *state, const rlc_canvas *canvas)
{
    rlc_draw_background(canvas, RLC_PAPER);
    for (int32_t cell = 0; cell < CELLS; cell++) {
        const int32_t row = cell / SIDE, column = cell % SIDE;
        const rlc_point centre = {96.0 * (column - 1), 256 - 96.0 * row};
        rlc_draw_box(canvas, centre, 90, 90, 0, RLC_FAINT);
        if (state[cell] == 1) {
            rlc_draw_box(canvas, centre, 11, 74, RLC_PI / 4, rlc_seat_colour(0));
            rlc_draw_box(canvas, centre, 11, 74, -RLC_PI / 4, rlc_seat_colour(0));
        } else if (state[cell] == 2) {
            rlc_draw_disc(canvas, centre, 31, rlc_seat_colour(1));
            rlc_draw_disc(canvas, centre, 20, RLC_FAINT);
        }
    }
}

static const rlc_game game = {mover, is_playable, play, 3 * CELLS, observe, {{"perfect", choose_perfectly}}};

const rlc_task rlc_tic_tac_toe = {
    .name = "TicTacToe-v0",
    .summary = "Two players, by turns: three in a row on a 3 x 3 board",
    .spaces = "observation_shape=18 discrete_actions=9 action_mask=true",
    .frames_per_second = 2,
    .state = values,
    .reset = reset,
    .draw = draw,
    .game = &game,
};
