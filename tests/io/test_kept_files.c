/* The files in kept/ stand for those that users have saved, and must always load and act as they recorded.
 * `test_kept_files make` writes those of the current format version. */
#include "algos/files/files.h"

#include "base/maths.h"
#include "io/host.h"
#include "io/kept_folder.h"
#include "support/checks.h"

#include <stdio.h>
#include <string.h>

enum { STEPS = 4, RECORDED = 2 * STEPS + 2 };

static const struct {
    const char *name, *algorithm, *pairs;
    bool is_policy;
} kept[] = {
    {"replay-checkpoint", "dqn", "discrete_actions=3 prioritised_replay=true n_step=2", false},
    {"rollout-checkpoint", "ppo", "discrete_actions=3 action_low=2 action_high=6 lstm_size=2", false},
    {"policy", "sac", "action_low=-1,2 action_high=1,6 frame_stack=2", true},
};

static const char *path_of(int version, int32_t index)
{
    static char path[4096];
    (void)snprintf(path, sizeof path, "%s/%s-%d.safetensors", KEPT_FOLDER, kept[index].name, version);
    return path;
}

/* The actions of a short episode, then an agent's counts. Give either an agent or a policy. */
static void behave(rlcore_agent *agent, rlcore_policy *policy, float *record)
{
    if (agent) assert_ok(rlcore_agent_reset(agent, 1, NULL));
    for (int step = 0; step < STEPS; step++, record += 2) {
        const float observation[] = {0.5F * (float)step, -1, 1.5F - (float)step};
        if (policy) assert_ok(rlcore_policy_act(policy, 1, NULL, observation, record));
        if (policy) continue;
        assert_ok(rlcore_agent_act(agent, 1, NULL, observation, record));
        assert_ok(rlcore_agent_observe(agent, 1, NULL, &(float){1}, NULL, &(uint8_t){0}));
    }
    for (int i = 0; agent && i < 2; i++) {
        double value;
        assert_ok(rlcore_agent_metric(agent, i ? "weight_norm" : "steps", &value));
        record[i] = (float)value;
    }
}

static void visit_record(void *record, rlc_visitor *visitor)
{
    rlc_visit(visitor, "test.record", RLC_F32, record, RECORDED);
}

static void make(int32_t index)
{
    rlcore_config *config;
    rlcore_agent *twins[2]; /* one acts for the record, and one is saved as it was before that */
    rlcore_policy *policy = NULL;
    assert_ok(rlcore_config_create(NULL, kept[index].algorithm, &config));
    make_small(config);
    assert_ok(rlcore_config_set_many(config, "normalise_observations=true normalise_rewards=true"));
    assert_ok(rlcore_config_set_many(config, kept[index].pairs));
    for (int i = 0; i < 2; i++) {
        host h = host_start(1);
        assert_ok(rlcore_agent_create(NULL, config, &twins[i]));
        assert_ok(host_play(&h, twins[i], 700));
    }
    if (kept[index].is_policy) assert_ok(rlcore_policy_create(NULL, twins[0], &policy));
    float record[RECORDED] = {0};
    behave(policy ? NULL : twins[0], policy, record);
    const rlc_attachment attachment = {.visit = visit_record, .object = record};
    const char *path = path_of(RLC_FORMAT_VERSION, index);
    assert_ok(policy ? rlc_policy_save(policy, &attachment, path) : rlc_agent_save(twins[1], 0, &attachment, path));
    rlcore_policy_destroy(policy);
    for (int i = 0; i < 2; i++) rlcore_agent_destroy(twins[i]);
    rlcore_config_destroy(config);
}

static void check(const char *path, bool is_policy)
{
    rlcore_file *file;
    rlcore_agent *agent = NULL;
    rlcore_policy *policy = NULL;
    float want[RECORDED], got[RECORDED] = {0};
    assert_ok(rlcore_file_open(NULL, path, &file));
    assert_ok(rlcore_file_read(file, "test.record", RECORDED, want));
    assert_ok(is_policy ? rlcore_policy_load(NULL, path, &policy) : rlcore_agent_load(NULL, path, &agent));
    behave(agent, policy, got);
    for (int i = 0; i < RECORDED; i++) assert_near(got[i], want[i], 1e-4);
    if (agent) {
        host h = host_join(2, agent);
        assert_ok(host_play(&h, agent, 300));
    }
    rlcore_agent_destroy(agent);
    rlcore_policy_destroy(policy);
    rlcore_file_destroy(file);
}

static void the_files_of_every_format_version_load_and_act(void **state)
{
    (void)state;
    for (int version = 1; version <= RLC_FORMAT_VERSION; version++)
        for (int32_t i = 0; i < RLC_COUNT_OF(kept); i++) check(path_of(version, i), kept[i].is_policy);
}

int main(int argc, char **argv)
{
    for (int32_t i = 0; argc == 2 && !strcmp(argv[1], "make") && i < RLC_COUNT_OF(kept); i++) make(i);
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_files_of_every_format_version_load_and_act)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
