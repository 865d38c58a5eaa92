#include "host/game.h"

#include "agent/agent.h"

game start_game(rlcore_agent *agent, uint64_t seed)
{
    const rlc_spaces *spaces = &agent->selector.encoder->spaces;
    assert_true(spaces->row_bytes <= 4 * GAME_ROW_FLOATS && spaces->action_size <= GAME_ACTION_FLOATS);
    return (game){agent, spaces, host_start(seed)};
}

void draw_rows(game *self, int32_t count, float *rows)
{
    host_observations(&self->host, rlcore_agent_config(self->agent), self->spaces->row_bytes, count, rows);
}

void check_actions(const game *self, int32_t count, const float *rows, const float *actions)
{
    const rlc_spaces *spaces = self->spaces;
    const rlc_space_settings *settings = spaces->settings;
    for (int32_t row = 0; row < count; row++) {
        for (int32_t choice = 0, first = 0; choice < spaces->choices;
             first += settings->discrete_actions.at[choice++]) {
            const int32_t option = (int32_t)*actions;
            assert_true(*actions++ == (float)option);
            assert_in_range(option, 0, settings->discrete_actions.at[choice] - 1);
            assert_true(rlc_spaces_allows(spaces, rlc_row_at(spaces, rows, row), choice, first, option));
        }
        for (int32_t i = 0; i < spaces->continuous; i++, actions++)
            assert_true(*actions >= settings->action_low.at[i] && *actions <= settings->action_high.at[i]);
    }
}

static void play_frame(game *self)
{
    int32_t slots[GAME_SLOTS] = {0}, count = 0;
    for (int32_t slot = 0; slot < GAME_SLOTS; slot++) {
        if (rlc_random_below(&self->host.random, GAME_SLOTS) < slot) continue;
        const int32_t place = rlc_random_below(&self->host.random, count + 1);
        slots[count++] = slots[place];
        slots[place] = slot;
    }
    float rows[GAME_SLOTS * GAME_ROW_FLOATS], actions[GAME_SLOTS * GAME_ACTION_FLOATS];
    assert_ok(host_act(&self->host, self->agent, count, slots, rows, actions));
    check_actions(self, count, rows, actions);
    assert_ok(host_observe(&self->host, self->agent, count, slots));
    if (rlc_random_below(&self->host.random, 20) == 0) assert_ok(host_reset(&self->host, self->agent, slots[0]));
}

void play(game *self, int32_t frames)
{
    for (int32_t frame = 0; frame < frames; frame++) play_frame(self);
}

void train(game *self, int32_t frames)
{
    int32_t updates = 0;
    for (int32_t frame = 0; frame < frames; frame++) {
        play_frame(self);
        updates += learn_all(self->agent);
    }
    assert_true(updates > 0);
}

uint64_t trained_hash(rlcore_context *context, const rlcore_config *config)
{
    game host = start_game(create_agent(context, config), 1);
    train(&host, 40);
    const uint64_t hash = state_hash(host.agent);
    rlcore_agent_destroy(host.agent);
    return hash;
}
