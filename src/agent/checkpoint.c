#include "agent/checkpoint.h"

#include "agent/agent.h"
#include "algos/list.h"
#include "base/system/float_mode.h"
#include "io/safetensors.h"
#include "learner/state.h"
#include "policy/description.h"

static void visit_whole(void *agent, rlc_visitor *visitor)
{
    rlc_agent_visit(agent, true, visitor);
}

static void visit_without_replay(void *agent, rlc_visitor *visitor)
{
    rlc_agent_visit(agent, false, visitor);
}

/* A walk that does not load changes no result, so the cast that drops const is safe. */
rlcore_status rlc_agent_describe(const rlcore_agent *agent, rlcore_save_flags flags, rlc_saved_state *state)
{
    RLC_TRY(rlc_agent_require_learner(agent, "be saved"));
    RLC_TRY(rlc_check_integer("flags", flags, 0, RLCORE_SAVE_WITHOUT_REPLAY));
    *state = (rlc_saved_state){
        .context = agent->context,
        .kind = RLC_CHECKPOINT_KIND,
        .algorithm = agent->algorithm->schema.kind,
        .settings = agent->config,
        .visit = flags & RLCORE_SAVE_WITHOUT_REPLAY ? visit_without_replay : visit_whole,
        .object = (rlcore_agent *)agent,
        .space_description = agent->space_description,
    };
    return RLCORE_OK;
}

rlcore_status rlc_agent_save(const rlcore_agent *agent, rlcore_save_flags flags, rlc_attachment attachment,
                             const char *path)
{
    rlc_saved_state state;
    RLC_TRY(rlc_agent_describe(agent, flags, &state));
    state.attachment = attachment;
    return rlc_state_save(&state, path);
}

rlcore_status rlcore_agent_save(const rlcore_agent *agent, const char *path)
{
    return rlcore_agent_save_with(agent, 0, path);
}

rlcore_status rlcore_agent_save_with(const rlcore_agent *agent, rlcore_save_flags flags, const char *path)
{
    return rlc_agent_save(agent, flags, (rlc_attachment){0}, path);
}

rlcore_status rlcore_agent_save_memory(const rlcore_agent *agent, rlcore_save_flags flags, void *bytes,
                                       int64_t capacity, int64_t *size)
{
    rlc_saved_state state;
    RLC_TRY(rlc_agent_describe(agent, flags, &state));
    return rlc_state_save_memory(&state, bytes, capacity, size);
}

static rlcore_status create(const rlcore_context *context, const rlcore_config *config, void **out)
{
    rlcore_agent *agent;
    RLC_TRY(rlc_agent_create(context, config, &agent));
    *out = agent;
    return RLCORE_OK;
}

static void destroy(void *agent)
{
    rlcore_agent_destroy(agent);
}

static void visit_weights(void *agent, rlc_visitor *visitor)
{
    rlc_learner_visit_weights(((rlcore_agent *)agent)->learner, visitor);
}

rlcore_status rlc_agent_from_file(const rlcore_context *context, const rlcore_file *file, rlcore_agent **out)
{
    static const rlc_loadable loadable = {create, destroy, visit_weights, visit_whole};
    RLC_CLEAR_OUT(out);
    if (rlc_file_is(file, RLC_POLICY_KIND))
        return rlc_fail(RLCORE_ERROR_FORMAT, "the file holds a policy, but a checkpoint is needed; load it with "
                                             "rlcore_policy_load, and train on with rlcore_agent_adopt_policy");
    RLC_TRY(rlc_file_expect(file, RLC_CHECKPOINT_KIND));
    const rlc_algorithm *algorithm;
    RLC_TRY(rlc_file_blame(file, rlc_algorithm_named(rlcore_file_metadata(file, "algorithm"), &algorithm)));
    rlcore_config *config;
    RLC_TRY(rlc_config_create(context, &algorithm->schema, &config));
    void *agent = NULL;
    rlcore_status status = rlc_file_read_settings(file, config);
    if (!status) status = rlc_file_load(context, file, config, &loadable, &agent);
    rlcore_config_destroy(config);
    if (!status) status = rlc_description_load(context, &((rlcore_agent *)agent)->space_description, file);
    RLC_TRY(rlc_agent_hand_over(status, agent, out));
    const rlc_float_mode host_mode = rlc_float_enter();
    if (file->version == 1) rlc_learner_restate_format_1((*out)->learner, (*out)->config->values);
    rlc_float_leave(host_mode);
    return RLCORE_OK;
}

static rlcore_status load_and_close(rlcore_context *context, rlcore_file *file, rlcore_agent **out)
{
    const rlcore_status status = rlc_agent_from_file(context, file, out);
    rlcore_file_destroy(file);
    return status;
}

rlcore_status rlcore_agent_load(rlcore_context *context, const char *path, rlcore_agent **out)
{
    RLC_CLEAR_OUT(out);
    rlcore_file *file;
    RLC_TRY(rlcore_file_open(context, path, &file));
    return load_and_close(context, file, out);
}

rlcore_status rlcore_agent_load_memory(rlcore_context *context, const void *bytes, int64_t size, rlcore_agent **out)
{
    RLC_CLEAR_OUT(out);
    rlcore_file *file;
    RLC_TRY(rlcore_file_open_memory(context, bytes, size, &file));
    return load_and_close(context, file, out);
}
