#include "agent/kept.h"

#include "agent/kept_folder.h"
#include "base/maths.h"
#include "host/harness.h"
#include "host/scenarios.h"
#include "support/scratch.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define DISCRETE "discrete_actions=3 "
#define CONTINUOUS "action_low=-1,2 action_high=1,6 "
#define NORMALISED "normalise_observations=true normalise_rewards=true "
#define PIXELS "observation_type=byte extra_features=1 frame_stack=2 "

const kept_agent kept_agents[] = {
    {"dqn", "dqn", DISCRETE "action_mask=true", 1},
    {"dqn-prioritised", "dqn", DISCRETE NORMALISED "prioritised_replay=true n_step=2 dueling=true", 1},
    {"dqn-pixels", "dqn", DISCRETE PIXELS "observation_shape=1,5,5 torso=2x3p,2x3s2", 1},
    {"ddpg", "ddpg", CONTINUOUS "noise_type=ornstein_uhlenbeck optimizer=sgd momentum=0.5", 1},
    {"td3", "td3", CONTINUOUS "layer_norm=true optimizer=adamw weight_decay=0.1", 1},
    {"sac", "sac", CONTINUOUS NORMALISED "frame_stack=2", 1},
    {"reinforce", "reinforce", DISCRETE "activation=leaky_relu", 1},
    {"vpg", "vpg", CONTINUOUS "activation=sigmoid critic_hidden=3", 1},
    {"ppo", "ppo", DISCRETE CONTINUOUS, 1},
    {"ppo-lstm", "ppo", DISCRETE CONTINUOUS NORMALISED "lstm_size=2", 1},
    {"impala", "impala", "discrete_actions=2,3 shared_network=true optimizer=rmsprop actors=1", 1},
    {"pqn", "pqn", DISCRETE "action_mask=true", 2},
    {"bc", "bc", DISCRETE CONTINUOUS "demonstration_size=30 cloning_updates=1", 2},
    {"dqn-taught", "dqn", DISCRETE "demonstration_size=30 cloning_batch_size=4 frame_stack=2", 2},
    {"dqn-entities", "dqn", DISCRETE "observation_shape=3 entities=3x2 entity_width=16", 2},
    {"ppo-entities", "ppo",
     "observation_shape=3 discrete_actions=4 entities=3x2,2x1 entity_choices=0 critic_lists=1 entity_width=16 "
     "entity_attention=2",
     2},
};
const int32_t kept_agent_count = RLC_COUNT_OF(kept_agents);

/* A phase that only prepares rows takes eight to a chunk here, so each batch has more than that. */
#define TINY "observation_shape=2 hidden= slots=2 chunk_size=1 learning_rate=0.01 learning_rate_end=0.1 "
#define REPLAYED TINY "batch_size=9 replay_size=12 "
#define DQN "dqn", REPLAYED DISCRETE
#define DDPG "ddpg", REPLAYED CONTINUOUS
#define TD3 "td3", REPLAYED CONTINUOUS
#define SAC "sac", REPLAYED CONTINUOUS
#define REINFORCE "reinforce", TINY DISCRETE "normalise_advantages=true "
#define VPG "vpg", TINY DISCRETE "normalise_advantages=true "
#define PPO "ppo", TINY DISCRETE "rollout_steps=18 batch_size=9 "
#define PQN "pqn", TINY DISCRETE "rollout_steps=18 batch_size=9 shards=2 "
#define IMPALA "impala", TINY DISCRETE "unroll_length=2 unrolls_per_update=10 "

const kept_pause kept_pauses[] = {
    {{"dqn-in-draw", DQN, 1}, 0},
    {{"dqn-in-learn", DQN, 1}, 1},
    {{"ddpg-in-draw", DDPG, 1}, 0},
    {{"ddpg-in-learn", DDPG, 1}, 1},
    {{"td3-in-draw", TD3, 1}, 0},
    {{"td3-in-critics", TD3, 1}, 1},
    {{"td3-in-actor", TD3, 1}, 2},
    {{"sac-in-draw", SAC, 1}, 0},
    {{"sac-in-critics", SAC, 1}, 1},
    {{"sac-in-actor", SAC, 1}, 2},
    {{"sac-normalised-in-draw", SAC NORMALISED, 1}, 0},
    {{"reinforce-in-list", REINFORCE, 1}, 0},
    {{"reinforce-in-advantages", REINFORCE, 1}, 1},
    {{"reinforce-in-standardise", REINFORCE, 1}, 2},
    {{"reinforce-in-learn", REINFORCE, 1}, 3},
    {{"vpg-in-list", VPG, 1}, 0},
    {{"vpg-in-values", VPG, 1}, 1},
    {{"vpg-in-advantages", VPG, 1}, 2},
    {{"vpg-in-standardise", VPG, 1}, 3},
    {{"vpg-in-learn", VPG, 1}, 4},
    {{"ppo-in-list", PPO, 1}, 0},
    {{"ppo-in-values", PPO, 1}, 1},
    {{"ppo-in-advantages", PPO, 1}, 2},
    {{"ppo-in-shuffle", PPO, 1}, 3},
    {{"ppo-in-standardise", PPO, 1}, 4},
    {{"ppo-in-learn", PPO, 1}, 5},
    {{"ppo-normalised-in-list", PPO NORMALISED, 1}, 0},
    {{"impala-in-list", IMPALA, 1}, 0},
    {{"impala-in-learn", IMPALA, 1}, 1},
    {{"pqn-in-values", PQN, 2}, 1},
    {{"pqn-in-learn", PQN, 2}, 4},
};
const int32_t kept_pause_count = RLC_COUNT_OF(kept_pauses);

path kept_path(int version, const char *name, const char *ending)
{
    path result;
    (void)snprintf(result.text, sizeof result.text, "%s/%d/%s%s", KEPT_FOLDER, version, name, ending);
    return result;
}

path kept_checkpoint(int version, const kept_agent *agent)
{
    return kept_path(version, agent->name, "-checkpoint.safetensors");
}

bool is_missing(const char *file)
{
    const bool missing = access(file, F_OK) != 0;
    printf("%s %s\n", missing ? "Writing" : "Keeping", file);
    return missing;
}

rlcore_trainer *resume_kept_run(int version)
{
    static const char *const names[] = {RLCORE_RUN_SETTINGS, RLCORE_RUN_CHECKPOINT, RLCORE_RUN_POLICY, "metrics.csv",
                                        "events.out.tfevents.rlcore"};
    for (int32_t i = 0; i < RLC_COUNT_OF(names); i++) {
        const blob file = read_file(kept_path(version, "run/", names[i]).text);
        write_file(names[i], file.bytes, file.size);
        free(file.bytes);
    }
    rlcore_trainer *trainer;
    assert_ok(rlcore_trainer_resume(NULL, ".", NULL, &trainer));
    return trainer;
}

rlcore_config *small_config(const char *algorithm, const char *pairs)
{
    rlcore_config *config;
    assert_ok(rlcore_config_create(NULL, algorithm, &config));
    make_small(config);
    assert_ok(rlcore_config_set_many(config, pairs));
    return config;
}

bool is_set(const rlcore_config *config, const char *key, const char *unset)
{
    char value[RLCORE_TEXT_CAPACITY];
    assert_ok(rlcore_config_get(config, key, value, sizeof value));
    return strcmp(value, unset) != 0;
}

/* Runs through the range of the host's observations, in a different order for each stride. */
static float scattered(int32_t step, int32_t stride)
{
    return (float)((step + 1) * stride % 31 - 10) / 10;
}

kept_row kept_row_at(int32_t step)
{
    return (kept_row){{scattered(step, 7), scattered(step, 12), scattered(step, 20), 1, (float)(step % 2), 1,
                       scattered(step, 3), scattered(step, 17), 0, 0, (float)(step % 3), scattered(step, 5),
                       scattered(step, 9)}};
}

void play_kept_turn(rlcore_agent *agent, int32_t turn)
{
    enum { EPISODE_STEPS = 6 };
    double slots;
    assert_ok(rlcore_config_get_number(rlcore_agent_config(agent), "slots", &slots));
    for (int32_t slot = 0; slot < (int32_t)slots; slot++) {
        const int32_t step = turn * (int32_t)slots + slot;
        const uint8_t way_to_end = slot % 2 ? RLCORE_END_TRUNCATED : RLCORE_END_TERMINATED;
        const uint8_t end = (turn + slot + 1) % EPISODE_STEPS ? RLCORE_END_NONE : way_to_end;
        const kept_row row = kept_row_at(step), final = kept_row_at(step + 11);
        float action[HOST_ROW_FLOATS];
        assert_ok(rlcore_agent_act(agent, 1, &slot, row.values, action));
        if (is_clone(rlcore_agent_config(agent))) { /* its teacher does the same */
            assert_ok(rlcore_agent_reset(agent, 1, &slot));
            assert_ok(rlcore_agent_demonstrate(agent, 1, &slot, row.values, action));
        }
        const float reward = scattered(step, 9) / 2 + action[0] / 4;
        assert_ok(rlcore_agent_observe(agent, 1, &slot, &reward, final.values, &end));
    }
}
