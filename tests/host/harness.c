#include "host/harness.h"

#include "agent/agent.h"
#include "host/host.h"
#include "learner/state.h"

#include <stdio.h>
#include <string.h>

rlcore_config *make_config(rlcore_context *context, const char *algorithm, const char *settings, ...)
{
    char pairs[2048];
    va_list arguments;
    va_start(arguments, settings);
    (void)vsnprintf(pairs, sizeof pairs, settings, arguments);
    va_end(arguments);
    rlcore_config *config;
    assert_ok(rlcore_config_create(context, algorithm, &config));
    assert_ok(rlcore_config_set_many(config, pairs));
    return config;
}

rlcore_agent *make_agent(rlcore_context *context, const char *algorithm, const char *settings, ...)
{
    char pairs[2048];
    va_list arguments;
    va_start(arguments, settings);
    (void)vsnprintf(pairs, sizeof pairs, settings, arguments);
    va_end(arguments);
    rlcore_config *config = make_config(context, algorithm, "%s", pairs);
    rlcore_agent *agent = create_agent(context, config);
    rlcore_config_destroy(config);
    return agent;
}

rlcore_agent *create_agent(rlcore_context *context, const rlcore_config *config)
{
    rlcore_agent *agent;
    assert_ok(rlcore_agent_create(context, config, &agent));
    return agent;
}

rlcore_policy *create_policy(const rlcore_agent *agent)
{
    rlcore_policy *policy;
    assert_ok(rlcore_policy_create(NULL, agent, &policy));
    return policy;
}

bool is_clone(const rlcore_config *config)
{
    return !strcmp(rlcore_config_kind(config), "bc");
}

bool is_taught(const rlcore_config *config)
{
    double size;
    assert_ok(rlcore_config_get_number(config, "demonstration_size", &size));
    return is_clone(config) || (size > 0 && size <= HOST_TAUGHT_SIZE);
}

bool has_setting(const rlcore_config *config, const char *key)
{
    char value[RLCORE_TEXT_CAPACITY];
    return rlcore_config_get(config, key, value, sizeof value) == RLCORE_OK;
}

void set_known(rlcore_config *config, const char *pairs)
{
    char key[64], value[64];
    for (int used = 0; sscanf(pairs, " %63[^=]=%63s%n", key, value, &used) == 2; pairs += used)
        if (has_setting(config, key)) assert_ok(rlcore_config_set(config, key, value));
}

int32_t learn_all(rlcore_agent *agent)
{
    int32_t updates;
    assert_ok(rlcore_agent_learn(agent, RLCORE_NO_LIMIT, RLCORE_NO_LIMIT, &updates));
    return updates;
}

uint64_t weights_hash(const rlcore_agent *agent)
{
    uint64_t hash;
    assert_ok(rlcore_agent_weights_hash(agent, &hash));
    return hash;
}

uint64_t state_hash(rlcore_agent *agent)
{
    rlc_hasher hasher = rlc_hasher_start();
    rlc_agent_visit(agent, true, &hasher.visitor);
    return hasher.hash;
}

typedef struct weight_access {
    rlc_visitor visitor;
    const char *part;
    int32_t count, found;
    const float *source;
    float *destination;
} weight_access;

static rlcore_status access_array(rlc_visitor *visitor, const char *name, const rlc_array *array)
{
    weight_access *self = (weight_access *)visitor;
    if (!strstr(name, self->part)) return RLCORE_OK;
    if (self->destination) rlc_array_read(array, 0, self->count, self->destination);
    for (int64_t i = 0; i < rlc_array_count(array) && !self->destination; i++)
        rlc_array_write(array, i, 1, &(float){i < self->count ? self->source[i] : 0});
    self->found++;
    return RLCORE_OK;
}

static void access_weights(const rlcore_agent *agent, weight_access access)
{
    access.visitor.visit = access_array;
    rlc_learner_visit_weights(agent->learner, &access.visitor);
    if (!access.found) fail_test("no array's name contains \"%s\"", access.part);
}

void set_weights(rlcore_agent *agent, const char *part, int32_t count, const float *values)
{
    access_weights(agent, (weight_access){.part = part, .count = count, .source = values});
}

void get_weights(const rlcore_agent *agent, const char *part, int32_t count, float *values)
{
    access_weights(agent, (weight_access){.part = part, .count = count, .destination = values});
}

bool learns_values(rlcore_agent *agent)
{
    /* Ones are valid as floats, bytes and masks alike. */
    float row[64], value;
    for (int32_t i = 0; i < RLC_COUNT_OF(row); i++) row[i] = 1;
    const rlcore_status status = rlcore_agent_values(agent, 1, row, &value);
    if (status) assert_refused(status, RLCORE_ERROR_ARGUMENT, "learns no values");
    return !status;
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
    for (int32_t kind = 0; kind < RLC_PIECE_KINDS; kind++)
        agent->learner->driver.expected[kind] = (rlc_piece_timing){1000000000, .confirmed = true};
    assert_ok(rlcore_agent_learn(agent, RLCORE_NO_LIMIT, 1, NULL));
}
