/* Kuhn's poker (1950). Each player stakes 1 and gets one of three cards, then passes or bets 1 more. */
#include "envs/games/game.h"

#include <string.h>

enum { CARDS = 3 };
enum { PASS, BET };

/* The state is each seat's card, and then one of these. */
enum { BETTING = RLC_GAME_PLAYERS };
enum { OPENING, PASSED, FIRST_HAS_BET, SECOND_HAS_BET, STAGES, CALLED = STAGES };

static const rlc_state_value values[] = {
    {"first card", 0, CARDS - 1, true},
    {"second card", 0, CARDS - 1, true},
    {"betting", 0, STAGES - 1, true},
    {0},
};

static void reset(double *state, rlc_random *random)
{
    const int32_t card = rlc_random_below(random, CARDS);
    state[0] = card;
    state[1] = (card + 1 + rlc_random_below(random, CARDS - 1)) % CARDS;
    state[BETTING] = OPENING;
}

static int32_t mover(const double *state)
{
    return state[BETTING] == PASSED || state[BETTING] == FIRST_HAS_BET;
}

static bool is_playable(const double *state)
{
    return state[0] != state[1];
}

static rlc_outcome play(double *state, const float *actions)
{
    const int32_t seat = mover(state), higher = state[1] > state[0];
    const bool bets = actions[seat] == BET;
    if (state[BETTING] >= FIRST_HAS_BET) {
        if (!bets) return rlc_won_by(1 - seat, 1);
        state[BETTING] = CALLED;
        return rlc_won_by(higher, 2);
    }
    if (!bets && state[BETTING] == PASSED) return rlc_won_by(higher, 1);
    state[BETTING] = bets ? FIRST_HAS_BET + seat : PASSED;
    return (rlc_outcome){0, false};
}

static void observe(const double *state, int32_t seat, float *row)
{
    memset(row, 0, sizeof(float[CARDS + STAGES]));
    row[(int32_t)state[seat]] = 1;
    if (state[BETTING] != CALLED) row[CARDS + (int32_t)state[BETTING]] = 1;
}

/* Of Kuhn's equilibria, the one in which the first player bluffs a sixth of the time. */
static int32_t choose_in_equilibrium(const double *state, int32_t seat, rlc_random *random)
{
    static const int32_t bets_in_six[STAGES][CARDS] = {
        [OPENING] = {1, 0, 3}, [PASSED] = {2, 0, 6}, [FIRST_HAS_BET] = {0, 2, 6}, [SECOND_HAS_BET] = {0, 3, 6}};
    return rlc_random_below(random, 6) < bets_in_six[(int32_t)state[BETTING]][(int32_t)state[seat]] ? BET : PASS;
}

/* A card shows its rank in pips, and its stake lies beside it. */
static void draw(const double *state, const rlc_canvas *canvas)
{
    rlc_draw_background(canvas, RLC_PAPER);
    rlc_draw_box(canvas, (rlc_point){0, 160}, 440, 260, 0, RLC_GRASS);
    for (int32_t seat = 0; seat < RLC_GAME_PLAYERS; seat++) {
        const double side = seat ? 1 : -1;
        rlc_draw_box(canvas, (rlc_point){140 * side, 160}, 104, 148, 0, rlc_seat_colour(seat));
        rlc_draw_box(canvas, (rlc_point){140 * side, 160}, 94, 138, 0, RLC_PAPER);
        for (int32_t pip = 0; pip <= (int32_t)state[seat]; pip++)
            rlc_draw_box(canvas, (rlc_point){140 * side, 160 + 40 * pip - 20 * state[seat]}, 22, 22, RLC_PI / 4,
                         rlc_seat_colour(seat));
        const int32_t stake = state[BETTING] == CALLED || state[BETTING] == FIRST_HAS_BET + seat ? 2 : 1;
        for (int32_t chip = 0; chip < stake; chip++) rlc_draw_hub(canvas, (rlc_point){40 * side, 140 + 40 * chip}, 16);
    }
}

static const rlc_game game = {mover,          is_playable, play,
                              CARDS + STAGES, observe,     {{"equilibrium", choose_in_equilibrium}}};

const rlc_task rlc_kuhn_poker = {
    .name = "KuhnPoker-v0",
    .summary = "Two players, by turns: poker with three cards and one bet",
    .spaces = "observation_shape=7 discrete_actions=2",
    .frames_per_second = 1,
    .state = values,
    .reset = reset,
    .draw = draw,
    .game = &game,
};
