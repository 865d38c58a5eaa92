/* The files in kept/ stand for those that users have saved, and must always load and act as they recorded. There is a
 * folder for each format version. `test_kept_files make` writes the files that the current one lacks, and replaces
 * none. */
#include "algos/files/files.h"

#include "base/maths.h"
#include "io/host.h"
#include "io/kept_folder.h"
#include "io/scratch.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { STEPS = 4, STEP_FLOATS = 8, MOST_ACTIONS = 3, RECORDED = STEPS * STEP_FLOATS + 2, RUN_STEPS = 120 };

#define DISCRETE "discrete_actions=3 "
#define CONTINUOUS "action_low=-1,2 action_high=1,6 "
#define NORMALISED "normalise_observations=true normalise_rewards=true "
#define PIXELS "observation_type=byte extra_features=1 frame_stack=2 "

/* Each has a checkpoint and a policy file. One that is added later gives the first format version that has it. */
static const struct {
    const char *name, *algorithm, *pairs;
    int since;
} kept[] = {
    {"dqn", "dqn", DISCRETE "action_mask=true", 1},
    {"dqn-prioritised", "dqn", DISCRETE NORMALISED "prioritised_replay=true n_step=2 dueling=true", 1},
    {"dqn-pixels", "dqn", DISCRETE PIXELS "observation_shape=1,5,5 torso=2x3p,2x3s2", 1},
    {"ddpg", "ddpg", CONTINUOUS "noise_type=ornstein_uhlenbeck optimizer=sgd momentum=0.5", 1},
    {"td3", "td3", CONTINUOUS "layer_norm=true optimizer=adamw weight_decay=0.1", 1},
    {"sac", "sac", CONTINUOUS NORMALISED "frame_stack=2", 1},
    {"reinforce", "reinforce", DISCRETE "activation=leaky_relu", 1},
    {"vpg", "vpg", CONTINUOUS "activation=sigmoid critic_hidden=3", 1},
    {"ppo", "ppo", DISCRETE CONTINUOUS, 1},
    {"ppo-lstm", "ppo", DISCRETE CONTINUOUS NORMALISED "lstm_size=2", 1},
    {"impala", "impala", "discrete_actions=2,3 shared_network=true optimizer=rmsprop actors=1", 1},
};

static const char *const run_files[] = {RLCORE_RUN_SETTINGS, RLCORE_RUN_CHECKPOINT, RLCORE_RUN_POLICY, "metrics.csv",
                                        "events.out.tfevents.rlcore"};

typedef struct path {
    char text[4096];
} path;

static path path_of(int version, const char *name, const char *ending)
{
    path result;
    (void)snprintf(result.text, sizeof result.text, "%s/%d/%s%s", KEPT_FOLDER, version, name, ending);
    return result;
}

static path file_of(int version, int32_t index, bool is_policy)
{
    return path_of(version, kept[index].name, is_policy ? "-policy.safetensors" : "-checkpoint.safetensors");
}

static bool is_set(const rlcore_config *config, const char *key, const char *unset)
{
    char value[RLCORE_TEXT_CAPACITY];
    assert_ok(rlcore_config_get(config, key, value, sizeof value));
    return strcmp(value, unset) != 0;
}

/* The actions of a short episode with a policy's scores, then an agent's counts. Give either an agent or a policy. */
static void behave(rlcore_agent *agent, rlcore_policy *policy, float *record)
{
    const rlcore_config *config = agent ? rlcore_agent_config(agent) : rlcore_policy_config(policy);
    if (agent) assert_ok(rlcore_agent_reset(agent, 1, NULL));
    for (int step = 0; step < STEPS; step++, record += STEP_FLOATS) {
        /* Pixels are the bytes of these, and a mask is the last three. */
        const float row[] = {0.3F * (float)step, -1.1F, 1.7F - (float)step, 1, (float)(step % 2), 1, 0.9F, -0.4F};
        if (agent) {
            assert_ok(rlcore_agent_act(agent, 1, NULL, row, record));
            assert_ok(rlcore_agent_observe(agent, 1, NULL, &(float){1}, NULL, &(uint8_t){0}));
        } else if (is_set(config, "discrete_actions", "")) {
            assert_ok(rlcore_policy_act_with_scores(policy, 1, NULL, row, record, record + MOST_ACTIONS));
        } else {
            assert_ok(rlcore_policy_act(policy, 1, NULL, row, record));
        }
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

static bool is_missing(const char *file)
{
    const bool missing = access(file, F_OK) != 0;
    printf("%s %s\n", missing ? "Writing" : "Keeping", file);
    return missing;
}

static rlcore_config *small_config(const char *algorithm, const char *pairs)
{
    rlcore_config *config;
    assert_ok(rlcore_config_create(NULL, algorithm, &config));
    make_small(config);
    assert_ok(rlcore_config_set_many(config, pairs));
    return config;
}

static void make(int32_t index, bool is_policy)
{
    const path file = file_of(RLC_FORMAT_VERSION, index, is_policy);
    if (!is_missing(file.text)) return;
    rlcore_config *config = small_config(kept[index].algorithm, kept[index].pairs);
    rlcore_agent *twins[2]; /* one acts for the record, and one is saved as it was before that */
    rlcore_policy *policy = NULL;
    for (int i = 0; i < 2; i++) {
        host h = host_start(1);
        assert_ok(rlcore_agent_create(NULL, config, &twins[i]));
        assert_ok(host_play(&h, twins[i], 700));
    }
    if (is_policy) assert_ok(rlcore_policy_create(NULL, twins[0], &policy));
    float record[RECORDED] = {0};
    behave(policy ? NULL : twins[0], policy, record);
    const rlc_attachment extra = {.visit = visit_record, .object = record};
    assert_ok(policy ? rlc_policy_save(policy, &extra, file.text) : rlc_agent_save(twins[1], 0, &extra, file.text));
    rlcore_policy_destroy(policy);
    for (int i = 0; i < 2; i++) rlcore_agent_destroy(twins[i]);
    rlcore_config_destroy(config);
}

static void make_run(void)
{
    const path folder = path_of(RLC_FORMAT_VERSION, "run", ""), flat = path_of(RLC_FORMAT_VERSION, "dqn", ".json");
    rlcore_config *agent = small_config("dqn", "observation_shape= slots=2"), *settings;
    assert_ok(rlcore_trainer_config_create(NULL, &settings));
    assert_ok(rlcore_config_set_many(settings, "env=CartPole-v1 time_limit=15 max_steps=120 eval_every=50 window=4 "
                                               "eval_episodes=2 final_episodes=2"));
    rlcore_trainer *trainer;
    assert_ok(rlcore_trainer_create(NULL, agent, settings, NULL, &trainer));
    if (is_missing(folder.text)) {
        assert_ok(rlcore_trainer_record(trainer, folder.text));
        assert_ok(rlcore_trainer_run(trainer, NULL, NULL));
    }
    if (is_missing(flat.text))
        assert_ok(rlcore_config_save(rlcore_agent_config(rlcore_trainer_agent(trainer)), flat.text));
    rlcore_trainer_destroy(trainer);
    rlcore_config_destroy(settings);
    rlcore_config_destroy(agent);
}

static int make_missing_files(void)
{
    (void)mkdir(path_of(RLC_FORMAT_VERSION, "", "").text, 0777);
    for (int32_t i = 0; i < 2 * RLC_COUNT_OF(kept); i++) make(i / 2, i % 2);
    make_run();
    return 0;
}

static void check(const char *name, bool is_policy)
{
    rlcore_file *file;
    rlcore_agent *agent = NULL;
    rlcore_policy *policy = NULL;
    float want[RECORDED], got[RECORDED] = {0};
    assert_ok(rlcore_file_open(NULL, name, &file));
    assert_ok(rlcore_file_read(file, "test.record", RECORDED, want));
    assert_ok(is_policy ? rlcore_policy_load(NULL, name, &policy) : rlcore_agent_load(NULL, name, &agent));
    behave(agent, policy, got);
    for (int i = 0; i < RECORDED; i++) assert_near(got[i], want[i], 1e-4);
    if (agent) {
        host h = host_join(2, agent);
        assert_ok(host_play(&h, agent, 300));
        assert_ok(rlcore_policy_load(NULL, name, &policy));
    }
    rlcore_agent_destroy(agent);
    rlcore_policy_destroy(policy);
    rlcore_file_destroy(file);
}

static void checkpoints_and_policies_load_and_act(void **state)
{
    (void)state;
    for (int32_t i = 0; i < 2 * RLC_COUNT_OF(kept); i++)
        for (int version = kept[i / 2].since; version <= RLC_FORMAT_VERSION; version++)
            check(file_of(version, i / 2, i % 2).text, i % 2);
}

static void every_algorithm_has_kept_files(void **state)
{
    (void)state;
    for (int32_t i = 0; rlcore_algorithm_name(i); i++) {
        bool found = false;
        for (int32_t k = 0; k < RLC_COUNT_OF(kept); k++) found |= !strcmp(kept[k].algorithm, rlcore_algorithm_name(i));
        if (!found) fail_test("add %s to `kept`, and run test_kept_files make", rlcore_algorithm_name(i));
    }
}

static void check_steps(const rlcore_trainer *trainer, int steps)
{
    double value;
    assert_ok(rlcore_trainer_metric(trainer, "steps", &value));
    assert_int_equal(value, steps);
}

static void a_runs_folder_resumes(void **state)
{
    (void)state;
    for (int version = 1; version <= RLC_FORMAT_VERSION; version++) {
        for (int32_t i = 0; i < RLC_COUNT_OF(run_files); i++) {
            const blob file = read_file(path_of(version, "run/", run_files[i]).text);
            write_file(run_files[i], file.bytes, file.size);
            free(file.bytes);
        }
        rlcore_policy *policy;
        rlcore_trainer *trainer;
        assert_ok(rlcore_policy_load(NULL, RLCORE_RUN_POLICY, &policy));
        assert_ok(rlcore_trainer_resume(NULL, ".", NULL, &trainer));
        check_steps(trainer, RUN_STEPS);
        assert_ok(rlcore_trainer_set(trainer, "max_steps", "240"));
        assert_ok(rlcore_trainer_run(trainer, NULL, NULL));
        check_steps(trainer, 2 * RUN_STEPS);
        const blob log = read_file("metrics.csv");
        assert_true(strstr(log.bytes, "\n100,steps,100\n") && strstr(log.bytes, "\n240,steps,240\n"));
        free(log.bytes);
        rlcore_trainer_destroy(trainer);
        rlcore_policy_destroy(policy);
    }
}

static void settings_files_load(void **state)
{
    (void)state;
    for (int version = 1; version <= RLC_FORMAT_VERSION; version++) {
        rlcore_config *configs[2];
        rlcore_run_file *file;
        assert_ok(rlcore_config_load(NULL, path_of(version, "dqn", ".json").text, &configs[0]));
        assert_false(is_set(configs[0], "hidden", "6,5"));
        assert_ok(rlcore_trainer_config_create(NULL, &configs[1]));
        assert_ok(rlcore_run_file_load(NULL, path_of(version, "run/", RLCORE_RUN_SETTINGS).text, &file));
        assert_ok(rlcore_run_file_apply(file, 2, (const char *[]){"agent", "trainer"}, configs));
        assert_false(is_set(configs[1], "time_limit", "15"));
        rlcore_run_file_destroy(file);
        for (int i = 0; i < 2; i++) rlcore_config_destroy(configs[i]);
    }
}

int main(int argc, char **argv)
{
    if (argc == 2 && !strcmp(argv[1], "make")) return make_missing_files();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(checkpoints_and_policies_load_and_act),
        cmocka_unit_test(every_algorithm_has_kept_files),
        scratch_test(a_runs_folder_resumes),
        cmocka_unit_test(settings_files_load),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
