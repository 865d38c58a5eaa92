/* Each loader first makes its object without the large arrays, to check that the file really holds the networks that
 * its settings describe. Only then does it allocate them. */
#include "algos/files/files.h"

#include "algos/agent.h"
#include "algos/policy.h"

#include <string.h>

static bool is_of_kind(const rlcore_file *file, const char *kind)
{
    const char *found = rlcore_file_metadata(file, "kind");
    return found && !strcmp(found, kind);
}

/* On failure, `config` must still be destroyed. */
static rlcore_status read_config(const rlcore_context *context, const rlcore_file *file, const char *kind,
                                 rlcore_config **config)
{
    RLC_TRY(rlc_file_expect(file, kind));
    const rlc_algorithm *algorithm;
    RLC_TRY(rlc_file_blame(file, rlc_algorithm_named(rlcore_file_metadata(file, "algorithm"), &algorithm)));
    RLC_TRY(rlc_config_create(context, is_of_kind(file, RLC_POLICY_KIND) ? &rlc_policy_schema : &algorithm->schema,
                              config));
    return rlc_file_read_settings(file, *config);
}

static rlcore_context measuring_context(const rlcore_context *context, int64_t *measured)
{
    rlcore_context measuring = *rlc_context_or_default(context);
    measuring.measured = measured;
    return measuring;
}

static void visit_agent_weights(void *agent, rlc_visitor *visitor)
{
    rlc_learner_visit_weights(((rlcore_agent *)agent)->learner, visitor);
}

static void visit_agent(void *agent, rlc_visitor *visitor)
{
    rlc_agent_visit(agent, true, visitor);
}

static rlcore_status make_agent(const rlcore_context *context, const rlcore_file *file, const rlcore_config *config,
                                rlcore_agent **out)
{
    rlcore_agent *agent;
    RLC_TRY(rlc_file_blame(file, rlc_agent_create(context, config, &agent)));
    const rlcore_status status = rlc_measuring(context) ? rlc_file_check_state(file, visit_agent_weights, agent)
                                                        : rlc_file_read_state(file, visit_agent, agent);
    if (status || !out)
        rlcore_agent_destroy(agent);
    else
        *out = agent;
    return status;
}

rlcore_status rlc_agent_from_file(const rlcore_context *context, const rlcore_file *file, rlcore_agent **out)
{
    RLC_CLEAR_OUT(out);
    if (is_of_kind(file, RLC_POLICY_KIND))
        return rlc_fail(RLCORE_ERROR_FORMAT, "the file holds a policy, but a checkpoint is needed; load it with "
                                             "rlcore_policy_load, and train on with rlcore_agent_adopt_policy");
    const rlcore_context measuring = measuring_context(context, &(int64_t){0});
    rlcore_config *config = NULL;
    rlcore_status status = read_config(context, file, RLC_CHECKPOINT_KIND, &config);
    if (!status) status = make_agent(&measuring, file, config, NULL);
    if (!status) status = make_agent(context, file, config, out);
    rlcore_config_destroy(config);
    return status;
}

static void visit_policy_weights(void *policy, rlc_visitor *visitor)
{
    rlc_visit_network(((rlcore_policy *)policy)->network, "policy", visitor);
}

static void visit_policy(void *policy, rlc_visitor *visitor)
{
    rlc_policy_visit(policy, visitor);
}

static rlcore_status make_policy(const rlcore_context *context, const rlcore_file *file, const rlcore_config *config,
                                 rlcore_policy **out)
{
    rlcore_policy *policy;
    RLC_TRY(rlc_file_blame(file, rlc_policy_create_blank(context, config, &policy)));
    const rlcore_status status = rlc_measuring(context) ? rlc_file_check_state(file, visit_policy_weights, policy)
                                                        : rlc_file_read_state(file, visit_policy, policy);
    if (status || !out)
        rlcore_policy_destroy(policy);
    else
        *out = policy;
    return status;
}

/* A checkpoint holds a policy's arrays under the same names, so the rest of it need not be loaded. */
rlcore_status rlc_policy_from_file(const rlcore_context *context, const rlcore_file *file, rlcore_policy **out)
{
    RLC_CLEAR_OUT(out);
    const char *kind = is_of_kind(file, RLC_CHECKPOINT_KIND) ? RLC_CHECKPOINT_KIND : RLC_POLICY_KIND;
    const rlcore_context measuring = measuring_context(context, &(int64_t){0});
    rlcore_config *config = NULL;
    rlcore_status status = read_config(context, file, kind, &config);
    if (!status) status = make_policy(&measuring, file, config, NULL);
    if (!status) status = make_policy(context, file, config, out);
    rlcore_config_destroy(config);
    return status;
}

static rlcore_status close_after(rlcore_status status, rlcore_file *file)
{
    rlcore_file_destroy(file);
    return status;
}

rlcore_status rlcore_agent_load(rlcore_context *context, const char *path, rlcore_agent **out)
{
    RLC_CLEAR_OUT(out);
    rlcore_file *file;
    RLC_TRY(rlcore_file_open(context, path, &file));
    return close_after(rlc_agent_from_file(context, file, out), file);
}

rlcore_status rlcore_agent_load_memory(rlcore_context *context, const void *bytes, int64_t size, rlcore_agent **out)
{
    RLC_CLEAR_OUT(out);
    rlcore_file *file;
    RLC_TRY(rlcore_file_open_memory(context, bytes, size, &file));
    return close_after(rlc_agent_from_file(context, file, out), file);
}

rlcore_status rlcore_policy_load(rlcore_context *context, const char *path, rlcore_policy **out)
{
    RLC_CLEAR_OUT(out);
    rlcore_file *file;
    RLC_TRY(rlcore_file_open(context, path, &file));
    return close_after(rlc_policy_from_file(context, file, out), file);
}

rlcore_status rlcore_policy_load_memory(rlcore_context *context, const void *bytes, int64_t size, rlcore_policy **out)
{
    RLC_CLEAR_OUT(out);
    rlcore_file *file;
    RLC_TRY(rlcore_file_open_memory(context, bytes, size, &file));
    return close_after(rlc_policy_from_file(context, file, out), file);
}
