/* Games in which two players place stones in turn until one has a line, and the search that plays them. */
#ifndef RLC_ENVS_GAMES_BOARD_H
#define RLC_ENVS_GAMES_BOARD_H

#include "envs/games/game.h"

/* A set of cells, with a bit for each. */
typedef uint64_t rlc_cells;

typedef struct rlc_board {
    rlc_cells stones[RLC_GAME_PLAYERS];
} rlc_board;

typedef struct rlc_board_rules {
    int32_t moves;
    rlc_cells all;
    rlc_cells (*cell_for)(rlc_cells taken, int32_t move); /* 0 if the move is not legal */
    bool (*has_line)(rlc_cells stones);
} rlc_board_rules;

int32_t rlc_board_mover(rlc_board board);
bool rlc_board_is_playable(const rlc_board_rules *rules, rlc_board board);

/* What comes of a move. One that is not legal loses. */
rlc_outcome rlc_board_outcome(const rlc_board_rules *rules, rlc_board board, int32_t move);

void rlc_board_write_mask(const rlc_board_rules *rules, rlc_board board, float *mask);

/* The best move by a negamax search of `depth` moves, its own included. It values only wins and losses, prefers to win
 * sooner and lose later, and draws lots between equals. */
int32_t rlc_board_search(const rlc_board_rules *rules, rlc_board board, int32_t depth, rlc_random *random);

#endif
