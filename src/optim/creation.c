/* An optimizer's settings and creation, and its public handle. */
#include "optim/groups.h"

#include "base/config.h"

#define MAX_GROUPS 4096
#define MAX_RATE 10
#define MAX_DECAY 0.999999

static const char *const kind_names[] = {"adam", "adamw", "sgd", "rmsprop", NULL};

#define SETTING(...) RLC_SETTING(rlc_optimizer_settings, __VA_ARGS__)
const rlc_setting rlc_optimizer_table[] = {
    SETTING(optimizer, RLC_CHOICE, "adam", 0, 0, "The rule that turns gradients into steps", .choices = kind_names),
    SETTING(learning_rate, RLC_NUMBER, "0.001", 0, MAX_RATE, "The size of the optimizer's steps", .changeable = true),
    SETTING(max_gradient_norm, RLC_NUMBER, "0", 0, 1e18, "Longer gradients are scaled down to this; 0 for no clipping",
            .changeable = true),
    SETTING(beta1, RLC_NUMBER, "0.9", 0, MAX_DECAY, "Adam's decay of the mean gradient",
            .needs = "optimizer=adam|optimizer=adamw"),
    SETTING(beta2, RLC_NUMBER, "0.999", 0, MAX_DECAY, "Adam's decay of the mean squared gradient",
            .needs = "optimizer=adam|optimizer=adamw"),
    SETTING(optimizer_eps, RLC_NUMBER, "1e-8", 1e-16, 10, "Keeps Adam's and RMSprop's divisor off zero",
            .needs = "optimizer!=sgd"),
    SETTING(
        weight_decay, RLC_NUMBER, "0", -1, 10,
        "Pulls weights to zero: directly in AdamW, else through the gradient; -1 for 0.06 in PQN with AdamW, else 0",
        .changeable = true),
    SETTING(momentum, RLC_NUMBER, "0", 0, MAX_DECAY, "The share of its last step that SGD repeats",
            .needs = "optimizer=sgd"),
    SETTING(rmsprop_decay, RLC_NUMBER, "0.99", 0, MAX_DECAY, "RMSprop's decay of the mean squared gradient",
            .needs = "optimizer=rmsprop"),
    SETTING(eps_inside_root, RLC_SWITCH, "false", 0, 0,
            "Whether RMSprop adds eps inside the root, like TensorFlow and Optax, or outside, like PyTorch",
            .needs = "optimizer=rmsprop"),
    {0},
};

static const rlc_schema schema = {"optimizer", sizeof(rlc_optimizer_settings), {{rlc_optimizer_table, 0}}, NULL};

/* ---- Creation ---------------------------------------------------------------------------------------------------- */

rlcore_status rlc_optimizer_create(const rlcore_context *context, const rlc_optimizer_settings *settings,
                                   rlcore_optimizer **out)
{
    RLC_CLEAR_OUT(out);
    const rlc_kernels *kernels;
    RLC_TRY(rlc_kernels_choose(context, &kernels));
    RLC_NEW(context, *out, 1);
    rlc_context_count_user(context, 1);
    **out = (rlcore_optimizer){.context = context, .kernels = kernels->optimizer, .settings = settings};
    return RLCORE_OK;
}

static void destroy_group(const rlcore_context *context, rlc_group *each)
{
    rlc_resident_destroy(each->resident_first);
    rlc_resident_destroy(each->resident_second);
    rlc_free(context, each->first);
    rlc_free(context, each->second);
    rlc_free(context, each->squares);
    rlc_free(context, each);
}

static rlcore_status allocate_moments(const rlcore_optimizer *optimizer, rlc_group *added)
{
    const rlc_optimizer_settings *settings = optimizer->settings;
    added->blocks = (int32_t)((added->parameters->span + RLC_BLOCK - 1) / RLC_BLOCK);
    RLC_NEW_BULK(optimizer->context, added->squares, added->blocks);
    if (rlc_is_adam(settings) || (settings->optimizer == RLC_SGD && settings->momentum > 0))
        RLC_NEW_BULK(optimizer->context, added->first, added->parameters->span);
    if (settings->optimizer != RLC_SGD) RLC_NEW_BULK(optimizer->context, added->second, added->parameters->span);
    return RLCORE_OK;
}

static rlcore_status add_group(rlcore_optimizer *optimizer, const char *what, const rlc_group *model)
{
    if (!model->parameters || !model->parameters->gradients)
        return rlc_fail(RLCORE_ERROR_ARGUMENT, "the %s was not created as trainable", what);
    if (optimizer->steps)
        return rlc_fail(RLCORE_ERROR_ORDER, "the optimizer has stepped; add every %s before its first step", what);
    rlc_group **end = &optimizer->groups;
    for (int32_t count = 1; *end; end = &(*end)->next, count++) {
        if ((*end)->parameters == model->parameters)
            return rlc_fail(RLCORE_ERROR_ARGUMENT, "the optimizer already has this %s", what);
        if (count == MAX_GROUPS)
            return rlc_fail(RLCORE_ERROR_ARGUMENT, "an optimizer takes up to %d networks and tensors", MAX_GROUPS);
    }
    rlc_group *added;
    RLC_NEW(optimizer->context, added, 1);
    *added = *model;
    const rlcore_status status = allocate_moments(optimizer, added);
    if (status) {
        destroy_group(optimizer->context, added);
        return status;
    }
    *end = added;
    optimizer->blocks += added->blocks;
    return RLCORE_OK;
}

rlcore_status rlc_optimizer_add(rlcore_optimizer *optimizer, const char *name, rlcore_network *network,
                                rlcore_network *target)
{
    if (target) RLC_TRY(rlc_network_check_target(target, network));
    const rlc_group model = {name, network, target, .parameters = rlc_network_parameters(network)};
    return add_group(optimizer, "network", &model);
}

rlcore_status rlc_optimizer_place(rlcore_optimizer *optimizer)
{
    for (rlc_group *each = optimizer->groups; each; each = each->next) {
        const rlc_resident *values = each->parameters->resident_values;
        if (!values) continue;
        optimizer->device = values->device;
        RLC_TRY(rlc_resident_create(values->device, each->first, values->count, &each->resident_first));
        RLC_TRY(rlc_resident_create(values->device, each->second, values->count, &each->resident_second));
    }
    return RLCORE_OK;
}

void rlcore_optimizer_destroy(rlcore_optimizer *optimizer)
{
    if (!optimizer) return;
    rlc_context_count_user(optimizer->context, -1);
    for (rlc_group *each = optimizer->groups, *next; each; each = next) {
        next = each->next;
        destroy_group(optimizer->context, each);
    }
    rlcore_config_destroy(optimizer->config);
    rlc_free(optimizer->context, optimizer);
}

/* ---- The public handle ------------------------------------------------------------------------------------------- */

rlcore_status rlcore_optimizer_config_create(rlcore_context *context, rlcore_config **out)
{
    return rlc_config_create(context, &schema, out);
}

rlcore_status rlcore_optimizer_create(rlcore_context *context, const rlcore_config *config, rlcore_optimizer **out)
{
    RLC_CLEAR_OUT(out);
    RLC_TRY(rlc_config_expect(config, &schema));
    RLC_TRY(rlc_check_needs(config));
    rlcore_config *copy;
    RLC_TRY(rlcore_config_copy(context, config, &copy));
    const rlcore_status status = rlc_optimizer_create(context, copy->values, out);
    if (status)
        rlcore_config_destroy(copy);
    else
        (*out)->config = copy;
    return status;
}

rlcore_status rlcore_optimizer_add_network(rlcore_optimizer *optimizer, rlcore_network *network)
{
    RLC_REQUIRE(optimizer);
    RLC_REQUIRE(network);
    return rlc_optimizer_add(optimizer, "network", network, NULL);
}

rlcore_status rlcore_optimizer_add_tensor(rlcore_optimizer *optimizer, rlcore_tensor *tensor)
{
    RLC_REQUIRE(optimizer);
    RLC_REQUIRE(tensor);
    return add_group(optimizer, "tensor", &(rlc_group){.parameters = rlc_tensor_parameters(tensor)});
}

rlcore_status rlcore_optimizer_step(rlcore_optimizer *optimizer, double *gradient_norm)
{
    RLC_REQUIRE(optimizer);
    if (!optimizer->groups) return rlc_fail(RLCORE_ERROR_ORDER, "the optimizer has no network or tensor to move");
    rlc_optimizer_gather(optimizer, &(int64_t){INT64_MAX});
    const double norm = rlc_optimizer_gradient_norm(optimizer);
    if (gradient_norm) *gradient_norm = norm;
    if (!isfinite(norm)) {
        rlc_optimizer_clear(optimizer);
        return rlc_fail(RLCORE_ERROR_NUMERIC, "the gradient's norm is %s, but must be at most 1e19; no weight moved",
                        rlc_number_text(norm).text);
    }
    rlc_optimizer_apply(optimizer, optimizer->settings->learning_rate, 0, &(int64_t){INT64_MAX});
    rlc_optimizer_clear(optimizer);
    return RLCORE_OK;
}

rlcore_status rlcore_optimizer_clear(rlcore_optimizer *optimizer)
{
    RLC_REQUIRE(optimizer);
    rlc_optimizer_clear(optimizer);
    return RLCORE_OK;
}

rlcore_status rlcore_optimizer_set(rlcore_optimizer *optimizer, const char *key, const char *value)
{
    RLC_REQUIRE(optimizer);
    return rlc_config_change(optimizer->config, key, value);
}

rlcore_status rlcore_optimizer_set_learning_rate(rlcore_optimizer *optimizer, double learning_rate)
{
    RLC_REQUIRE(optimizer);
    RLC_TRY(rlc_check_number("learning_rate", learning_rate, 0, MAX_RATE));
    ((rlc_optimizer_settings *)optimizer->config->values)->learning_rate = learning_rate;
    return RLCORE_OK;
}
