/* Connect Four. The state has a number for each column, whose bits are the seats of its stones from the bottom up, and
 * then a 1. */
#include "envs/games/board.h"

enum { ROWS = 6, COLUMNS = 7, CELLS = ROWS * COLUMNS, PLANES = 3 };

/* A spare bit above each column keeps a line from running into the next. */
enum { STRIDE = ROWS + 1, FULL_COLUMN = (1 << ROWS) - 1 };
#define BOTTOM_ROW UINT64_C(0x40810204081)

#define COLUMN(number)                                  \
    {                                                   \
        "column " #number, 1, 2 * FULL_COLUMN + 1, true \
    }
static const rlc_state_value values[] = {COLUMN(0), COLUMN(1), COLUMN(2), COLUMN(3),
                                         COLUMN(4), COLUMN(5), COLUMN(6), {0}};

static rlc_cells cell_for(rlc_cells taken, int32_t move)
{
    return (taken + BOTTOM_ROW) & (rlc_cells)FULL_COLUMN << move * STRIDE;
}

static bool has_line(rlc_cells stones)
{
    static const int32_t directions[] = {1, STRIDE - 1, STRIDE, STRIDE + 1};
    rlc_cells fours = 0;
    for (int32_t i = 0; i < RLC_COUNT_OF(directions); i++) {
        const rlc_cells pairs = stones & stones >> directions[i];
        fours |= pairs & pairs >> 2 * directions[i];
    }
    return fours != 0;
}

static const rlc_board_rules rules = {COLUMNS, FULL_COLUMN *BOTTOM_ROW, cell_for, has_line};

/* The bit of a column's number that is above its stones. */
static uint32_t top_of(double column)
{
    uint32_t bits = (uint32_t)column;
    bits |= bits >> 1;
    bits |= bits >> 2;
    bits |= bits >> 4;
    return bits - (bits >> 1);
}

static rlc_board board_of(const double *state)
{
    rlc_board board = {0};
    for (int32_t column = 0; column < COLUMNS; column++) {
        const rlc_cells taken = top_of(state[column]) - 1, seats = (uint32_t)state[column];
        board.stones[0] |= (taken & ~seats) << column * STRIDE;
        board.stones[1] |= (taken & seats) << column * STRIDE;
    }
    return board;
}

/* Row 0 is the top. */
static bool holds(rlc_cells stones, int32_t row, int32_t column)
{
    return stones >> (column * STRIDE + ROWS - 1 - row) & 1;
}

static void reset(double *state, rlc_random *random)
{
    (void)random;
    for (int32_t column = 0; column < COLUMNS; column++) state[column] = 1;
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
    const rlc_board board = board_of(state);
    const int32_t seat = rlc_board_mover(board), move = (int32_t)actions[seat];
    if (state[move] <= FULL_COLUMN) state[move] += top_of(state[move]) << seat;
    return rlc_board_outcome(&rules, board, move);
}

/* Three planes: the seat's stones, the other's, and the cells where a stone can land. */
static void observe(const double *state, int32_t seat, float *out)
{
    const rlc_board board = board_of(state);
    const rlc_cells taken = board.stones[0] | board.stones[1];
    const rlc_cells planes[PLANES] = {board.stones[seat], board.stones[1 - seat], taken + BOTTOM_ROW};
    for (int32_t plane = 0; plane < PLANES; plane++)
        for (int32_t row = 0; row < ROWS; row++)
            for (int32_t column = 0; column < COLUMNS; column++) *out++ = (float)holds(planes[plane], row, column);
    rlc_board_write_mask(&rules, board, out);
}

static int32_t search_two(const double *state, int32_t seat, rlc_random *random)
{
    (void)seat;
    return rlc_board_search(&rules, board_of(state), 2, random);
}

static int32_t search_four(const double *state, int32_t seat, rlc_random *random)
{
    (void)seat;
    return rlc_board_search(&rules, board_of(state), 4, random);
}

static void draw(const double *state, const rlc_canvas *canvas)
{
    const rlc_board board = board_of(state);
    rlc_draw_background(canvas, RLC_PAPER);
    rlc_draw_box(canvas, (rlc_point){0, 160}, 48 * COLUMNS + 12, 48 * ROWS + 12, 0, RLC_INK);
    for (int32_t row = 0; row < ROWS; row++) {
        for (int32_t column = 0; column < COLUMNS; column++) {
            const bool first = holds(board.stones[0], row, column), second = holds(board.stones[1], row, column);
            rlc_draw_disc(canvas, (rlc_point){48.0 * (column - 3), 280 - 48.0 * row}, 19,
                          first || second ? rlc_seat_colour(second) : RLC_PAPER);
        }
    }
}

static const rlc_game game = {mover,   is_playable,
                              play,    PLANES *CELLS + COLUMNS,
                              observe, {{"negamax-2", search_two}, {"negamax-4", search_four}}};

const rlc_task rlc_connect_four = {
    .name = "ConnectFour-v0",
    .summary = "Two players, by turns: drop stones to get four in a row",
    .spaces = "observation_shape=3,6,7 discrete_actions=7 action_mask=true",
    .frames_per_second = 3,
    .state = values,
    .reset = reset,
    .draw = draw,
    .game = &game,
};
