#include "algos/harness.h"

#include "algos/agent.h"

#include <stdio.h>

__attribute__((format(printf, 3, 0))) static rlcore_config *configure(rlcore_context *context, const char *algorithm,
                                                                      const char *settings, va_list arguments)
{
    char pairs[2048];
    (void)vsnprintf(pairs, sizeof pairs, settings, arguments);
    rlcore_config *config;
    assert_ok(rlcore_config_create(context, algorithm, &config));
    assert_ok(rlcore_config_set_many(config, pairs));
    return config;
}

rlcore_config *make_config(rlcore_context *context, const char *algorithm, const char *settings, ...)
{
    va_list arguments;
    va_start(arguments, settings);
    rlcore_config *config = configure(context, algorithm, settings, arguments);
    va_end(arguments);
    return config;
}

rlcore_agent *make_agent(rlcore_context *context, const char *algorithm, const char *settings, ...)
{
    va_list arguments;
    va_start(arguments, settings);
    rlcore_config *config = configure(context, algorithm, settings, arguments);
    va_end(arguments);
    rlcore_agent *agent;
    assert_ok(rlcore_agent_create(context, config, &agent));
    rlcore_config_destroy(config);
    return agent;
}

double metric(const rlcore_agent *agent, const char *name)
{
    double value;
    assert_ok(rlcore_agent_metric(agent, name, &value));
    return value;
}

void run_one_piece(rlcore_agent *agent)
{
    /* The first piece of a call always runs, and no second one is expected to fit. */
    for (int32_t kind = 0; kind < RLC_PIECE_KINDS; kind++) agent->learner->driver.expected[kind] = 1000000000;
    assert_ok(rlcore_agent_learn(agent, RLCORE_NO_LIMIT, 1, NULL));
}
