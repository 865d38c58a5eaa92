#include "host/scenarios.h"

#include "base/maths.h"

#define DISCRETE "discrete_actions=3 "
#define CONTINUOUS "action_low=-1,2 action_high=1,6 "
#define TAUGHT "demonstration_size=40 "
#define MATCHES "pool_size=3 pool_interval=10 pool_share=0.7 "
#define LISTS "entities=3x2,2x1 entity_width=18 "
#define NORMALISED "normalise_observations=true normalise_rewards=true "

static const char *const features[] = {
    DISCRETE NORMALISED "action_mask=true frame_stack=3 learning_rate_end=0.1",
    CONTINUOUS NORMALISED "frame_stack=2 layer_norm=true optimizer=rmsprop",
    DISCRETE "shards=2",
    CONTINUOUS "shards=3 chunk_size=2",
    "discrete_actions=2,3 " CONTINUOUS "action_mask=true",
    DISCRETE "prioritised_replay=true n_step=3 dueling=true frame_stack=2",
    CONTINUOUS "n_step=3 noise_type=ornstein_uhlenbeck",
    CONTINUOUS "update_unit=episodes updates_per_interval=3 warmup_episodes=4",
    DISCRETE "lstm_size=4 action_mask=true",
    CONTINUOUS NORMALISED "lstm_size=4",
    DISCRETE "shared_network=true normalise_advantages=true",
    DISCRETE "updates_per_round=2 normalise_advantages=true",
    DISCRETE "baseline=mean",
    DISCRETE "max_kl=0.0001 value_clip=0.1",
    DISCRETE "observation_shape=1,6,6 observation_type=byte extra_features=2 frame_stack=2 torso=2x3s2",
    DISCRETE "actors=1 actor_queue=4",
    DISCRETE "actors=1 actor_queue=4 max_due_updates=1 update_interval=1",
    DISCRETE "normalise_observations=false normalise_rewards=false reward_scale=3 reward_clip=2",
    CONTINUOUS "centre_returns=false learning_rate_half_life=5 critic_layer_norm=false",
    DISCRETE "max_episode_steps=3 importance_weights=false frame_stack=2",
    DISCRETE TAUGHT "action_mask=true frame_stack=3 shards=2",
    CONTINUOUS TAUGHT "frame_stack=2",
    DISCRETE CONTINUOUS TAUGHT "lstm_size=4 action_mask=true",
    DISCRETE TAUGHT "prioritised_replay=true n_step=3",
    DISCRETE MATCHES "slots=4 players=2 action_mask=true frame_stack=2",
    CONTINUOUS MATCHES TAUGHT "players=3 teams=0,1,0",
    DISCRETE MATCHES "players=3 lstm_size=4",
    LISTS TAUGHT "discrete_actions=3 entity_choices=0 action_mask=true frame_stack=2 shards=2",
    CONTINUOUS LISTS "entity_attention=2 extra_features=2 critic_features=1 critic_lists=1",
    LISTS MATCHES "players=3 discrete_actions=2,4 entity_choices=1,0 lstm_size=4 extra_features=1 critic_features=1",
    DISCRETE LISTS "observation_shape=1,6,6 observation_type=byte torso=2x3s2 actors=1 actor_queue=4",
};
_Static_assert(RLC_COUNT_OF(features) == FEATURE_SETS, "scenarios.h counts the sets");

int32_t scenario_count(void)
{
    int32_t algorithms = 0;
    while (rlcore_algorithm_name(algorithms)) algorithms++;
    return algorithms * FEATURE_SETS;
}

const char *scenario_features(int32_t scenario)
{
    return features[scenario % FEATURE_SETS];
}

void make_small(rlcore_config *config)
{
    static const char *const small[] = {
        "observation_shape=3",
        "slots=3",
        "hidden=6,5",
        "chunk_size=4",
        "total_steps=300",
        "batch_size=7",
        "replay_size=40",
        "warmup_steps=10",
        "update_interval=3",
        "target_interval=2",
        "epsilon_duration=100",
        "episodes_per_update=2",
        "max_episode_steps=20",
        "unroll_length=4",
        "unrolls_per_update=2",
        "rollout_steps=16",
        "epochs=2",
        "cloning_updates=1",
        "cloning_batch_size=6",
    };
    /* No algorithm has all of them. */
    for (int32_t i = 0; i < RLC_COUNT_OF(small); i++) (void)rlcore_config_set_many(config, small[i]);
}

rlcore_status scenario_create(rlcore_context *context, int32_t scenario, rlcore_agent **out)
{
    rlcore_config *config;
    *out = NULL;
    RLC_TRY(rlcore_config_create(NULL, rlcore_algorithm_name(scenario / FEATURE_SETS), &config));
    make_small(config);
    rlcore_status status = rlcore_config_set_many(config, scenario_features(scenario));
    if (!status) status = rlcore_agent_create(context, config, out);
    rlcore_config_destroy(config);
    return status;
}

rlcore_agent *played_agent(rlcore_context *context, int32_t index, fake_host *h, int32_t calls)
{
    rlcore_agent *agent = NULL;
    for (int32_t set = 0; set < FEATURE_SETS && !agent; set++)
        (void)scenario_create(context, index * FEATURE_SETS + set, &agent);
    *h = host_start((uint64_t)index);
    if (!host_play(h, agent, calls)) return agent;
    rlcore_agent_destroy(agent);
    return NULL;
}
