#include "policy/file.h"

#include "io/safetensors.h"
#include "policy/description.h"
#include "policy/kind.h"
#include "policy/policy.h"

static void visit(void *policy, rlc_visitor *visitor)
{
    rlc_policy_visit(policy, visitor);
}

/* A walk that does not load changes nothing, so the cast that drops const is safe. */
static rlc_saved_state describe(const rlcore_policy *policy, rlc_attachment attachment)
{
    return (rlc_saved_state){
        policy->context,         RLC_POLICY_KIND, policy->settings->algorithm, policy->config, visit,
        (rlcore_policy *)policy, attachment,      policy->space_description};
}

rlcore_status rlc_policy_save(const rlcore_policy *policy, rlc_attachment attachment, const char *path)
{
    RLC_REQUIRE(policy);
    const rlc_saved_state state = describe(policy, attachment);
    return rlc_state_save(&state, path);
}

rlcore_status rlcore_policy_save(const rlcore_policy *policy, const char *path)
{
    return rlc_policy_save(policy, (rlc_attachment){0}, path);
}

rlcore_status rlcore_policy_save_memory(const rlcore_policy *policy, void *bytes, int64_t capacity, int64_t *size)
{
    RLC_REQUIRE(policy);
    const rlc_saved_state state = describe(policy, (rlc_attachment){0});
    return rlc_state_save_memory(&state, bytes, capacity, size);
}

static rlcore_status create(const rlcore_context *context, const rlcore_config *config, void **out)
{
    rlcore_policy *policy;
    RLC_TRY(rlc_policy_create_blank(context, config, &policy));
    *out = policy;
    return RLCORE_OK;
}

static void destroy(void *policy)
{
    rlcore_policy_destroy(policy);
}

static void visit_weights(void *policy, rlc_visitor *visitor)
{
    rlc_visit_network(((rlcore_policy *)policy)->network, "policy", visitor);
}

static void visit_rating(void *policy, rlc_visitor *visitor)
{
    rlc_visit_finite(visitor, "pool.rating", &((rlcore_policy *)policy)->settings->rating, 1);
}

/* A checkpoint holds a policy's settings and arrays under the same names, so the rest of it need not be read. */
rlcore_status rlc_policy_from_file(const rlcore_context *context, const rlcore_file *file, rlcore_policy **out)
{
    static const rlc_loadable loadable = {create, destroy, visit_weights, visit};
    RLC_CLEAR_OUT(out);
    const bool checkpoint = rlc_file_is(file, RLC_CHECKPOINT_KIND);
    RLC_TRY(rlc_file_expect(file, checkpoint ? RLC_CHECKPOINT_KIND : RLC_POLICY_KIND));
    RLC_TRY(rlc_file_blame(file, rlc_algorithm_index(rlcore_file_metadata(file, "algorithm"), &(int32_t){0})));
    rlcore_config *config;
    RLC_TRY(rlc_config_create(context, &rlc_policy_schema, &config));
    void *policy = NULL;
    rlcore_status status = (checkpoint ? rlc_file_read_some_settings : rlc_file_read_settings)(file, config);
    if (!status) status = rlc_file_load(context, file, config, &loadable, &policy);
    rlcore_config_destroy(config);
    if (!status && rlc_file_find(file, "pool.rating")) status = rlc_file_read_state(file, visit_rating, policy);
    if (!status) status = rlc_description_load(context, &((rlcore_policy *)policy)->space_description, file);
    if (status)
        rlcore_policy_destroy(policy);
    else
        *out = policy;
    return status;
}

static rlcore_status load_and_close(rlcore_context *context, rlcore_file *file, rlcore_policy **out)
{
    const rlcore_status status = rlc_policy_from_file(context, file, out);
    rlcore_file_destroy(file);
    return status;
}

rlcore_status rlcore_policy_load(rlcore_context *context, const char *path, rlcore_policy **out)
{
    RLC_CLEAR_OUT(out);
    rlcore_file *file;
    RLC_TRY(rlcore_file_open(context, path, &file));
    return load_and_close(context, file, out);
}

rlcore_status rlcore_policy_load_memory(rlcore_context *context, const void *bytes, int64_t size, rlcore_policy **out)
{
    RLC_CLEAR_OUT(out);
    rlcore_file *file;
    RLC_TRY(rlcore_file_open_memory(context, bytes, size, &file));
    return load_and_close(context, file, out);
}
