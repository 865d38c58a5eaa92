#include "policy/policy.h"

#include "base/system/float_mode.h"
#include "policy/description.h"
#include "policy/kind.h"

#include <float.h>

#define SETTING(...) RLC_SETTING(rlc_policy_settings, __VA_ARGS__)
static const rlc_setting table[] = {
    SETTING(algorithm, RLC_TEXT, "", 0, 0, "The algorithm that trained the policy"),
    SETTING(slots, RLC_INTEGER, "1", 1, RLC_MAX_SLOTS, "Episodes that can run at once", .changeable = true),
    SETTING(seed, RLC_SEED, "0", 0, 0, "Seed of sampled actions", .changeable = true),
    SETTING(sample, RLC_SWITCH, "false", 0, 0, "Draw each action, rather than take the best", .changeable = true),
    SETTING(sample_epsilon, RLC_NUMBER, "0.05", 0, 1, "Chance that a sampling DQN or PQN policy acts at random",
            .changeable = true, .needs = "algorithm=dqn|algorithm=pqn"),
    SETTING(sample_noise, RLC_NUMBER, "0.1", 0, 100,
            "Deviation of a sampling DDPG or TD3 policy, in halves of an action's range", .changeable = true,
            .needs = "algorithm=ddpg|algorithm=td3"),
    SETTING(
        temperature, RLC_NUMBER, "1", 0.01, 1000,
        "How freely it draws: 1 as it was trained, less is steadier, and more plays worse; any but 1 implies sample",
        .changeable = true, .before = "1"),
    SETTING(rating, RLC_NUMBER, "0", -1e9, 1e9,
            "Its strength as an Elo rating, if matches against past selves gave it one; else 0", .before = "0"),
    {0},
};

const rlc_schema rlc_policy_schema = {
    "policy", sizeof(rlc_policy_settings), {RLC_BEHAVIOUR_TABLES, {rlc_dueling_table, 0}, {table, 0}}, NULL};

rlcore_status rlcore_policy_config_create(rlcore_context *context, rlcore_config **out)
{
    return rlc_config_create(context, &rlc_policy_schema, out);
}

static void seed_slots(rlcore_policy *policy)
{
    rlc_selector_seed(&policy->selector, policy->settings->seed, RLC_STREAM_POLICY);
}

static rlcore_status build(rlcore_policy *policy, const rlcore_config *config)
{
    RLC_TRY(rlc_config_convert(policy->context, &rlc_policy_schema, config, &policy->config));
    policy->settings = policy->config->values;
    if (config->schema != &rlc_policy_schema)
        RLC_TRY(rlcore_config_set(policy->config, "algorithm", config->schema->kind));
    rlc_head head;
    RLC_TRY(rlc_prepare_acting(policy->settings->algorithm, &policy->settings->behaviour, &policy->encoder, &head));
    policy->units = (rlc_value_units){0, 1};
    RLC_NEW_BULK(policy->context, policy->encoder.normal, rlc_encoder_normal_size(&policy->encoder));
    const rlc_network_spec spec = rlc_head_network(head, &policy->encoder);
    RLC_TRY(rlc_network_create(policy->context, &spec, &policy->network));
    RLC_TRY(rlc_selector_init(&policy->selector, policy->context, &policy->encoder, policy->network, head,
                              policy->settings->slots, true));
    seed_slots(policy);
    return RLCORE_OK;
}

rlcore_status rlc_policy_create_blank(const rlcore_context *context, const rlcore_config *config, rlcore_policy **out)
{
    RLC_CLEAR_OUT(out);
    rlcore_policy *policy;
    RLC_NEW(context, policy, 1);
    policy->context = context;
    const rlc_float_mode host_mode = rlc_float_enter();
    const rlcore_status status = build(policy, config);
    rlc_float_leave(host_mode);
    if (status)
        rlcore_policy_destroy(policy);
    else
        *out = policy;
    return status;
}

rlcore_status rlc_policy_create_like(const rlcore_context *context, const rlcore_config *config,
                                     const rlc_selector *source, rlc_value_units units, const char *space_description,
                                     rlcore_policy **out)
{
    RLC_TRY(rlc_network_fetch(source->network));
    RLC_TRY(rlc_policy_create_blank(context, config, out));
    rlc_selector_copy_weights(&(*out)->selector, source);
    (*out)->units = units;
    const rlcore_status status = rlc_description_set(context, &(*out)->space_description, space_description);
    if (status) {
        rlcore_policy_destroy(*out);
        *out = NULL;
    }
    return status;
}

rlcore_status rlcore_policy_copy(rlcore_context *context, const rlcore_policy *policy, rlcore_policy **out)
{
    RLC_CLEAR_OUT(out);
    RLC_REQUIRE(policy);
    return rlc_policy_create_like(context, policy->config, &policy->selector, policy->units, policy->space_description,
                                  out);
}

void rlcore_policy_destroy(rlcore_policy *policy)
{
    if (!policy) return;
    rlc_selector_free(&policy->selector);
    rlcore_network_destroy(policy->network);
    rlc_free(policy->context, policy->encoder.normal);
    rlc_free(policy->context, policy->space_description);
    rlcore_config_destroy(policy->config);
    rlc_free(policy->context, policy);
}

/* A masked option keeps its lowest score. */
static void convert_q_values(rlc_value_units units, float *scores, int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        if (scores[i] != -FLT_MAX) scores[i] = units.offset + units.size * scores[i];
}

static bool samples(const rlc_policy_settings *settings)
{
    return settings->sample || settings->temperature != 1;
}

static rlc_exploration exploration_of(const rlcore_policy *policy)
{
    const rlc_policy_settings *settings = policy->settings;
    const double temperature = settings->temperature;
    const double epsilon =
        temperature == 1 ? settings->sample_epsilon : 1 - rlc_pow(1 - settings->sample_epsilon, temperature);
    return (rlc_exploration){.sample = samples(settings),
                             .epsilon = policy->selector.head == RLC_HEAD_Q ? (float)epsilon : 0,
                             .noise = (float)(settings->sample_noise * temperature),
                             .temperature = temperature == 1 ? 0 : (float)temperature};
}

static rlcore_status act(rlcore_policy *policy, int32_t count, const int32_t *slots, const void *observations,
                         float *actions, float *scores)
{
    rlc_selector *selector = &policy->selector;
    const rlc_spaces *spaces = &policy->encoder.spaces;
    const rlc_policy_settings *settings = policy->settings;
    const bool needs_slots = samples(settings) || settings->behaviour.frame_stack > 1 || selector->memory_size;
    if (needs_slots || slots || count < 0) RLC_TRY(rlc_selector_check_slots(selector, count, slots));
    RLC_TRY(rlc_check_observations(spaces, count, slots, observations));

    const rlc_exploration exploration = exploration_of(policy);
    /* Only a policy that needs no slots can have more rows than one evaluation holds. */
    for (int32_t first = 0, rows; first < count; first += rows) {
        rows = rlc_min(selector->capacity, count - first);
        RLC_TRY(rlc_selector_act(selector, &(rlc_acting){rows, slots, rlc_row_at(spaces, observations, first),
                                                         exploration, actions + (int64_t)first * spaces->action_size,
                                                         scores ? scores + (int64_t)first * spaces->options : NULL}));
    }
    if (scores && selector->head == RLC_HEAD_Q)
        convert_q_values(policy->units, scores, (int64_t)count * spaces->options);
    return RLCORE_OK;
}

static rlcore_status act_in_our_mode(rlcore_policy *policy, int32_t count, const int32_t *slots,
                                     const void *observations, float *actions, float *scores)
{
    RLC_REQUIRE(policy);
    if (count == 0) return RLCORE_OK;
    RLC_REQUIRE(actions);
    const rlc_float_mode host_mode = rlc_float_enter();
    const bool simple = count == 1 && observations && !scores && !samples(policy->settings) &&
                        (!slots || (*slots >= 0 && *slots < policy->selector.slots));
    const rlcore_status status = simple && rlc_selector_take_best(&policy->selector, observations, actions)
                                     ? RLCORE_OK
                                     : act(policy, count, slots, observations, actions, scores);
    rlc_float_leave(host_mode);
    return status;
}

rlcore_status rlcore_policy_act(rlcore_policy *policy, int32_t count, const int32_t *slots, const void *observations,
                                float *actions)
{
    return act_in_our_mode(policy, count, slots, observations, actions, NULL);
}

rlcore_status rlcore_policy_act_with_scores(rlcore_policy *policy, int32_t count, const int32_t *slots,
                                            const void *observations, float *actions, float *scores)
{
    RLC_REQUIRE(policy);
    RLC_REQUIRE(scores);
    if (!policy->encoder.spaces.choices)
        return rlc_fail(RLCORE_ERROR_ARGUMENT, "the policy has no discrete_actions, so there are no options to score");
    return act_in_our_mode(policy, count, slots, observations, actions, scores);
}

rlcore_status rlcore_policy_score_size(const rlcore_policy *policy, int32_t *score_floats)
{
    RLC_REQUIRE(policy);
    RLC_REQUIRE(score_floats);
    *score_floats = policy->encoder.spaces.options;
    return RLCORE_OK;
}

rlcore_status rlcore_policy_reset(rlcore_policy *policy, int32_t count, const int32_t *slots)
{
    RLC_REQUIRE(policy);
    RLC_TRY(rlc_selector_check_slots(&policy->selector, count, slots));
    for (int32_t i = 0; i < count; i++) rlc_selector_reset(&policy->selector, rlc_slot_at(slots, i));
    return RLCORE_OK;
}

const rlcore_config *rlcore_policy_config(const rlcore_policy *policy)
{
    return policy ? policy->config : NULL;
}

rlcore_status rlcore_policy_set_space_description(rlcore_policy *policy, const char *text)
{
    RLC_REQUIRE(policy);
    RLC_REQUIRE(text);
    return rlc_description_set(policy->context, &policy->space_description, text);
}

const char *rlcore_policy_space_description(const rlcore_policy *policy)
{
    return policy && policy->space_description ? policy->space_description : "";
}

static rlcore_status resize(rlcore_policy *policy)
{
    rlc_selector resized;
    const rlc_float_mode host_mode = rlc_float_enter();
    const rlcore_status status = rlc_selector_init(&resized, policy->context, &policy->encoder, policy->network,
                                                   policy->selector.head, policy->settings->slots, true);
    rlc_float_leave(host_mode);
    rlc_selector_free(status ? &resized : &policy->selector);
    if (!status) policy->selector = resized;
    policy->settings->slots = policy->selector.slots;
    return status;
}

/* Choices among a list's entries grow and shrink with it. */
static rlcore_status take_room(rlcore_policy *policy, const char *entities)
{
    const rlc_spaces *spaces = &policy->encoder.spaces;
    rlc_space_settings *settings = &policy->settings->behaviour.spaces;
    rlc_lists lists;
    RLC_TRY(rlcore_config_set(policy->config, "entities", entities));
    RLC_TRY(rlc_lists_parse(settings->entities, 0, &lists));
    bool same = lists.count == spaces->lists.count;
    for (int32_t i = 0; same && i < lists.count; i++) same = lists.at[i].floats == spaces->lists.at[i].floats;
    if (!same)
        return rlc_fail(RLCORE_ERROR_ARGUMENT,
                        "entities is \"%s\", but a policy keeps its number of lists, %d, and the floats in "
                        "their entries; only their room can change",
                        settings->entities, spaces->lists.count);
    for (int32_t i = 0; i < spaces->choices; i++) {
        const int32_t list = rlc_spaces_list_of(spaces, i);
        if (list >= 0) settings->discrete_actions.at[i] = rlc_spaces_plain_options(spaces, i) + lists.at[list].room;
    }
    float *normal = policy->encoder.normal;
    RLC_TRY(rlc_encoder_init(&policy->encoder, &policy->settings->behaviour));
    policy->encoder.normal = normal;
    RLC_TRY(resize(policy));
    seed_slots(policy);
    return RLCORE_OK;
}

static rlcore_status change_room(rlcore_policy *policy, const char *entities)
{
    const rlc_space_settings settings = policy->settings->behaviour.spaces;
    const rlc_encoder encoder = policy->encoder;
    const rlcore_status status = take_room(policy, entities);
    if (!status) return RLCORE_OK;
    policy->settings->behaviour.spaces = settings;
    policy->encoder = encoder;
    return status;
}

rlcore_status rlcore_policy_set(rlcore_policy *policy, const char *key, const char *value)
{
    RLC_REQUIRE(policy);
    if (key && rlc_same_name(key, "entities")) return change_room(policy, value);
    RLC_TRY(rlc_check_needs_of_change(policy->config, key, value));
    RLC_TRY(rlc_config_change(policy->config, key, value));
    if (rlc_same_name(key, "slots")) RLC_TRY(resize(policy));
    if (rlc_same_name(key, "slots") || rlc_same_name(key, "seed")) seed_slots(policy);
    return RLCORE_OK;
}

rlcore_status rlcore_policy_row_sizes(const rlcore_policy *policy, int32_t *observation_bytes, int32_t *action_floats)
{
    RLC_REQUIRE(policy);
    return rlc_spaces_row_sizes(&policy->encoder.spaces, observation_bytes, action_floats);
}

rlcore_status rlcore_policy_weights_hash(const rlcore_policy *policy, uint64_t *hash)
{
    RLC_REQUIRE(policy);
    RLC_REQUIRE(hash);
    rlc_hasher hasher = rlc_hasher_start();
    rlc_visit_network(policy->network, "policy", &hasher.visitor);
    *hash = hasher.hash;
    return RLCORE_OK;
}

void rlc_policy_visit(rlcore_policy *policy, rlc_visitor *visitor)
{
    rlc_visit_network(policy->network, "policy", visitor);
    rlc_encoder_visit(&policy->encoder, visitor);
    if (policy->selector.head == RLC_HEAD_Q) rlc_visit_units(&policy->units, visitor);
}
