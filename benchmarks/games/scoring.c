#include "scoring.h"

#include "world.h"

#include <stdio.h>
#include <stdlib.h>

/* Far from any seed that a run is likely to train on. */
#define SCORING_SEED 0x5c04e5eed0f9a3e5U

rlcore_status game_mean_return(const game *rules, game_player player, void *user, double *mean)
{
    const int32_t players = rules->players, all = rules->episodes * players;
    const int32_t row_floats = game_row_floats(rules), action_floats = game_action_floats(rules);
    int32_t world_count;
    game_world *worlds = game_worlds_create(rules, all, SCORING_SEED, &world_count);
    float *rows = game_allocate(all * row_floats, sizeof *rows);
    float *actions = game_allocate(all * action_floats, sizeof *actions);
    float *rewards = game_allocate(players, sizeof *rewards);
    int32_t *slots = game_allocate(all, sizeof *slots);
    for (int32_t i = 0; i < all; i++) slots[i] = i;

    /* All episodes run side by side, so that a policy acts in large batches. */
    rlcore_status status = RLCORE_OK;
    double sum = 0;
    for (int32_t step = 0, playing = all; step < rules->length && playing > 0; step++) {
        for (int32_t i = 0; i < playing; i += players)
            game_world_look(&worlds[slots[i] / players], rows + i * row_floats);
        status = player(user, rules, playing, slots, rows, actions);
        if (status != RLCORE_OK) break;
        int32_t kept = 0;
        for (int32_t i = 0; i < playing; i += players) {
            const uint8_t end = game_world_step(&worlds[slots[i] / players], actions + i * action_floats, rewards);
            for (int32_t each = 0; each < players; each++) {
                sum += rewards[each];
                if (end == RLCORE_END_NONE) slots[kept++] = slots[i + each];
            }
        }
        playing = kept;
    }
    *mean = sum / all;

    free(slots);
    free(rewards);
    free(actions);
    free(rows);
    game_worlds_destroy(worlds, world_count);
    return status;
}

static float random_option(const game *rules, const float *row, dice *luck)
{
    if (rules == &game_targets) return (float)dice_below(luck, (int32_t)row[rules->inputs]);
    for (;;) {
        const int32_t option = dice_below(luck, rules->options);
        if (!rules->masked || row[rules->inputs + option] > 0) return (float)option;
    }
}

void game_random_action(const game *rules, const float *row, dice *luck, float *action)
{
    if (rules->options) *action++ = random_option(rules, row, luck);
    for (int32_t value = 0; value < rules->values; value++)
        action[value] = dice_between(luck, rules->low[value], rules->high[value]);
}

static rlcore_status play_randomly(void *user, const game *rules, int32_t count, const int32_t *slots, float *rows,
                                   float *actions)
{
    (void)slots;
    for (int32_t i = 0; i < count; i++)
        game_random_action(rules, rows + i * game_row_floats(rules), user, actions + i * game_action_floats(rules));
    return RLCORE_OK;
}

double game_random_return(const game *rules)
{
    dice luck = {~SCORING_SEED};
    double mean;
    (void)game_mean_return(rules, play_randomly, &luck, &mean);
    return mean;
}

static rlcore_status play_script(void *user, const game *rules, int32_t count, const int32_t *slots, float *rows,
                                 float *actions)
{
    (void)user;
    (void)slots;
    for (int32_t i = 0; i < count; i++)
        rules->script(rows + i * game_row_floats(rules), actions + i * game_action_floats(rules));
    return RLCORE_OK;
}

double game_scripted_return(const game *rules)
{
    double mean;
    (void)game_mean_return(rules, play_script, NULL, &mean);
    return mean;
}

typedef struct policy_player {
    rlcore_policy *policy;
    game_units units;
} policy_player;

static rlcore_status play_policy(void *user, const game *rules, int32_t count, const int32_t *slots, float *rows,
                                 float *actions)
{
    const policy_player *player = user;
    game_convert_rows(rules, player->units, count, rows);
    return rlcore_policy_act(player->policy, count, slots, rows, actions);
}

rlcore_status game_policy_return(const game *rules, const rlcore_agent *agent, game_units units, double *mean)
{
    policy_player player = {.units = units};
    char slots[16];
    (void)snprintf(slots, sizeof slots, "%d", rules->episodes * rules->players);
    rlcore_status status = rlcore_policy_create(NULL, agent, &player.policy);
    if (status == RLCORE_OK) status = rlcore_policy_set(player.policy, "slots", slots);
    if (status == RLCORE_OK && rules->entities) status = rlcore_policy_set(player.policy, "entities", rules->entities);
    if (status == RLCORE_OK) status = game_mean_return(rules, play_policy, &player, mean);
    rlcore_policy_destroy(player.policy);
    return status;
}
