/* Lists of entities, as a host sees them. */
#include "base/maths.h"
#include "host/cases.h"
#include "host/host.h"

#include <string.h>

/* A row is three features, then a list with room for four entries of two floats, then one for two entries of one. */
#define LISTS "entities=4x2,2x1 entity_width=18 "
enum { FIRST = 3, SECOND = FIRST + 9, ROW = SECOND + 3, MOST_OUTPUTS = 16 };

typedef struct row {
    float at[HOST_ROW_FLOATS];
} row;

static const row usual = {{0.5F, -1, 2, 3, 1, 0.2F, -0.7F, 1.5F, 0.1F, -0.3F, NAN, NAN, 2, 0.9F, -0.4F}};
static const row reordered = {{0.5F, -1, 2, 3, 0.1F, -0.3F, 1, 0.2F, -0.7F, 1.5F, 1e30F, 7, 2, -0.4F, 0.9F}};

static rlcore_agent *played(const rlcore_config *config)
{
    rlcore_agent *agent = create_agent(NULL, config);
    fake_host h = host_start(1);
    assert_ok(host_play(&h, agent, 400));
    return agent;
}

/* The continuous values of a policy that has only those, and otherwise its scores. */
typedef struct outputs {
    int32_t count;
    float at[MOST_OUTPUTS];
} outputs;

static outputs outputs_of(rlcore_policy *policy, const row *seen)
{
    outputs out = {0};
    int32_t row_bytes;
    float action[MOST_OUTPUTS];
    assert_ok(rlcore_policy_reset(policy, 1, NULL));
    assert_ok(rlcore_policy_score_size(policy, &out.count));
    if (out.count) {
        assert_ok(rlcore_policy_act_with_scores(policy, 1, NULL, seen->at, action, out.at));
    } else {
        assert_ok(rlcore_policy_row_sizes(policy, &row_bytes, &out.count));
        assert_ok(rlcore_policy_act(policy, 1, NULL, seen->at, out.at));
    }
    return out;
}

static double distance(outputs a, outputs b)
{
    double sum = 0;
    for (int32_t i = 0; i < rlc_min(a.count, b.count); i++) sum += a.at[i] == b.at[i] ? 0 : fabsf(a.at[i] - b.at[i]);
    return sum;
}

static void check_order(rlcore_config *config)
{
    rlcore_agent *agent = played(config);
    rlcore_policy *policy = create_policy(agent);
    const outputs want = outputs_of(policy, &usual);
    assert_near(distance(outputs_of(policy, &reordered), want), 0, 1e-4);
    for (int32_t at = FIRST; at < ROW; at++) {
        if (isnan(usual.at[at])) continue;
        row changed = usual;
        changed.at[at] -= 1;
        assert_true(distance(outputs_of(policy, &changed), want) > 0);
    }
    rlcore_policy_destroy(policy);
    rlcore_agent_destroy(agent);
}

static void every_entry_matters_and_their_order_does_not(void **unused)
{
    (void)unused;
    for_every_algorithm(LISTS "activation=tanh", check_order);
    for_every_algorithm(LISTS "activation=tanh entity_attention=3", check_order);
}

static uint64_t state_with_leftovers(const rlcore_config *config, float leftover)
{
    rlcore_agent *agent = create_agent(NULL, config);
    fake_host h = host_start(2);
    for (int32_t step = 0; step < 90; step++) {
        float rows[2 * ROW], action[MOST_OUTPUTS];
        host_observations(&h, config, sizeof(float) * ROW, 2, rows);
        for (int32_t i = 0; i < 2 * ROW; i++) rows[i] = isnan(rows[i]) ? leftover : rows[i];
        host_actions(&h, agent, 1, rows, action);
        assert_ok(is_clone(config) || step % 30 < 5 ? rlcore_agent_demonstrate(agent, 1, NULL, rows, action)
                                                    : rlcore_agent_act(agent, 1, NULL, rows, action));
        assert_ok(rlcore_agent_observe(agent, 1, NULL, rows, rows + ROW,
                                       &(uint8_t){step % 5 == 4 ? RLCORE_END_TRUNCATED : RLCORE_END_NONE}));
        learn_all(agent);
    }
    assert_true(metric(agent, "updates") > 0);
    const uint64_t hash = state_hash(agent);
    rlcore_agent_destroy(agent);
    return hash;
}

EVERY_ALGORITHM(what_lies_past_the_count_reaches_no_weight_statistic_or_file, LISTS "frame_stack=2 slots=1")
{
    assert_int_equal(state_with_leftovers(config, NAN), state_with_leftovers(config, 1e6F));
}

/* Valid until the next call. */
static rlcore_file *file_of(const rlcore_policy *policy)
{
    static char bytes[1 << 16];
    int64_t size;
    rlcore_file *file;
    assert_ok(rlcore_policy_save_memory(policy, bytes, sizeof bytes, &size));
    assert_ok(rlcore_file_open_memory(NULL, bytes, size, &file));
    return file;
}

static void a_lists_entries_share_one_normaliser(void **unused)
{
    (void)unused;
    rlcore_agent *agent = make_agent(NULL, "ppo", "entities=3x2 discrete_actions=2 slots=2 hidden=4");
    const float rows[] = {1, 100, -6, 9e9F, 9e9F, 9e9F, 9e9F, 3, 200, -6, 300, -2, 400, -2};
    float actions[2], mean[2], scale[2];
    for (int32_t step = 0; step < 50; step++) {
        assert_ok(rlcore_agent_act(agent, 2, NULL, rows, actions));
        assert_ok(rlcore_agent_observe(agent, 2, NULL, actions, NULL, (uint8_t[]){0, 0}));
    }
    rlcore_policy *policy = create_policy(agent);
    rlcore_file *file = file_of(policy);
    assert_ok(rlcore_file_read(file, "normaliser.entities.0.mean", 2, mean));
    assert_ok(rlcore_file_read(file, "normaliser.entities.0.scale", 2, scale));
    rlcore_file_destroy(file);
    assert_near(mean[0], 250, 0.1);
    assert_near(mean[1], -4, 0.01);
    assert_near(1 / scale[0], sqrt(12500), 2);
    assert_near(1 / scale[1], 2, 0.05);
    rlcore_policy_destroy(policy);
    rlcore_agent_destroy(agent);
}

static void a_bad_count_is_refused_by_slot_and_list(void **unused)
{
    (void)unused;
    rlcore_agent *agent =
        make_agent(NULL, "dqn", "observation_shape=3 " LISTS "discrete_actions=2 slots=9 replay_size=99");
    rlcore_policy *policy = create_policy(agent);
    const int32_t slot = 7, other = 5;
    float action;
    assert_ok(rlcore_agent_act(agent, 1, &other, usual.at, &action));
    const uint64_t before = state_hash(agent);
    const float counts[] = {-1, 0.5F, 3, 1e30F, NAN, INFINITY};
    for (int32_t i = 0; i < RLC_COUNT_OF(counts); i++) {
        row bad = usual;
        bad.at[SECOND] = counts[i];
        const rlcore_status refused = RLCORE_ERROR_ARGUMENT;
        assert_refused(rlcore_agent_act(agent, 1, &slot, bad.at, &action), refused, "slot 7: the count of list 1");
        assert_refused(rlcore_policy_act(policy, 1, &slot, bad.at, &action), refused, "slot 7: the count of list 1");
        assert_refused(rlcore_agent_demonstrate(agent, 1, &slot, bad.at, &action), refused,
                       "slot 7: the count of list 1");
        assert_refused(rlcore_agent_observe(agent, 1, &other, &action, bad.at, &(uint8_t){RLCORE_END_TRUNCATED}),
                       refused, "slot 5: the count of list 1");
    }
    row longer = usual;
    memcpy(longer.at + FIRST, &(int32_t){3}, sizeof(float));
    assert_refused(rlcore_agent_act(agent, 1, &slot, longer.at, &action), RLCORE_ERROR_ARGUMENT, "written as a float");
    longer.at[FIRST] = 4;
    assert_refused(rlcore_agent_act(agent, 1, &slot, longer.at, &action), RLCORE_ERROR_ARGUMENT, "entry 3 of list 0");
    assert_int_equal(state_hash(agent), before);
    rlcore_policy_destroy(policy);
    rlcore_agent_destroy(agent);
}

static void bad_settings_name_their_cause(void **unused)
{
    (void)unused;
    static const char *const cases[][2] = {
        {"entities=4", "must be like 24x3"},
        {"entities=0x2", "must be like 24x3"},
        {"entities=1025x2", "1 to 1024 entries"},
        {"entities=4x2,", "must be like 24x3"},
        {"entities=4x2 entity_choices=1", "the policy sees 1 lists"},
        {"entities=4x2 entity_choices=0,0", "must match"},
        {"entities=9x2 entity_choices=0", "room"},
        {"entities=4x2,4x2 entity_choices=1 critic_lists=1", "the policy sees 1 lists"},
        {"entities=4x2 critic_lists=2", "critic_lists is 2"},
        {"extra_features=1 critic_features=2", "critic_features is 2"},
        {"entities=4x2 entity_attention=5", "must divide entity_width"},
        {"entity_attention=2", "unless entities is not empty"},
        {"extra_features=1 critic_features=1 shared_network=true", "unless critic_features is 0"},
        {"observation_shape= entities=4x2 frame_stack=2", "unless observation_shape is not empty"},
    };
    for (int32_t i = 0; i < RLC_COUNT_OF(cases); i++) {
        rlcore_config *config = make_config(NULL, "ppo", "observation_shape=3 discrete_actions=5");
        const rlcore_status status = rlcore_config_set_many(config, cases[i][0]);
        assert_refused(status ? status : rlcore_agent_bytes_needed(NULL, config, &(int64_t){0}), RLCORE_ERROR_ARGUMENT,
                       cases[i][1]);
        rlcore_config_destroy(config);
    }
}

/* Option 0 is plain, and the next four are the first list's entries. */
#define CHOOSING LISTS "discrete_actions=5 entity_choices=0 "

SOME_ALGORITHMS(an_entry_keeps_its_score_wherever_it_is, CHOOSING "activation=tanh")
{
    rlcore_agent *agent = played(config);
    rlcore_policy *policy = create_policy(agent);
    const outputs first = outputs_of(policy, &usual), second = outputs_of(policy, &reordered);
    assert_near(distance(second, (outputs){4, {first.at[0], first.at[3], first.at[1], first.at[2]}}), 0, 1e-4);
    assert_true(first.at[1] != first.at[2] && first.at[2] != first.at[3]);
    rlcore_policy_destroy(policy);
    rlcore_agent_destroy(agent);
}

SOME_ALGORITHMS(only_entries_that_are_there_are_chosen, CHOOSING "warmup_steps=1e6 epsilon_hold=3")
{
    rlcore_agent *agent = create_agent(NULL, config);
    int32_t chosen[4][5] = {0};
    for (int32_t step = 0; step < 800; step++) {
        row seen = usual;
        float action;
        seen.at[FIRST] = (float)(step % 4);
        assert_ok(rlcore_agent_act(agent, 1, NULL, seen.at, &action));
        chosen[step % 4][(int32_t)action]++;
        assert_refused(rlcore_agent_override(agent, 1, NULL, &(float){seen.at[FIRST] + 1}), RLCORE_ERROR_ARGUMENT,
                       "list's count");
        assert_ok(rlcore_agent_observe(agent, 1, NULL, &action, NULL, &(uint8_t){0}));
    }
    for (int32_t count = 0; count < 4; count++)
        for (int32_t option = 0; option < 5; option++) assert_int_equal(chosen[count][option] > 0, option <= count);
    rlcore_agent_destroy(agent);
}

/* `usual`, with room for seven in its first list. */
static row with_more_room(void)
{
    row roomy = usual;
    memcpy(roomy.at + SECOND + 6, usual.at + SECOND, sizeof(float) * 3);
    return roomy;
}

static void check_more_room(rlcore_config *config)
{
    rlcore_agent *agent = played(config);
    rlcore_policy *policy = create_policy(agent);
    const outputs want = outputs_of(policy, &usual);
    uint64_t hashes[2];
    assert_ok(rlcore_policy_weights_hash(policy, &hashes[0]));
    assert_refused(rlcore_policy_set(policy, "entities", "7x3,2x1"), RLCORE_ERROR_ARGUMENT, "entities");
    assert_refused(rlcore_policy_set(policy, "entities", "7x2"), RLCORE_ERROR_ARGUMENT, "entities");
    assert_near(distance(outputs_of(policy, &usual), want), 0, 0);

    assert_ok(rlcore_policy_set(policy, "entities", "7x2,2x1"));
    assert_ok(rlcore_policy_weights_hash(policy, &hashes[1]));
    assert_int_equal(hashes[0], hashes[1]);
    static char bytes[1 << 16];
    int64_t size;
    assert_ok(rlcore_policy_save_memory(policy, bytes, sizeof bytes, &size));
    rlcore_policy_destroy(policy);
    assert_ok(rlcore_policy_load_memory(NULL, bytes, size, &policy));
    row roomy = with_more_room();
    assert_near(distance(outputs_of(policy, &roomy), want), 0, 0);
    roomy.at[FIRST] = 7;
    for (int32_t i = FIRST + 7; i < SECOND + 6; i++) roomy.at[i] = (float)i / 4;
    assert_true(distance(outputs_of(policy, &roomy), want) > 0);
    rlcore_policy_destroy(policy);
    rlcore_agent_destroy(agent);
}

static void a_policys_room_can_be_raised(void **unused)
{
    (void)unused;
    for_every_algorithm(LISTS "activation=tanh", check_more_room);
    for_some_algorithms(CHOOSING "activation=tanh entity_attention=2 lstm_size=3", check_more_room);
}

EVERY_ALGORITHM(an_heir_with_more_room_and_a_new_list_acts_as_its_source_did, LISTS "activation=tanh")
{
    rlcore_agent *source = played(config);
    assert_ok(rlcore_config_set(config, "entities", "7x2,2x1,1x1"));
    rlcore_agent *heir = create_agent(NULL, config);
    assert_ok(rlcore_agent_transfer(heir, source, NULL, NULL));
    rlcore_policy *old = create_policy(source), *young = create_policy(heir);
    row roomy = with_more_room();
    roomy.at[ROW + 6] = roomy.at[ROW + 7] = 1;
    assert_near(distance(outputs_of(young, &roomy), outputs_of(old, &usual)), 0, 1e-4);
    rlcore_policy_destroy(old);
    rlcore_policy_destroy(young);
    rlcore_agent_destroy(source);
    rlcore_agent_destroy(heir);
}

static void a_list_can_be_added_before_the_critics(void **unused)
{
    (void)unused;
    rlcore_config *config = make_config(NULL, "ppo",
                                        "observation_shape=3 slots=4 discrete_actions=2 rollout_steps=24 "
                                        "critic_lists=1 normalise_rewards=false " LISTS);
    rlcore_agent *source = played(config);
    assert_ok(rlcore_config_set(config, "entities", "4x2,2x1,2x1"));
    rlcore_agent *heir = create_agent(NULL, config);
    assert_ok(rlcore_agent_transfer(heir, source, NULL, NULL));
    row longer = usual;
    memcpy(longer.at + SECOND, (float[]){1, 5, NAN}, sizeof(float) * 3);
    memcpy(longer.at + ROW, usual.at + SECOND, sizeof(float) * 3);
    float want, got;
    assert_ok(rlcore_agent_values(source, 1, usual.at, &want));
    assert_ok(rlcore_agent_values(heir, 1, longer.at, &got));
    assert_near(got, want, 1e-4);
    rlcore_agent_destroy(source);
    rlcore_agent_destroy(heir);
    rlcore_config_destroy(config);
}

/* Pays for the entry whose first float is highest. `plain` options come first. Returns the share of steps that took one
 * of those beside an entry. */
static double pick_highest(rlcore_agent *agent, rlcore_policy *policy, int32_t plain, int32_t steps)
{
    fake_host h = host_start(4);
    double passes = 0;
    for (int32_t step = 0; step < steps; step++) {
        float seen[9], action;
        host_observations(&h, rlcore_agent_config(agent), sizeof seen, 1, seen);
        int32_t best = 0;
        for (int32_t i = 1; i < (int32_t)*seen; i++) best = seen[1 + 2 * i] > seen[1 + 2 * best] ? i : best;
        action = (float)(*seen != 0 ? plain + best : 0);
        assert_ok(policy                                 ? rlcore_policy_act(policy, 1, NULL, seen, &action)
                  : is_clone(rlcore_agent_config(agent)) ? rlcore_agent_demonstrate(agent, 1, NULL, seen, &action)
                                                         : rlcore_agent_act(agent, 1, NULL, seen, &action));
        passes += *seen != 0 && action < (float)plain;
        if (policy) continue;
        assert_ok(rlcore_agent_observe(agent, 1, NULL, &(float){action == (float)(plain + best)}, NULL, &(uint8_t){1}));
        learn_all(agent);
    }
    return passes / steps;
}

static void a_new_option_beside_entries_is_not_taken_at_first(void **unused)
{
    (void)unused;
    static const char *const pairs[][2] = {{"ppo", "ppo"}, {"dqn", "dqn"}, {"pqn", "pqn"}, {"bc", "bc"}, {"bc", "dqn"}};
    for (int32_t i = 0; i < 2 * RLC_COUNT_OF(pairs); i++) {
        const int32_t plain = i % 2;
        if (plain && i / 2 == RLC_COUNT_OF(pairs) - 1) continue;
        rlcore_agent *agents[2];
        for (int32_t j = 0; j < 2; j++) {
            rlcore_config *config = make_config(
                NULL, pairs[i / 2][j], "entities=4x2 entity_width=16 hidden=8 entity_choices=0 discrete_actions=%d",
                4 + plain + j);
            set_known(config,
                      "rollout_steps=256 replay_size=999 warmup_steps=99 cloning_batch_size=8 cloning_updates=1");
            agents[j] = create_agent(NULL, config);
            rlcore_config_destroy(config);
        }
        pick_highest(agents[0], NULL, plain, 1500);
        assert_ok(rlcore_agent_transfer(agents[1], agents[0], NULL, NULL));
        rlcore_policy *old = create_policy(agents[0]), *young = create_policy(agents[1]);
        assert_near(pick_highest(agents[1], young, plain + 1, 2000), pick_highest(agents[0], old, plain, 2000), 0.01);
        if (is_clone(rlcore_agent_config(agents[1]))) {
            pick_highest(agents[1], NULL, plain + 1, 20);
            assert_true(metric(agents[1], "loss") < 10);
        }
        rlcore_policy_destroy(old);
        rlcore_policy_destroy(young);
        for (int32_t j = 0; j < 2; j++) rlcore_agent_destroy(agents[j]);
    }
}

static void an_import_keeps_the_normaliser_of_lists_alone(void **unused)
{
    (void)unused;
    rlcore_agent *agent = make_agent(NULL, "ppo", "entities=4x2 discrete_actions=4 entity_choices=0 hidden=4");
    rlcore_policy *fresh = create_policy(agent);
    pick_highest(agent, NULL, 0, 200);
    rlcore_policy *trained = create_policy(agent);
    rlcore_file *file = file_of(trained);
    assert_ok(rlcore_policy_import(fresh, file, NULL));
    const row seen = {{3, 1, 2, -1, 0, 0.5F, 1}};
    assert_near(distance(outputs_of(fresh, &seen), outputs_of(trained, &seen)), 0, 0);
    rlcore_file_destroy(file);
    rlcore_policy_destroy(fresh);
    rlcore_policy_destroy(trained);
    rlcore_agent_destroy(agent);
}

EVERY_ALGORITHM(a_critic_sees_what_the_policy_does_not,
                LISTS "activation=tanh observation_shape=2 extra_features=1 critic_features=1 critic_lists=1")
{
    rlcore_agent *agent = played(config);
    rlcore_policy *policy = create_policy(agent);
    const bool has_critic = learns_values(agent) && !has_setting(config, "dueling");
    const int32_t secrets[] = {FIRST - 1, SECOND, SECOND + 1};
    for (int32_t i = 0; i < RLC_COUNT_OF(secrets); i++) {
        row changed = usual;
        changed.at[secrets[i]] -= 1;
        assert_near(distance(outputs_of(policy, &changed), outputs_of(policy, &usual)), 0, 0);
        if (!has_critic) continue;
        float values[2];
        assert_ok(rlcore_agent_values(agent, 1, usual.at, &values[0]));
        assert_ok(rlcore_agent_values(agent, 1, changed.at, &values[1]));
        assert_true(values[0] != values[1]);
    }
    rlcore_policy_destroy(policy);
    rlcore_agent_destroy(agent);
}

/* A policy acts without a tape, and values are worked out on one. */
static void acting_gives_the_values_that_learning_does(void **unused)
{
    (void)unused;
    rlcore_config *config = make_config(NULL, "dqn",
                                        "observation_shape=3 " LISTS "discrete_actions=3 slots=4 "
                                        "warmup_steps=20 replay_size=99 dueling=false" RAW_UNITS);
    rlcore_agent *agent = played(config);
    rlcore_policy *policy = create_policy(agent);
    fake_host h = host_start(3);
    for (int32_t i = 0; i < 200; i++) {
        row seen;
        float value;
        host_observations(&h, config, sizeof(float) * ROW, 1, seen.at);
        assert_ok(rlcore_agent_values(agent, 1, seen.at, &value));
        const outputs q = outputs_of(policy, &seen);
        assert_near(fmaxf(q.at[0], fmaxf(q.at[1], q.at[2])), value, 0);
    }
    rlcore_policy_destroy(policy);
    rlcore_agent_destroy(agent);
    rlcore_config_destroy(config);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        case_test(every_entry_matters_and_their_order_does_not),
        case_test(what_lies_past_the_count_reaches_no_weight_statistic_or_file),
        cmocka_unit_test(a_lists_entries_share_one_normaliser),
        cmocka_unit_test(a_bad_count_is_refused_by_slot_and_list),
        cmocka_unit_test(bad_settings_name_their_cause),
        case_test(an_entry_keeps_its_score_wherever_it_is),
        case_test(only_entries_that_are_there_are_chosen),
        case_test(a_policys_room_can_be_raised),
        case_test(an_heir_with_more_room_and_a_new_list_acts_as_its_source_did),
        cmocka_unit_test(a_list_can_be_added_before_the_critics),
        cmocka_unit_test(a_new_option_beside_entries_is_not_taken_at_first),
        cmocka_unit_test(an_import_keeps_the_normaliser_of_lists_alone),
        case_test(a_critic_sees_what_the_policy_does_not),
        cmocka_unit_test(acting_gives_the_values_that_learning_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
