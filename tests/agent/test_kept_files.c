/* The kept files must always load, act and train on as they recorded. `test_kept_files make` writes the files that the
 * current format version lacks, and replaces none. */
#include "agent/checkpoint.h"
#include "policy/file.h"

#include "agent/agent.h"
#include "agent/kept.h"
#include "agent/kept_extras.h"
#include "agent/kept_training.h"
#include "host/harness.h"
#include "host/host.h"
#include "support/scratch.h"

#include <jansson.h>
#include <string.h>

enum { STEPS = 4, STEP_FLOATS = 8, MOST_ACTIONS = 3, RECORDED = STEPS * STEP_FLOATS + 2 };

static path file_of(int version, int32_t index, bool is_policy)
{
    return is_policy ? kept_path(version, kept_agents[index].name, "-policy.safetensors")
                     : kept_checkpoint(version, &kept_agents[index]);
}

/* The actions of a short episode with a policy's scores, then an agent's counts. Give either an agent or a policy. */
static void behave(rlcore_agent *agent, rlcore_policy *policy, float *record)
{
    const rlcore_config *config = agent ? rlcore_agent_config(agent) : rlcore_policy_config(policy);
    if (agent) assert_ok(rlcore_agent_reset(agent, 1, NULL));
    for (int step = 0; step < STEPS; step++, record += STEP_FLOATS) {
        /* Pixels are the bytes of these, and a mask is the last three. A list starts at the fourth. */
        const float row[] = {0.3F * (float)step,
                             -1.1F,
                             1.7F - (float)step,
                             1,
                             (float)(step % 2),
                             1,
                             0.9F,
                             -0.4F,
                             0.2F,
                             0.6F,
                             (float)(step % 3),
                             -0.8F,
                             1.3F};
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

static void make(int32_t index, bool is_policy)
{
    const path file = file_of(RLC_FORMAT_VERSION, index, is_policy);
    if (!is_missing(file.text)) return;
    rlcore_config *config = small_config(kept_agents[index].algorithm, kept_agents[index].pairs);
    rlcore_agent *twins[2]; /* one acts for the record, and one is saved as it was before that */
    rlcore_policy *policy = NULL;
    for (int i = 0; i < 2; i++) {
        fake_host h = host_start(1);
        assert_ok(rlcore_agent_create(NULL, config, &twins[i]));
        assert_ok(host_play(&h, twins[i], 700));
    }
    if (is_policy) assert_ok(rlcore_policy_create(NULL, twins[0], &policy));
    float record[RECORDED] = {0};
    behave(policy ? NULL : twins[0], policy, record);
    const rlc_attachment extra = {.visit = visit_record, .object = record};
    assert_ok(policy ? rlc_policy_save(policy, extra, file.text) : rlc_agent_save(twins[1], 0, extra, file.text));
    rlcore_policy_destroy(policy);
    for (int i = 0; i < 2; i++) rlcore_agent_destroy(twins[i]);
    rlcore_config_destroy(config);
}

/* Plays and learns a piece at a time. The first updates go by, so that the optimizers and the logs hold something. */
static void play_until_inside(rlcore_agent *agent, const kept_pause *pause)
{
    enum { EARLIER_UPDATES = 3, MOST_TURNS = 200 };
    const rlc_driver *driver = &agent->learner->driver;
    for (int32_t turn = 0; turn < MOST_TURNS; turn++) {
        play_kept_turn(agent, turn);
        do {
            run_one_piece(agent);
            if (driver->phase == pause->phase && driver->row > 0 && metric(agent, "updates") >= EARLIER_UPDATES) return;
        } while (driver->updating);
    }
    fail_test("%s never comes to its phase", pause->agent.name);
}

static void make_paused(const kept_pause *pause)
{
    const path file = kept_checkpoint(RLC_FORMAT_VERSION, &pause->agent);
    if (!is_missing(file.text)) return;
    rlcore_config *config = small_config(pause->agent.algorithm, pause->agent.pairs);
    rlcore_agent *twins[2]; /* one shows that the phase has another chunk, and one is saved before that */
    for (int i = 0; i < 2; i++) {
        twins[i] = create_agent(NULL, config);
        play_until_inside(twins[i], pause);
    }
    run_one_piece(twins[0]);
    if (twins[0]->learner->driver.row <= twins[1]->learner->driver.row)
        fail_test("the phase of %s has only one chunk", pause->agent.name);
    assert_ok(rlcore_agent_save(twins[1], file.text));
    for (int i = 0; i < 2; i++) rlcore_agent_destroy(twins[i]);
    rlcore_config_destroy(config);
}

static void make_run(void)
{
    const path folder = kept_path(RLC_FORMAT_VERSION, "run", ""), flat = kept_path(RLC_FORMAT_VERSION, "dqn", ".json");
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

static void make_missing_files(void **state)
{
    (void)state;
    (void)make_folder(kept_path(RLC_FORMAT_VERSION, "", "").text);
    for (int32_t i = 0; i < 2 * kept_agent_count; i++) make(i / 2, i % 2);
    for (int32_t i = 0; i < kept_pause_count; i++) make_paused(&kept_pauses[i]);
    make_run();
    make_extras(RLC_FORMAT_VERSION);
    record_training(RLC_FORMAT_VERSION);
}

/* Reads the file's settings without the library's parser, which could lose one on both sides of the comparison. */
static void check_settings(const char *name, const rlcore_config *config)
{
    rlcore_file *file;
    char text[16384];
    assert_ok(rlcore_file_open(NULL, name, &file));
    assert_ok(rlcore_config_get_json(config, text, sizeof text, &(int32_t){0}));
    json_t *saved = json_loads(rlcore_file_metadata(file, "settings"), JSON_DECODE_INT_AS_REAL, NULL);
    json_t *loaded = json_loads(text, JSON_DECODE_INT_AS_REAL, NULL), *value;
    assert_true(json_object_size(saved) > 0);
    const char *key;
    json_object_foreach(saved, key, value)
    {
        if (!json_equal(value, json_object_get(loaded, key))) fail_test("loading %s changes its %s", name, key);
    }
    json_decref(saved);
    json_decref(loaded);
    rlcore_file_destroy(file);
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
    check_settings(name, agent ? rlcore_agent_config(agent) : rlcore_policy_config(policy));
    behave(agent, policy, got);
    for (int i = 0; i < RECORDED; i++) assert_near(got[i], want[i], 1e-4);
    if (agent) {
        fake_host h = host_join(2, agent);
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
    for (int32_t i = 0; i < 2 * kept_agent_count; i++)
        for (int version = kept_agents[i / 2].since; version <= RLC_FORMAT_VERSION; version++)
            check(file_of(version, i / 2, i % 2).text, i % 2);
}

static void paused_checkpoints_load_in_mid_update(void **state)
{
    (void)state;
    for (int32_t i = 0; i < kept_pause_count; i++)
        for (int version = kept_pauses[i].agent.since; version <= RLC_FORMAT_VERSION; version++) {
            const path file = kept_checkpoint(version, &kept_pauses[i].agent);
            rlcore_agent *agent;
            assert_ok(rlcore_agent_load(NULL, file.text, &agent));
            check_settings(file.text, rlcore_agent_config(agent));
            const rlc_driver *driver = &agent->learner->driver;
            if (!driver->updating || driver->phase != kept_pauses[i].phase || driver->row == 0)
                fail_test("%s resumes at row %d of phase %d", file.text, driver->row, driver->phase);
            rlcore_agent_destroy(agent);
        }
}

static void training_on_gives_what_was_recorded(void **state)
{
    (void)state;
    for (int version = 1; version <= RLC_FORMAT_VERSION; version++) check_training(version);
}

static void recordings_and_past_selves_load(void **state)
{
    (void)state;
    for (int version = 2; version <= RLC_FORMAT_VERSION; version++) {
        check_recording(version);
        check_self_play(version);
    }
}

static void every_algorithm_has_kept_files(void **state)
{
    (void)state;
    for (int32_t i = 0; rlcore_algorithm_name(i); i++) {
        bool found = false;
        for (int32_t k = 0; k < kept_agent_count; k++)
            found |= !strcmp(kept_agents[k].algorithm, rlcore_algorithm_name(i));
        if (!found) fail_test("add %s to kept_agents, and run test_kept_files make", rlcore_algorithm_name(i));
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
        rlcore_policy *policy;
        rlcore_trainer *trainer = resume_kept_run(version);
        assert_ok(rlcore_policy_load(NULL, RLCORE_RUN_POLICY, &policy));
        check_settings(RLCORE_RUN_CHECKPOINT, rlcore_agent_config(rlcore_trainer_agent(trainer)));
        check_steps(trainer, KEPT_RUN_STEPS);
        assert_ok(rlcore_trainer_set(trainer, "max_steps", "240"));
        assert_ok(rlcore_trainer_run(trainer, NULL, NULL));
        check_steps(trainer, 2 * KEPT_RUN_STEPS);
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
        assert_ok(rlcore_config_load(NULL, kept_path(version, "dqn", ".json").text, &configs[0]));
        assert_false(is_set(configs[0], "hidden", "6,5"));
        assert_ok(rlcore_trainer_config_create(NULL, &configs[1]));
        assert_ok(rlcore_run_file_load(NULL, kept_path(version, "run/", RLCORE_RUN_SETTINGS).text, &file));
        assert_ok(rlcore_run_file_apply(file, 2, (const char *[]){"agent", "trainer"}, configs));
        assert_false(is_set(configs[1], "time_limit", "15"));
        rlcore_run_file_destroy(file);
        for (int i = 0; i < 2; i++) rlcore_config_destroy(configs[i]);
    }
}

static void check_added_settings(const rlcore_config *config, bool as_before)
{
    const rlc_setting *setting;
    rlcore_config *want;
    assert_ok(rlcore_config_create(NULL, rlcore_config_kind(config), &want));
    for (int32_t i = 0; (setting = rlc_config_setting(config, i)); i++) {
        if (!setting->before || !strcmp(setting->before, RLC_ANY_VALUE)) continue;
        char value[RLCORE_TEXT_CAPACITY];
        assert_ok(rlcore_config_get(want, setting->name, value, sizeof value));
        if (is_set(config, setting->name, as_before ? setting->before : value)) fail_test("%s is wrong", setting->name);
    }
    rlcore_config_destroy(want);
}

static void first_files_keep_their_behaviour_and_partial_ones_get_the_defaults(void **state)
{
    (void)state;
    for (int32_t i = 0; i < kept_agent_count; i++) {
        if (kept_agents[i].since > 1) continue;
        rlcore_agent *agent;
        assert_ok(rlcore_agent_load(NULL, file_of(1, i, false).text, &agent));
        check_added_settings(rlcore_agent_config(agent), true);
        rlcore_agent_destroy(agent);
    }
    write_text("partial.json", "{\"algorithm\": \"dqn\", \"gamma\": 0.9}");
    for (int whole = 0; whole < 2; whole++) {
        rlcore_config *config;
        const path saved = kept_path(1, "dqn", ".json");
        assert_ok(rlcore_config_load(NULL, whole ? saved.text : "partial.json", &config));
        check_added_settings(config, whole);
        rlcore_config_destroy(config);
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest making[] = {scratch_test(make_missing_files)};
    if (argc == 2 && !strcmp(argv[1], "make")) return cmocka_run_group_tests(making, NULL, NULL);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(checkpoints_and_policies_load_and_act),
        cmocka_unit_test(paused_checkpoints_load_in_mid_update),
        scratch_test(training_on_gives_what_was_recorded),
        cmocka_unit_test(recordings_and_past_selves_load),
        cmocka_unit_test(every_algorithm_has_kept_files),
        scratch_test(a_runs_folder_resumes),
        cmocka_unit_test(settings_files_load),
        scratch_test(first_files_keep_their_behaviour_and_partial_ones_get_the_defaults),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
