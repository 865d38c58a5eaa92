#include "algos/off_policy/settings.h"

#include "replay/returns.h"

static const char *const update_units[] = {"steps", "episodes", NULL};

#define SETTING(...) RLC_SETTING(rlc_off_policy_settings, __VA_ARGS__)

const rlc_setting rlc_off_policy_table[] = {
    SETTING(batch_size, RLC_INTEGER, "64", 1, RLC_MAX_BATCH, "Transitions in an update"),
    SETTING(replay_size, RLC_INTEGER, "0", 0, 1e9,
            "Transitions that the replay buffer holds; 0 for what fits in 32 MiB, and at least 100000"),
    SETTING(n_step, RLC_INTEGER, "1", 1, RLC_MAX_N_STEP, "Rewards summed in a target before it bootstraps"),
    SETTING(warmup_steps, RLC_COUNT, "-1", -1, RLC_MAX_COUNT,
            "Steps of random play, summed over slots, before learning starts; -1 for 32 per slot, and at least 1000"),
    SETTING(warmup_episodes, RLC_COUNT, "0", 0, RLC_MAX_COUNT, "Episodes that the warm-up must also last"),
    SETTING(update_interval, RLC_INTEGER, "0", 0, 1e9,
            "Steps or episodes from one burst of updates to the next; 0 for 1 (8 for DQN with entities), or a step for "
            "each 64 slots",
            .changeable = true),
    SETTING(update_unit, RLC_CHOICE, "steps", 0, 0, "Unit of update_interval, summed over slots",
            .choices = update_units),
    SETTING(updates_per_interval, RLC_INTEGER, "1", 0, 1e6, "Updates that fall due in each burst", .changeable = true),
    SETTING(max_due_updates, RLC_INTEGER, "1000", 1, 1e9,
            "Updates that can wait under a time budget, or one burst if that is more; the surplus is dropped",
            .changeable = true),
    SETTING(tau, RLC_NUMBER, "0.005", 0, 1, "Share of the way that a target network moves; 1 copies",
            .changeable = true),
    {0},
};

const rlc_setting rlc_target_table[] = {
    SETTING(target_interval, RLC_INTEGER, "1", 1, 1e9, "Updates from one move of the targets to the next",
            .changeable = true),
    {0},
};

/* Many slots bring many steps that are alike, so each gets fewer updates. The warm-up and the buffer have to span a
 * stretch of each slot's play. */
void rlc_suit_off_policy(rlc_agent_settings *agent)
{
    rlc_off_policy_settings *settings = (rlc_off_policy_settings *)agent;
    const int32_t slots = rlc_playing_slots(agent);
    if (!settings->update_interval)
        settings->update_interval = settings->update_unit == RLC_UNIT_STEPS ? rlc_max(slots / 64, 1) : 1;
    if (settings->warmup_steps < 0) settings->warmup_steps = rlc_max(1000, 32 * slots);
    if (agent->max_policy_lag < 0) agent->max_policy_lag = 0;
    if (settings->replay_size) return;
    /* Long memory keeps the failures that a good player no longer meets, where rows are small enough to afford it. */
    rlc_spaces spaces;
    const int64_t row_bytes =
        rlc_spaces_init(&spaces, &agent->behaviour.spaces) ? INT32_MAX : spaces.row_bytes + 4 * spaces.action_size + 20;
    const int64_t affordable = (32 << 20) / row_bytes;
    settings->replay_size = rlc_max((int32_t)(affordable / 100000 * 100000), 100000);
}
