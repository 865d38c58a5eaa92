/* The fake host, frame by frame on one agent. Its slots act at different rates and in any order, and every action is
 * checked. */
#ifndef TESTS_HOST_GAME_H
#define TESTS_HOST_GAME_H

#include "base/spaces.h"
#include "host/harness.h"
#include "host/host.h"

enum { GAME_SLOTS = HOST_MOST_SLOTS, GAME_ROW_FLOATS = 32, GAME_ACTION_FLOATS = 4 };

typedef struct game {
    rlcore_agent *agent;
    const rlc_spaces *spaces;
    fake_host host;
} game;

/* The agent needs GAME_SLOTS slots. */
game start_game(rlcore_agent *agent, uint64_t seed);

/* Fills `count` valid observation rows. */
void draw_rows(game *self, int32_t count, float *rows);

/* The last float of a row that is always read. */
static inline int32_t last_float(const rlc_spaces *spaces)
{
    return (spaces->lists.count ? spaces->lists_offset : spaces->row_bytes) / 4 - 1;
}

/* Each action must be whole where it is discrete, allowed by its row's mask, and within bounds. */
void check_actions(const game *self, int32_t count, const float *rows, const float *actions);

/* In each frame some slots act and are observed; episodes terminate, are truncated and are reset. */
void play(game *self, int32_t frames);

/* Plays, and learns all that is due after each frame. There must be an update. */
void train(game *self, int32_t frames);

/* The hash of the whole state of an agent that was made from `config` and trained. */
uint64_t trained_hash(rlcore_context *context, const rlcore_config *config);

#endif
