#include "host/cases.h"

#include "base/maths.h"

#include <stdio.h>
#include <string.h>

static char running[512];

int name_failed_case(void **unused)
{
    (void)unused;
    if (*running) print_error("The case was: %s\n", running);
    *running = '\0';
    return 0;
}

static bool run_case(const char *algorithm, const char *actions, const char *settings, case_body *body)
{
    (void)snprintf(running, sizeof running, "%s %s %s", algorithm, actions, settings);
    rlcore_config *config = make_config(NULL, algorithm, "observation_shape=3 slots=4 hidden=9,7 seed=1 %s", actions);
    set_known(config, "warmup_steps=12 batch_size=10 replay_size=60 update_interval=3 total_steps=900 rollout_steps=24 "
                      "epochs=2 unroll_length=5 unrolls_per_update=2 episodes_per_update=2 max_episode_steps=200 "
                      "cloning_updates=1 cloning_batch_size=6");
    int64_t bytes;
    const bool taken = !rlcore_config_set_many(config, settings) && !rlcore_agent_bytes_needed(NULL, config, &bytes);
    if (taken) body(config);
    rlcore_config_destroy(config);
    *running = '\0';
    return taken;
}

/* Returns how many algorithms did not take the settings. */
static int32_t run_cases(const char *settings, case_body *body)
{
    static const char *const actions[] = {"discrete_actions=3", CONTINUOUS_ACTIONS,
                                          ("discrete_actions=3,2 " CONTINUOUS_ACTIONS)};
    const bool own_actions = strstr(settings, "discrete_actions") || strstr(settings, "action_low");
    int32_t index = 0, refusals = 0;
    for (const char *algorithm; (algorithm = rlcore_algorithm_name(index)); index++) {
        bool taken = own_actions && run_case(algorithm, "", settings, body);
        for (int32_t i = 0; i < RLC_COUNT_OF(actions) && !own_actions; i++)
            taken |= run_case(algorithm, actions[i], settings, body);
        refusals += !taken;
    }
    if (refusals == index) fail_test("no algorithm takes \"%s\": %s", settings, rlcore_last_error());
    return refusals;
}

void for_some_algorithms(const char *settings, case_body *body)
{
    run_cases(settings, body);
}

void for_every_algorithm(const char *settings, case_body *body)
{
    if (run_cases(settings, body)) fail_test("not every algorithm takes \"%s\"", settings);
}

void for_every_feature(case_body *body)
{
    static const char *const shared[] = {
        "",
        (RAW_UNITS "reward_scale=2 reward_clip=1.5 learning_rate_half_life=5"),
        ("normalise_observations=true normalise_rewards=true centre_returns=false frame_stack=3 extra_features=1 "
         "chunk_size=3 shards=3 "
         "layer_norm=true learning_rate_end=0.1 optimizer=rmsprop"),
        ("observation_shape=2,5,5 observation_type=byte extra_features=2 frame_stack=2 torso=4x3s2 "
         "normalise_observations=true"),
        "demonstration_size=40 frame_stack=2 chunk_size=4 shards=2",
        ("observation_shape=1,5,5 observation_type=byte torso=2x3s2 extra_features=1 entities=3x2,2x1 entity_width=17 "
         "critic_lists=1 chunk_size=4 shards=2"),
    };
    static const char *const particular[] = {
        "action_mask=true",
        "demonstration_size=40 lstm_size=3 action_mask=true",
        "demonstration_size=40 observation_shape=1,5,5 observation_type=byte extra_features=1 torso=2x3s2",
        "lstm_size=5 action_mask=true chunk_size=7",
        "lstm_size=4 observation_shape=5,4 torso=3x3p frame_stack=2",
        "prioritised_replay=true dueling=true loss=huber n_step=3 tau=1 target_interval=4 chunk_size=4",
        "n_step=3 noise_type=ornstein_uhlenbeck",
        "baseline=mean updates_per_round=2 normalise_advantages=true",
        "max_episode_steps=3 importance_weights=false frame_stack=2",
        ("observation_shape=1,5,5 torso=2x3s2 discrete_actions=4 entities=2x1 entity_choices=0 entity_width=16 "
         "entity_attention=2 demonstration_size=40"),
        "shared_network=true value_clip=0.1 max_kl=1e-5",
    };
    for (int32_t i = 0; i < RLC_COUNT_OF(shared); i++) for_every_algorithm(shared[i], body);
    for (int32_t i = 0; i < RLC_COUNT_OF(particular); i++) for_some_algorithms(particular[i], body);
}
