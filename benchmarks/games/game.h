/* Small games in raw units, as a game developer would hand them over, each with a scripted player to compare with. */
#ifndef BENCHMARKS_GAMES_GAME_H
#define BENCHMARKS_GAMES_GAME_H

#include "dice.h"

#include <stddef.h>

#define GAME_MOST_VALUES 3
#define GAME_RADIANS_PER_DEGREE 0.017453292F

typedef struct game {
    const char *name;
    const char *half;   /* "tuning", "reporting" or "arena". Defaults are chosen without a look at "reporting". */
    const char *traits; /* what it tests, as words with spaces between */

    int32_t inputs;
    const char *entities; /* the setting for lists that follow them, or NULL */
    const char *spaces;   /* further pairs, or NULL */
    int32_t list_floats;
    int32_t options; /* of its one discrete choice, or 0 */
    bool masked;     /* a float for each option follows the inputs */
    int32_t values;  /* continuous ones, which follow the choice */
    float low[GAME_MOST_VALUES], high[GAME_MOST_VALUES];

    int32_t players;              /* the most that share a world */
    int32_t length;               /* the time limit, or the stretch that an endless game is scored on */
    bool endless;                 /* it never reports an end */
    int32_t episodes;             /* that a score needs for a standard error of 0.02 or less */
    const struct game *scored_in; /* a game with more room that its policies are scored in, or NULL */

    size_t world_size;
    void (*start)(void *world, dice *luck, int32_t players);
    /* Writes an observation row for each player. */
    void (*look)(const void *world, dice *luck, float *rows);
    /* Takes an action row for each player, and adds to rewards that start at 0. True if the episode terminated. */
    bool (*step)(void *world, dice *luck, const float *actions, float *rewards);
    /* Plays near the best, from one observation row. */
    void (*script)(const float *row, float *action);
} game;

extern const game game_orchard, game_courier, game_duel, game_kiln, game_hovercraft, game_turret;
extern const game game_cave, game_battery, game_mole, game_cannon, game_tram, game_harvester;
extern const game game_arena;

/* Not in the list, since they cannot be learned without a teacher. */
extern const game game_vault, game_vault_glider;

/* Nor are those with lists of entities. */
extern const game game_arena_lists, game_arena_few, game_arena_vast, game_arena_team, game_targets;

/* Game number `index`, or NULL past the last. */
const game *game_at(int32_t index);

/* NULL if there is no such game. */
const game *game_named(const char *name);

/* "discrete", "continuous" or "mixed". */
const char *game_action_kind(const game *rules);

static inline int32_t game_row_floats(const game *rules)
{
    return rules->inputs + rules->list_floats + (rules->masked ? rules->options : 0);
}

static inline int32_t game_action_floats(const game *rules)
{
    return (rules->options > 0) + rules->values;
}

static inline float game_clamp(float value, float low, float high)
{
    return value < low ? low : value > high ? high : value;
}

#endif
