#include "host.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static rlcore_status set_bounds(rlcore_config *config, const char *key, const float *bounds, int32_t count)
{
    char text[GAME_MOST_VALUES * 20] = "";
    for (int32_t i = 0; i < count; i++) {
        const size_t used = strlen(text);
        (void)snprintf(text + used, sizeof text - used, "%s%.9g", i ? "," : "", bounds[i]);
    }
    return rlcore_config_set(config, key, text);
}

static rlcore_status set_spaces(rlcore_config *config, const game *rules)
{
    char pairs[64];
    (void)snprintf(pairs, sizeof pairs, "observation_shape=%d", rules->inputs);
    rlcore_status status = rlcore_config_set_many(config, pairs);
    (void)snprintf(pairs, sizeof pairs, "discrete_actions=%d action_mask=%s", rules->options,
                   rules->masked ? "true" : "false");
    if (status == RLCORE_OK && rules->options) status = rlcore_config_set_many(config, pairs);
    if (status == RLCORE_OK && rules->entities) status = rlcore_config_set(config, "entities", rules->entities);
    if (status == RLCORE_OK && rules->spaces) status = rlcore_config_set_many(config, rules->spaces);
    if (status == RLCORE_OK && rules->values) status = set_bounds(config, "action_low", rules->low, rules->values);
    if (status == RLCORE_OK && rules->values) status = set_bounds(config, "action_high", rules->high, rules->values);
    return status;
}

rlcore_status game_create_agent(const game_trial *trial, rlcore_agent **out)
{
    char pairs[64];
    (void)snprintf(pairs, sizeof pairs, "slots=%d seed=%" PRIu64, trial->slots, trial->seed);
    rlcore_config *config;
    rlcore_status status = rlcore_config_create(NULL, trial->algorithm, &config);
    if (status == RLCORE_OK) status = set_spaces(config, trial->rules);
    if (status == RLCORE_OK) status = rlcore_config_set_many(config, pairs);
    if (status == RLCORE_OK) status = rlcore_config_set_many(config, trial->settings);
    if (status == RLCORE_OK) status = rlcore_agent_create(NULL, config, out);
    rlcore_config_destroy(config);
    return status;
}

game_host game_host_start(const game_trial *trial, rlcore_agent *agent)
{
    game_host self = {.rules = trial->rules, .units = trial->units, .agent = agent, .slots = trial->slots};
    self.worlds = game_worlds_create(self.rules, self.slots, trial->seed, &self.world_count);
    self.rows = game_allocate(self.slots * game_row_floats(self.rules), sizeof(float));
    self.finals = game_allocate(self.slots * game_row_floats(self.rules), sizeof(float));
    self.actions = game_allocate(self.slots * game_action_floats(self.rules), sizeof(float));
    self.rewards = game_allocate(self.slots, sizeof(float));
    self.ends = game_allocate(self.slots, 1);
    return self;
}

void game_host_end(game_host *self)
{
    game_worlds_destroy(self->worlds, self->world_count);
    free(self->rows);
    free(self->finals);
    free(self->actions);
    free(self->rewards);
    free(self->ends);
}

static void look(const game_host *self, game_world *world, float *all_rows)
{
    float *rows = all_rows + world->first_slot * game_row_floats(self->rules);
    game_world_look(world, rows);
    game_convert_rows(self->rules, self->units, world->players, rows);
}

rlcore_status game_host_act(game_host *self)
{
    return rlcore_agent_act(self->agent, self->slots, NULL, self->rows, self->actions);
}

rlcore_status game_host_play(game_host *self)
{
    for (int32_t i = 0; i < self->world_count; i++) look(self, &self->worlds[i], self->rows);
    rlcore_status status = self->decide ? self->decide(self) : game_host_act(self);
    if (status != RLCORE_OK) return status;

    for (int32_t i = 0; i < self->world_count; i++) {
        game_world *world = &self->worlds[i];
        const int32_t first = world->first_slot;
        const uint8_t end =
            game_world_step(world, self->actions + first * game_action_floats(self->rules), self->rewards + first);
        memset(self->ends + first, end, (size_t)world->players);
        if (end == RLCORE_END_TRUNCATED) look(self, world, self->finals);
        if (end != RLCORE_END_NONE) game_world_restart(world);
    }
    for (int32_t i = 0; i < self->slots; i++) self->rewards[i] *= self->units.reward_factor;

    status = rlcore_agent_observe(self->agent, self->slots, NULL, self->rewards, self->finals, self->ends);
    if (status != RLCORE_OK) return status;
    return rlcore_agent_learn(self->agent, RLCORE_NO_LIMIT, RLCORE_NO_LIMIT, NULL);
}
