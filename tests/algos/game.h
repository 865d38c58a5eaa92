/* A host for any agent: slots that act at different rates and in any order, on random observations and rewards. It
 * checks every action, and does no inexact arithmetic, so it plays the same in any floating-point mode. */
#ifndef TESTS_ALGOS_GAME_H
#define TESTS_ALGOS_GAME_H

#include "algos/harness.h"
#include "base/random.h"
#include "base/spaces.h"

enum { GAME_SLOTS = 4, GAME_ROW_FLOATS = 32, GAME_ACTION_FLOATS = 4 };

typedef struct game {
    rlcore_agent *agent;
    const rlc_spaces *spaces;
    rlc_random random;
} game;

/* The agent needs GAME_SLOTS slots. */
game start_game(rlcore_agent *agent, uint64_t seed);

/* Fills `count` valid observation rows. */
void draw_rows(game *self, int32_t count, float *rows);

/* Each action must be whole where it is discrete, allowed by its row's mask, and within bounds. */
void check_actions(const game *self, int32_t count, const float *rows, const float *actions);

/* In each frame some slots act and are observed; episodes terminate, are truncated and are reset. */
void play(game *self, int32_t frames);

/* Plays, and learns all that is due after each frame. There must be an update. */
void train(game *self, int32_t frames);

/* The hash of the whole state of an agent that was made from `config` and trained. */
uint64_t trained_hash(rlcore_context *context, const rlcore_config *config);

#endif
