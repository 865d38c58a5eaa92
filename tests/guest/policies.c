/* Saves policies of seeded random shapes, which between them use every kind of layer and head. Usage: policies FOLDER
 */
#include "guest.h"

#include <stdbool.h>
#include <string.h>

enum { POLICIES = 64, SLOTS = 4, MOST_ROW_FLOATS = 512, MOST_ACTIONS = 4 };

#define ONE_OF(state, ...) \
    ((const char *[]){__VA_ARGS__})[next_number(state) % (sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *))]

static void choose_actions(rlcore_config *config, const char *algorithm, uint64_t *state)
{
    const char *settings = "action_low=-1,2 action_high=1,6";
    if (!strcmp(algorithm, "dqn") || !strcmp(algorithm, "pqn"))
        settings = ONE_OF(state, "discrete_actions=3 dueling=true", "discrete_actions=21 action_mask=true");
    else if (!strstr("ddpg td3 sac", algorithm))
        settings = ONE_OF(state, settings, "discrete_actions=3,18 action_mask=true",
                          "discrete_actions=2 action_low=0 action_high=9");
    check(rlcore_config_set_many(config, settings));
}

static void choose_network(rlcore_config *config, const char *algorithm, uint64_t *state)
{
    const bool can_remember = !strcmp(algorithm, "ppo") || !strcmp(algorithm, "impala") || !strcmp(algorithm, "pqn");
    const char *inputs = ONE_OF(state, "observation_shape=5", "observation_shape=37 frame_stack=3",
                                "observation_shape=300 normalise_observations=false",
                                "observation_shape=2,9,9 observation_type=byte torso=17x3p,5x3s2 extra_features=3",
                                "observation_shape=1,8,8 torso=deep frame_stack=2");
    check(rlcore_config_set_many(config, inputs));
    check(rlcore_config_set(config, "hidden", ONE_OF(state, "", "3", "64,64", "130,19", "300")));
    check(rlcore_config_set(config, "activation", ONE_OF(state, "relu", "leaky_relu", "tanh", "sigmoid")));
    check(rlcore_config_set(config, "layer_norm", ONE_OF(state, "false", "false", "true")));
    if (can_remember) check(rlcore_config_set(config, "lstm_size", ONE_OF(state, "0", "18")));
    check(rlcore_config_set_many(
        config, ONE_OF(state, "", "", "entities=9x3,2x17", "entities=20x2 entity_width=18 entity_attention=2")));
}

static void save_one(const char *folder, const char *algorithm, int32_t number)
{
    uint64_t state = (uint64_t)number;
    rlcore_config *config;
    rlcore_agent *agent;
    rlcore_policy *policy;
    check(rlcore_config_create(NULL, algorithm, &config));
    check(rlcore_config_set_many(config, "slots=4"));
    if (strstr("dqn ddpg td3 sac", algorithm))
        check(rlcore_config_set_many(config, "replay_size=200 warmup_steps=20 batch_size=8"));
    choose_actions(config, algorithm, &state);
    choose_network(config, algorithm, &state);
    check(rlcore_agent_create(NULL, config, &agent));

    /* One step gives the normaliser something to do. */
    float rows[SLOTS * MOST_ROW_FLOATS], actions[SLOTS * MOST_ACTIONS];
    check(rlcore_policy_create(NULL, agent, &policy));
    fill_rows(&state, policy, SLOTS, rows);
    rlcore_policy_destroy(policy);
    check(rlcore_agent_act(agent, SLOTS, NULL, rows, actions));

    char path[4096];
    (void)snprintf(path, sizeof path, "%s/%02d-%s.safetensors", folder, (int)number, algorithm);
    check(rlcore_policy_create(NULL, agent, &policy));
    check(rlcore_policy_save(policy, path));
    rlcore_policy_destroy(policy);
    rlcore_agent_destroy(agent);
    rlcore_config_destroy(config);
}

int main(int count, char **arguments)
{
    if (count != 2) return 2;
    for (int32_t number = 0, algorithm = 0; number < POLICIES; number++) {
        if (!rlcore_algorithm_name(algorithm)) algorithm = 0;
        save_one(arguments[1], rlcore_algorithm_name(algorithm++), number);
    }
    return 0;
}
