/* Times one action of a 3-64-64-1 policy the way that rltools.cpp does, and prints a line of JSON. */
#include "timing.h"

#include <stdio.h>

enum { ACTIONS = 500000 };

int main(int argc, char **argv)
{
    rlcore_config *config;
    rlcore_agent *agent;
    rlcore_policy *policy;
    require(rlcore_config_create(NULL, "ppo", &config));
    require(
        rlcore_config_set_many(config, "observation_shape=3 action_low=-2 action_high=2 hidden=64,64 activation=relu"));
    require(rlcore_config_set(config, "seed", argc > 1 ? argv[1] : "0"));
    require(rlcore_agent_create(NULL, config, &agent));
    require(rlcore_policy_create(NULL, agent, &policy));

    float observation[] = {0.6F, -0.8F, 1}, action = 0;
    const double start = cpu_seconds();
    for (int32_t i = 0; i < ACTIONS; i++) {
        require(rlcore_policy_act(policy, 1, NULL, observation, &action));
        observation[2] = action;
    }
    printf("{\"action_seconds\": %g}\n", (cpu_seconds() - start) / ACTIONS);
    rlcore_policy_destroy(policy);
    rlcore_agent_destroy(agent);
    rlcore_config_destroy(config);
    return 0;
}
