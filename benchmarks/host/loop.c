#include "loop.h"

#include "example.h"

host_loop loop_start(rlcore_context *context, const char *algorithm, const char *env, int32_t slots,
                     const char *settings)
{
    host_loop loop = {.slots = slots};
    check(rlcore_env_create(NULL, env, slots, 1, &loop.env));
    rlcore_config *config = make_config(algorithm, settings);
    char count[16];
    (void)snprintf(count, sizeof count, "%d", slots);
    check(rlcore_config_set(config, "slots", count));
    check(rlcore_env_write_spaces(loop.env, config));
    check(rlcore_agent_create(context, config, &loop.agent));
    rlcore_config_destroy(config);

    int32_t observation_bytes, action_floats;
    check(rlcore_agent_row_sizes(loop.agent, &observation_bytes, &action_floats));
    const size_t rows = (size_t)slots;
    loop.observations = calloc(rows, (size_t)observation_bytes);
    loop.finals = calloc(rows, (size_t)observation_bytes);
    loop.actions = calloc(rows, (size_t)action_floats * sizeof(float));
    loop.rewards = calloc(rows, sizeof(float));
    loop.ends = calloc(rows, 1);
    if (!loop.observations || !loop.finals || !loop.actions || !loop.rewards || !loop.ends) abort();
    check(rlcore_env_reset(loop.env, loop.observations));
    return loop;
}

void loop_act(host_loop *loop)
{
    check(rlcore_agent_act(loop->agent, loop->slots, NULL, loop->observations, loop->actions));
}

void loop_play(host_loop *loop)
{
    check(rlcore_env_step(loop->env, loop->actions, loop->rewards, loop->finals, loop->ends, loop->observations));
}

void loop_observe(host_loop *loop)
{
    check(rlcore_agent_observe(loop->agent, loop->slots, NULL, loop->rewards, loop->finals, loop->ends));
}

void loop_end(host_loop *loop)
{
    rlcore_agent_destroy(loop->agent);
    rlcore_env_destroy(loop->env);
    free(loop->observations);
    free(loop->finals);
    free(loop->actions);
    free(loop->rewards);
    free(loop->ends);
}
