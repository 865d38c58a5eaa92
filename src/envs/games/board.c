#include "envs/games/board.h"

enum { BEYOND_ANY_SCORE = 100 };

static int32_t count_of(rlc_cells cells)
{
    int32_t count = 0;
    for (; cells; cells &= cells - 1) count++;
    return count;
}

static rlc_cells taken_on(rlc_board board)
{
    return board.stones[0] | board.stones[1];
}

int32_t rlc_board_mover(rlc_board board)
{
    return count_of(taken_on(board)) % 2;
}

bool rlc_board_is_playable(const rlc_board_rules *rules, rlc_board board)
{
    return count_of(board.stones[0]) - count_of(board.stones[1]) == rlc_board_mover(board) &&
           taken_on(board) != rules->all && !rules->has_line(board.stones[0]) && !rules->has_line(board.stones[1]);
}

rlc_outcome rlc_board_outcome(const rlc_board_rules *rules, rlc_board board, int32_t move)
{
    const int32_t seat = rlc_board_mover(board);
    const rlc_cells cell = rules->cell_for(taken_on(board), move);
    if (!cell) return rlc_won_by(1 - seat, 1);
    if (rules->has_line(board.stones[seat] | cell)) return rlc_won_by(seat, 1);
    return (rlc_outcome){0, (taken_on(board) | cell) == rules->all};
}

void rlc_board_write_mask(const rlc_board_rules *rules, rlc_board board, float *mask)
{
    for (int32_t move = 0; move < rules->moves; move++) mask[move] = rules->cell_for(taken_on(board), move) ? 1 : 0;
}

/* The score of whoever has just moved, and now has `ours`. It is exact only between `low` and `high`. */
static int32_t score_of(const rlc_board_rules *rules, rlc_cells ours, rlc_cells theirs, int32_t depth, int32_t low,
                        int32_t high)
{
    if (rules->has_line(ours)) return depth;
    if (depth == 1 || (ours | theirs) == rules->all) return 0;
    for (int32_t move = 0; move < rules->moves && low < high; move++) {
        const rlc_cells cell = rules->cell_for(ours | theirs, move);
        if (!cell) continue;
        const int32_t score = -score_of(rules, theirs | cell, ours, depth - 1, -high, -low);
        high = rlc_min(high, score);
    }
    return high;
}

int32_t rlc_board_search(const rlc_board_rules *rules, rlc_board board, int32_t depth, rlc_random *random)
{
    const int32_t seat = rlc_board_mover(board);
    int32_t best = -BEYOND_ANY_SCORE, equals = 0, chosen = 0;
    for (int32_t move = 0; move < rules->moves; move++) {
        const rlc_cells cell = rules->cell_for(taken_on(board), move);
        if (!cell) continue;
        const int32_t score =
            score_of(rules, board.stones[seat] | cell, board.stones[1 - seat], depth, best - 1, BEYOND_ANY_SCORE);
        if (score > best) best = score, equals = 0;
        if (score == best && rlc_random_below(random, ++equals) == 0) chosen = move;
    }
    return chosen;
}
