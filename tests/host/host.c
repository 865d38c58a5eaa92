#include "host/host.h"

#include "agent/agent.h"
#include "base/maths.h"
#include "base/system/float_mode.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_EPISODE = 9 };

fake_host host_start(uint64_t seed)
{
    return (fake_host){.random = rlc_random_seeded(seed, 0)};
}

static int32_t number_of(const rlcore_config *config, const char *key)
{
    double value = 0;
    (void)rlcore_config_get_number(config, key, &value);
    return (int32_t)value;
}

static int32_t slots_of(const rlcore_agent *agent)
{
    return rlc_min(number_of(rlcore_agent_config(agent), "slots"), HOST_SLOTS);
}

static int32_t players_of(const rlcore_agent *agent)
{
    return number_of(rlcore_agent_config(agent), "players");
}

/* Observes nothing new, and returns whether the slot is in an episode. */
static bool nudge(rlcore_agent *agent, int32_t slot)
{
    const float rewards[RLC_MAX_PLAYERS] = {0};
    if (players_of(agent) == 1) return !rlcore_agent_observe(agent, 1, &slot, rewards, NULL, &(uint8_t){0});
    return !rlcore_agent_observe_matches(agent, 1, &(int32_t){slot / players_of(agent)}, rewards, NULL,
                                         &(uint8_t){0}) &&
           agent->slots[slot].state.stage != RLC_IDLE;
}

fake_host host_join(uint64_t seed, rlcore_agent *agent)
{
    fake_host h = host_start(seed);
    for (int32_t slot = 0; slot < slots_of(agent); slot++) {
        h.phases[slot] = nudge(agent, slot) ? OBSERVED : IDLE;
        h.ages[slot] = h.phases[slot] == IDLE ? 0 : LONGEST_EPISODE - 1;
    }
    return h;
}

static float draw_between(fake_host *h, float low, float width)
{
    const rlc_float_mode mode = rlc_float_enter();
    const volatile float value = width * rlc_random_float(&h->random) + low;
    rlc_float_leave(mode);
    return value;
}

enum { HOST_MASKED_OPTIONS = 64 };

/* What lies past the count must never be read. */
static void draw_list(fake_host *h, const rlc_list *list, float *row)
{
    const int32_t count = rlc_random_below(&h->random, list->room + 1);
    row[list->offset] = (float)count;
    for (int32_t i = list->offset + 1 + count * list->floats; i < rlc_list_end(list); i++) row[i] = NAN;
}

static void draw_mask(fake_host *h, const rlc_spaces *spaces, float *row)
{
    float *mask = row + spaces->mask_offset / 4;
    for (int32_t choice = 0; choice < spaces->choices; choice++) {
        const int32_t sure = rlc_random_below(&h->random, rlc_max(rlc_spaces_options_present(spaces, row, choice), 1));
        for (int32_t i = 0; i < spaces->settings->discrete_actions.at[choice]; i++)
            *mask++ = i == sure || rlc_random_below(&h->random, 2);
    }
}

void host_observations(fake_host *h, const rlcore_config *config, int32_t row_bytes, int32_t count, float *rows)
{
    const int32_t width = row_bytes / (int32_t)sizeof(float);
    for (int32_t i = 0; i < count * width; i++) rows[i] = draw_between(h, -1, 3);
    rlc_spaces spaces;
    if (rlc_spaces_init(&spaces, &((const rlc_behaviour_settings *)config->values)->spaces)) abort();
    for (float *row = rows; row < rows + count * width; row += width) {
        for (int32_t i = 0; i < spaces.lists.count; i++) draw_list(h, &spaces.lists.at[i], row);
        if (spaces.settings->action_mask) draw_mask(h, &spaces, row);
    }
}

void host_actions(fake_host *h, const rlcore_agent *agent, int32_t count, const float *rows, float *actions)
{
    const rlc_spaces *spaces = &agent->selector.encoder->spaces;
    for (int32_t row = 0; row < count; row++) {
        float allowed[HOST_MASKED_OPTIONS];
        const float *mask = spaces->masked ? allowed : NULL;
        if (mask && spaces->options > HOST_MASKED_OPTIONS) abort();
        if (mask) rlc_spaces_write_mask(spaces, rlc_row_at(spaces, rows, row), allowed);
        for (int32_t i = 0; i < spaces->choices; i++) {
            const int32_t options = spaces->settings->discrete_actions.at[i];
            *actions++ = (float)rlc_uniform_option(mask, options, &h->random);
            if (mask) mask += options;
        }
        for (int32_t i = 0; i < spaces->continuous; i++) {
            const float low = spaces->settings->action_low.at[i], high = spaces->settings->action_high.at[i];
            *actions++ = rlc_clamp(draw_between(h, low, high - low), low, high);
        }
    }
}

static rlcore_status act_or_teach(fake_host *h, rlcore_agent *agent, int32_t count, const int32_t *slots,
                                  const float *rows, float *actions)
{
    const bool clones = agent->algorithm->source->clones;
    const bool taught = clones || agent->settings->cloning.demonstration_size <= HOST_TAUGHT_SIZE;
    const int32_t draw = taught ? rlc_random_below(&h->random, 6) : INT32_MAX;
    if (draw >= 1 && draw <= (clones ? 4 : 2)) {
        host_actions(h, agent, count, rows, actions);
        return rlcore_agent_demonstrate(agent, count, slots, rows, actions);
    }
    RLC_TRY(rlcore_agent_act(agent, count, slots, rows, actions));
    if (draw) return RLCORE_OK;
    host_actions(h, agent, count, rows, actions);
    return rlcore_agent_override(agent, count, slots, actions);
}

static void trace(fake_host *h, const float *actions, int32_t count)
{
    for (size_t i = 0; i < (size_t)count * sizeof *actions; i++)
        h->trace = (h->trace ^ ((const uint8_t *)actions)[i]) * 0x100000001B3U;
}

/* Most of the slots that are not in the phase `unfit`, from a random one on. */
static int32_t choose_slots(fake_host *h, int32_t used, unsigned unfit, int32_t *slots)
{
    int32_t count = 0;
    for (int32_t i = 0, first = rlc_random_below(&h->random, used); i < used; i++)
        if (h->phases[(first + i) % used] != unfit && rlc_random_below(&h->random, 4))
            slots[count++] = (first + i) % used;
    return count;
}

rlcore_status host_act(fake_host *h, rlcore_agent *agent, int32_t count, const int32_t *slots, float *rows,
                       float *actions)
{
    int32_t row_bytes, action_floats;
    RLC_TRY(rlcore_agent_row_sizes(agent, &row_bytes, &action_floats));
    host_observations(h, rlcore_agent_config(agent), row_bytes, count, rows);
    RLC_TRY(act_or_teach(h, agent, count, slots, rows, actions));
    trace(h, actions, count * action_floats);
    for (int32_t i = 0; i < count; i++) h->phases[slots[i]] = ACTED, h->ages[slots[i]]++;
    return RLCORE_OK;
}

/* Notes what an observe or a reset did to each seat that shares a match with `slot`. */
static void note_match(fake_host *h, const rlcore_agent *agent, int32_t slot, bool ended)
{
    for (int32_t seat = 0; seat < HOST_MOST_SLOTS; seat++) {
        if (seat / players_of(agent) != slot / players_of(agent) || h->phases[seat] == IDLE) continue;
        h->phases[seat] = ended ? IDLE : OBSERVED;
        if (ended) h->ages[seat] = 0;
    }
}

static rlcore_status observe_match(fake_host *h, rlcore_agent *agent, int32_t slot)
{
    float rows[RLC_MAX_PLAYERS * HOST_ROW_FLOATS], rewards[RLC_MAX_PLAYERS];
    const int32_t players = players_of(agent), draw = rlc_random_below(&h->random, 16);
    host_observations(h, rlcore_agent_config(agent), agent->selector.encoder->spaces.row_bytes, players, rows);
    for (int32_t i = 0; i < players; i++) rewards[i] = draw_between(h, -0.5F, 2);
    const uint8_t end = draw <= 3 ? (uint8_t)draw : h->ages[slot] >= LONGEST_EPISODE ? RLCORE_END_TRUNCATED : 0;
    RLC_TRY(rlcore_agent_observe_matches(agent, 1, &(int32_t){slot / players}, rewards, rows, &end));
    note_match(h, agent, slot, end);
    return RLCORE_OK;
}

rlcore_status host_observe(fake_host *h, rlcore_agent *agent, int32_t count, const int32_t *slots)
{
    for (int32_t i = 0; i < count && players_of(agent) > 1; i++) RLC_TRY(observe_match(h, agent, slots[i]));
    if (players_of(agent) > 1) return RLCORE_OK;
    float rows[HOST_MOST_SLOTS * HOST_ROW_FLOATS], rewards[HOST_MOST_SLOTS];
    uint8_t ends[HOST_MOST_SLOTS];
    int32_t row_bytes, action_floats;
    RLC_TRY(rlcore_agent_row_sizes(agent, &row_bytes, &action_floats));
    host_observations(h, rlcore_agent_config(agent), row_bytes, count, rows);
    for (int32_t i = 0; i < count; i++) {
        const int32_t draw = rlc_random_below(&h->random, 24);
        rewards[i] = draw_between(h, -0.5F, 2);
        ends[i] = draw <= 3 ? (uint8_t)draw : h->ages[slots[i]] >= LONGEST_EPISODE ? RLCORE_END_TRUNCATED : 0;
    }
    RLC_TRY(rlcore_agent_observe(agent, count, slots, rewards, rows, ends));
    for (int32_t i = 0; i < count; i++) note_match(h, agent, slots[i], ends[i]);
    return RLCORE_OK;
}

rlcore_status host_reset(fake_host *h, rlcore_agent *agent, int32_t slot)
{
    note_match(h, agent, slot, true);
    return rlcore_agent_reset(agent, 1, &slot);
}

static rlcore_status call(fake_host *h, rlcore_agent *agent)
{
    int32_t slots[HOST_SLOTS];
    float rows[HOST_SLOTS * HOST_ROW_FLOATS], actions[HOST_SLOTS * HOST_ROW_FLOATS];
    const int32_t draw = rlc_random_below(&h->random, 200), slot = rlc_random_below(&h->random, slots_of(agent));
    if (draw < 40) return host_act(h, agent, choose_slots(h, slots_of(agent), ACTED, slots), slots, rows, actions);
    if (draw < 80) return host_observe(h, agent, choose_slots(h, slots_of(agent), IDLE, slots), slots);
    if (draw < 194) return rlcore_agent_learn(agent, RLCORE_NO_LIMIT, 1, NULL);
    if (draw < 198) return rlcore_agent_learn(agent, 2, RLCORE_NO_LIMIT, NULL);
    if (draw < 199) return rlcore_agent_set(agent, "learning_rate", slot ? "0.0031" : "0.0007");
    return host_reset(h, agent, slot);
}

static rlcore_status check_sizes(int32_t row_bytes, int32_t action_floats)
{
    return rlc_check_integer("a row's floats", rlc_max(row_bytes / 4, action_floats), 0, HOST_ROW_FLOATS);
}

rlcore_status host_play(fake_host *h, rlcore_agent *agent, int32_t calls)
{
    int32_t row_bytes, action_floats;
    RLC_TRY(rlcore_agent_row_sizes(agent, &row_bytes, &action_floats));
    RLC_TRY(check_sizes(row_bytes, action_floats));
    for (int32_t i = 0; i < calls; i++) RLC_TRY(call(h, agent));
    return RLCORE_OK;
}

rlcore_status host_play_policy(fake_host *h, rlcore_policy *policy, int32_t calls, float *action)
{
    int32_t row_bytes, action_floats;
    RLC_TRY(rlcore_policy_row_sizes(policy, &row_bytes, &action_floats));
    RLC_TRY(check_sizes(row_bytes, action_floats));
    for (int32_t i = 0; i < calls; i++) {
        float row[HOST_ROW_FLOATS];
        host_observations(h, rlcore_policy_config(policy), row_bytes, 1, row);
        RLC_TRY(rlcore_policy_act(policy, 1, NULL, row, action));
        trace(h, action, action_floats);
    }
    return RLCORE_OK;
}
