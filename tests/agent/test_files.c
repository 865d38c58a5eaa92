/* Checkpoints, policy files, settings files and logs of real agents. */
#include "agent/checkpoint.h"

#include "agent/agent.h"
#include "algos/off_policy/replay_source.h"
#include "base/maths.h"
#include "host/harness.h"
#include "host/scenarios.h"
#include "io/memory_limit.h"
#include "support/allocator.h"
#include "support/scratch.h"

#include <locale.h>
#include <string.h>

static rlcore_agent *agent_of(const char *algorithm, const char *pairs)
{
    rlcore_config *config;
    rlcore_agent *agent;
    assert_ok(rlcore_config_create(NULL, algorithm, &config));
    make_small(config);
    assert_ok(rlcore_config_set_many(config, pairs));
    assert_ok(rlcore_agent_create(NULL, config, &agent));
    rlcore_config_destroy(config);
    return agent;
}

/* Destroys the policy. */
static uint64_t trace_of(rlcore_policy *policy)
{
    fake_host h = host_start(7);
    float row[HOST_ROW_FLOATS];
    assert_ok(host_play_policy(&h, policy, 20, row));
    assert_ok(rlcore_policy_set(policy, "sample", "true"));
    assert_ok(host_play_policy(&h, policy, 20, row));
    rlcore_policy_destroy(policy);
    return h.trace;
}

static void check_policy_files(rlcore_agent *agent)
{
    static char memory[1 << 18];
    int64_t size;
    rlcore_policy *policy, *loaded[4];
    assert_ok(rlcore_policy_create(NULL, agent, &policy));
    assert_ok(rlcore_policy_save(policy, "policy"));
    assert_ok(rlcore_policy_load(NULL, "policy", &loaded[0]));
    assert_ok(rlcore_policy_save_memory(policy, memory + 1, sizeof memory - 1, &size));
    assert_file_holds("policy", memory + 1, size);
    assert_ok(rlcore_policy_load_memory(NULL, memory + 1, size, &loaded[1]));
    assert_ok(rlcore_agent_save(agent, "checkpoint"));
    assert_ok(rlcore_policy_load(NULL, "checkpoint", &loaded[2]));
    assert_ok(rlcore_agent_save_memory(agent, 0, memory + 1, sizeof memory - 1, &size));
    assert_file_holds("checkpoint", memory + 1, size);
    assert_ok(rlcore_policy_load_memory(NULL, memory + 1, size, &loaded[3]));
    assert_ok(rlcore_agent_adopt_policy(agent, loaded[0]));
    const uint64_t want = trace_of(policy);
    for (int i = 0; i < 4; i++) assert_int_equal(trace_of(loaded[i]), want);
}

static void a_policy_acts_the_same_from_every_kind_of_file(void **state)
{
    (void)state;
    for (int32_t scenario = 0; scenario < scenario_count(); scenario++) {
        rlcore_agent *agent;
        if (scenario_create(NULL, scenario, &agent)) continue;
        fake_host h = host_start(1);
        assert_ok(host_play(&h, agent, 400));
        assert_ok(rlcore_agent_learn(agent, RLCORE_NO_LIMIT, RLCORE_NO_LIMIT, NULL));
        check_policy_files(agent);
        rlcore_agent_destroy(agent);
    }
}

static void an_agent_without_its_replay_buffer_learns_on(void **state)
{
    (void)state;
    int smaller = 0;
    for (int32_t scenario = 0; scenario < scenario_count(); scenario++) {
        rlcore_agent *agent, *loaded;
        if (scenario_create(NULL, scenario, &agent)) continue;
        fake_host h = host_start(2);
        assert_ok(host_play(&h, agent, 500));
        int64_t whole, without;
        assert_ok(rlcore_agent_save_memory(agent, 0, NULL, 0, &whole));
        assert_ok(rlcore_agent_save_memory(agent, RLCORE_SAVE_WITHOUT_REPLAY, NULL, 0, &without));
        assert_ok(rlcore_agent_save_with(agent, RLCORE_SAVE_WITHOUT_REPLAY, "file"));
        assert_ok(rlcore_agent_load(NULL, "file", &loaded));
        uint64_t hashes[2];
        assert_ok(rlcore_agent_weights_hash(agent, &hashes[0]));
        assert_ok(rlcore_agent_weights_hash(loaded, &hashes[1]));
        assert_int_equal(hashes[0], hashes[1]);
        assert_true(metric(loaded, "buffered_steps") == (without < whole ? 0 : metric(agent, "buffered_steps")));
        smaller += without < whole;
        assert_ok(host_play(&h, loaded, 600));
        assert_true(metric(loaded, "updates") > metric(agent, "updates") + 1);
        rlcore_agent_destroy(agent);
        rlcore_agent_destroy(loaded);
    }
    assert_true(smaller > 0);
}

static void settings_are_not_rescaled_by_loading(void **state)
{
    (void)state;
    rlcore_agent *agent = agent_of("dqn", "discrete_actions=2 target_interval=800 slots=4");
    assert_ok(rlcore_agent_save(agent, "first"));
    for (int round = 0; round < 3; round++) {
        rlcore_agent_destroy(agent);
        assert_ok(rlcore_agent_load(NULL, round ? "again" : "first", &agent));
        assert_ok(rlcore_agent_save(agent, "again"));
        assert_same_files("again", "first");
    }
    double interval;
    assert_ok(rlcore_config_get_number(rlcore_agent_config(agent), "target_interval", &interval));
    assert_true(interval == 800);
    rlcore_agent_destroy(agent);
}

static float bias;

/* Makes a network without hidden layers add `bias` to its one input. */
static rlcore_status set_affine(rlc_visitor *visitor, const char *name, const rlc_array *array)
{
    (void)visitor;
    *(float *)array->data = !strcmp(name, "policy.action.weight") ? 1 : !strcmp(name, "policy.action.bias") ? bias : 0;
    return RLCORE_OK;
}

static rlcore_policy *through_a_file(rlcore_agent *agent)
{
    rlcore_policy *policy;
    rlc_visit_network(agent->selector.network, "policy", &(rlc_visitor){.visit = set_affine, .loading = true});
    assert_ok(rlcore_policy_create(NULL, agent, &policy));
    assert_ok(rlcore_policy_save(policy, "policy"));
    rlcore_policy_destroy(policy);
    assert_ok(rlcore_policy_load(NULL, "policy", &policy));
    return policy;
}

static float action_for(rlcore_policy *policy, float observation)
{
    float action;
    assert_ok(rlcore_policy_act(policy, 1, NULL, &observation, &action));
    return action;
}

static void a_loaded_policy_keeps_its_normaliser_still(void **state)
{
    (void)state;
    rlcore_agent *agent =
        agent_of("ppo", "observation_shape=1 hidden= action_low=-4 action_high=4 normalise_observations=true");
    for (int step = 0; step < 2000; step++) {
        assert_ok(rlcore_agent_act(agent, 1, NULL, &(float){step % 2 ? 90 : 110}, &(float){0}));
        assert_ok(rlcore_agent_observe(agent, 1, NULL, &(float){0}, NULL, &(uint8_t){0}));
        assert_ok(rlcore_agent_learn(agent, step > 1980 ? RLCORE_NO_LIMIT : 0, RLCORE_NO_LIMIT, NULL));
    }
    bias = 0;
    rlcore_policy *policy = through_a_file(agent);
    /* An input of 0.5 gives half of the upper bound. */
    const float first = action_for(policy, 105);
    assert_near(first, 2, 0.01);
    for (int call = 0; call < 1000; call++) (void)action_for(policy, 0);
    assert_true(action_for(policy, 105) == first);
    rlcore_policy_destroy(policy);
    rlcore_agent_destroy(agent);
}

static void a_loaded_policy_keeps_its_bounds(void **state)
{
    (void)state;
    static const char *const continuous[] = {"ddpg", "td3", "sac", "ppo", "vpg", "reinforce", "impala"};
    for (int32_t i = 0; i < RLC_COUNT_OF(continuous); i++) {
        rlcore_agent *agent = agent_of(continuous[i], "observation_shape=1 hidden= action_low=2 action_high=6");
        bias = 100;
        rlcore_policy *policy = through_a_file(agent);
        assert_true(action_for(policy, 0) == 6);
        rlcore_policy_destroy(policy);
        rlcore_agent_destroy(agent);
    }
}

static void a_decimal_comma_changes_no_file(void **state)
{
    (void)state;
    for (int comma = 0; comma < 2; comma++) {
        if (comma && !setlocale(LC_ALL, GERMAN)) skip();
        fake_host h;
        rlcore_agent *agent = played_agent(NULL, 0, &h, 300);
        assert_ok(rlcore_agent_save(agent, comma ? "comma" : "point"));
        rlcore_agent_destroy(agent);
        assert_ok(rlcore_agent_load(NULL, "point", &agent));
        assert_ok(rlcore_config_save(rlcore_agent_config(agent), comma ? "comma.json" : "point.json"));
        rlcore_log *log;
        assert_ok(rlcore_log_create(NULL, comma ? "comma-log" : "point-log", &log));
        assert_ok(rlcore_log_agent(log, agent));
        rlcore_log_destroy(log);
        rlcore_agent_destroy(agent);
    }
    assert_non_null(setlocale(LC_ALL, "C"));
    assert_same_files("comma", "point");
    assert_same_files("comma.json", "point.json");
    assert_same_files("comma-log/metrics.csv", "point-log/metrics.csv");
}

static void every_metric_is_logged(void **state)
{
    (void)state;
    for (int32_t i = 0; rlcore_algorithm_name(i); i++) {
        fake_host h;
        rlcore_agent *agent = played_agent(NULL, i, &h, 300);
        rlcore_log *log;
        assert_ok(rlcore_log_resume(NULL, ".", 0, &log));
        assert_refused(rlcore_log_agent(log, NULL), RLCORE_ERROR_ARGUMENT, "agent is NULL");
        assert_ok(rlcore_log_agent(log, agent));
        rlcore_log_destroy(log);
        char want[4000] = "";
        rlc_text text = {want, sizeof want, 0};
        rlc_text_append(&text, "step,name,value\n");
        const char *name;
        for (int32_t m = 0; (name = rlcore_agent_metric_name(agent, m)); m++)
            rlc_text_append(&text, "%g,%s,%s\n", metric(agent, "steps"), name,
                            rlc_number_text(metric(agent, name)).text);
        assert_file_text("metrics.csv", want);
        rlcore_agent_destroy(agent);
    }
}

static void a_settings_file_makes_an_agents_config(void **state)
{
    (void)state;
    rlcore_config *config, *loaded;
    for (int32_t i = 0; rlcore_algorithm_name(i); i++) {
        assert_ok(rlcore_config_create(NULL, rlcore_algorithm_name(i), &config));
        make_small(config);
        assert_ok(rlcore_config_save(config, "flat"));
        assert_ok(rlcore_run_file_save("run", 3, (const char *[]){"preset", "algorithm", "env"},
                                       (const char *[]){"mine", rlcore_algorithm_name(i), "maze"}, 2,
                                       (const char *[]){"agent", "trainer"},
                                       (const rlcore_config *[]){config, config}));
        for (int run = 0; run < 2; run++) {
            assert_ok(rlcore_config_load(NULL, run ? "run" : "flat", &loaded));
            assert_ptr_equal(loaded->schema, config->schema);
            assert_memory_equal(loaded->values, config->values, config->schema->size);
            rlcore_config_destroy(loaded);
        }
        rlcore_config_destroy(config);
    }
    write_text("file", "{\"gamma\": 0.5}");
    assert_refused(rlcore_config_load(NULL, "file", &loaded), RLCORE_ERROR_ARGUMENT, "names no algorithm");
    write_text("file", "{\n\"algorithm\": \"pop\"}");
    assert_refused(rlcore_config_load(NULL, "file", &loaded), RLCORE_ERROR_ARGUMENT, "line 2: unknown algorithm");
    write_text("file", "{\"algorithm\": \"ppo\", \"preset\": \"mine\"}");
    assert_refused(rlcore_config_load(NULL, "file", &loaded), RLCORE_ERROR_ARGUMENT, "unknown setting \"preset\"");
    assert_null(loaded);
}

static void visit_number(void *number, rlc_visitor *visitor)
{
    rlc_visit(visitor, "trainer.number", RLC_I64, number, 1);
}

static void an_attachment_travels_in_the_same_file(void **state)
{
    (void)state;
    rlcore_agent *agent = agent_of("dqn", "discrete_actions=2"), *loaded;
    int64_t number = 42, read = 0;
    const rlc_attachment attachment = {(const char *[]){"env", "maze", NULL}, visit_number, &number};
    assert_ok(rlc_agent_save(agent, 0, attachment, "file"));
    assert_ok(rlcore_agent_load(NULL, "file", &loaded));
    rlcore_file *file;
    assert_ok(rlcore_file_open(NULL, "file", &file));
    assert_string_equal(rlcore_file_metadata(file, "env"), "maze");
    assert_string_equal(rlcore_file_metadata(file, "kind"), "checkpoint");
    assert_string_equal(rlcore_file_metadata(file, "algorithm"), "dqn");
    assert_ok(rlc_file_read_state(file, visit_number, &read));
    assert_int_equal(read, 42);
    rlcore_file_destroy(file);
    rlcore_agent_destroy(agent);
    rlcore_agent_destroy(loaded);
}

static void mistakes_are_refused_with_what_to_do(void **state)
{
    (void)state;
    rlcore_agent *agent = agent_of("dqn", "discrete_actions=2 actors=1"), *actor, *loaded;
    rlcore_policy *policy;
    assert_ok(rlcore_agent_create_actor(agent, &actor));
    assert_refused(rlcore_agent_save(actor, "file"), RLCORE_ERROR_ARGUMENT, "an actor cannot be saved");
    assert_refused(rlcore_agent_save(NULL, "file"), RLCORE_ERROR_ARGUMENT, "agent is NULL");
    assert_refused(rlcore_agent_save(agent, NULL), RLCORE_ERROR_ARGUMENT, "path is NULL");
    assert_refused(rlcore_agent_save_with(agent, 2, "file"), RLCORE_ERROR_ARGUMENT, "flags is 2");
    assert_refused(rlcore_agent_save_memory(agent, 0, NULL, 0, NULL), RLCORE_ERROR_ARGUMENT, "size is NULL");
    assert_refused(rlcore_policy_save(NULL, "file"), RLCORE_ERROR_ARGUMENT, "policy is NULL");
    assert_refused(rlcore_agent_load(NULL, "file", &loaded), RLCORE_ERROR_SYSTEM, NO_SUCH_FILE);
    assert_refused(rlcore_policy_load(NULL, "file", NULL), RLCORE_ERROR_ARGUMENT, "out is NULL");
    assert_ok(rlcore_policy_create(NULL, agent, &policy));
    assert_ok(rlcore_policy_save(policy, "file"));
    assert_refused(rlcore_agent_load(NULL, "file", &loaded), RLCORE_ERROR_FORMAT, "rlcore_agent_adopt_policy");
    assert_null(loaded);
    rlcore_policy_destroy(policy);
    rlcore_agent_destroy(actor);
    rlcore_agent_destroy(agent);
}

/* Its checksum is right, but its settings ask for gigabytes of weights that it does not hold. */
static void a_file_that_lies_about_its_size_allocates_little(void **state)
{
    (void)state;
    rlcore_agent *agent = agent_of("dqn", "discrete_actions=2"), *loaded;
    rlcore_policy *policy;
    assert_ok(rlcore_config_set(agent->config, "hidden", "16384,16384"));
    assert_ok(rlcore_agent_save(agent, "file"));
    counting_allocator counter;
    rlcore_context *context = counting_context(&counter);
    assert_refused(rlcore_agent_load(context, "file", &loaded), RLCORE_ERROR_FORMAT, "[16384, 3] is needed");
    assert_refused(rlcore_policy_load(context, "file", &policy), RLCORE_ERROR_FORMAT, "[16384, 3] is needed");
    assert_true(counter.peak_bytes < 1000000);
    destroy_counting_context(context, &counter);

    assert_ok(rlcore_config_set(agent->config, "discrete_actions", ""));
    assert_ok(rlcore_agent_save(agent, "file"));
    assert_refused(rlcore_agent_load(NULL, "file", &loaded), RLCORE_ERROR_FORMAT, "cannot use");
    rlcore_agent_destroy(agent);
}

static void assert_saves_damaged(const rlcore_agent *agent, const char *words)
{
    rlcore_agent *loaded;
    assert_ok(rlcore_agent_save(agent, "file"));
    assert_refused(rlcore_agent_load(NULL, "file", &loaded), RLCORE_ERROR_FORMAT, words);
    assert_null(loaded);
}

/* These files have the right checksums and shapes. */
static void impossible_state_is_refused(void **state)
{
    (void)state;
    rlcore_agent *agent = agent_of("dqn", "discrete_actions=2 prioritised_replay=true");
    fake_host h = host_start(3);
    assert_ok(host_play(&h, agent, 300));
    agent->slots[1].state.stage = 7;
    assert_saves_damaged(agent, "slots.stages holds an impossible value");
    agent->slots[1].state.stage = RLC_IDLE;
    rlc_replay *replay = &((rlc_off_policy *)agent->learner->experience)->replay;
    rlc_priorities_set(&replay->priorities, replay->oldest, -1);
    assert_saves_damaged(agent, "replay.priorities holds");
    replay->priorities.highest = 0;
    assert_saves_damaged(agent, "replay.highest_priority holds");
    rlcore_agent_destroy(agent);
}

static void impossible_scaling_is_refused(void **state)
{
    (void)state;
    rlcore_agent *agent = agent_of("td3", "action_low=0 action_high=1");
    rlc_scaling *scaling = &agent->learner->scaling;
    agent->learner->ramp_left = RLC_ADOPTION_RAMP + 1;
    assert_saves_damaged(agent, "ramp_left holds");
    scaling->shaping.scale = 0;
    assert_saves_damaged(agent, "shaping holds");
    scaling->shaping.scale = NAN;
    assert_saves_damaged(agent, "shaping.scale");
    scaling->rewards.lanes[0].sum = NAN;
    assert_saves_damaged(agent, "reward_normaliser.lanes holds");
    scaling->rewards.reward.window.count = -1;
    assert_saves_damaged(agent, "reward_normaliser.reward.count holds");
    scaling->foreign_units = true;
    assert_saves_damaged(agent, "foreign_units holds");
    scaling->units.size = 0;
    assert_saves_damaged(agent, "value_units holds");
    scaling->inputs.moments[0] = NAN;
    assert_saves_damaged(agent, "observation_moments.moments holds");
    scaling->inputs.window.earlier = -1;
    assert_saves_damaged(agent, "observation_moments.earlier_count holds");
    rlcore_agent_destroy(agent);
}

/* Another release is played by a copy of the algorithm with other logs or phases. */
static void logs_and_phases_go_by_name(void **state)
{
    (void)state;
    rlcore_agent *agent = agent_of("dqn", "discrete_actions=2"), *loaded;
    fake_host h = host_start(3);
    while (metric(agent, "updates") < 2 || agent->learner->driver.phase != 1) assert_ok(host_play(&h, agent, 1));
    const double loss = metric(agent, "loss");
    rlc_algorithm other = *agent->algorithm;
    agent->learner->algorithm = &other;
    other.logs[0] = "unknown";
    other.logs[1] = "loss";
    agent->learner->driver.logs[1] = loss;
    agent->learner->driver.logs[0] = loss + 1;
    assert_ok(rlcore_agent_save(agent, "file"));
    assert_ok(rlcore_agent_load(NULL, "file", &loaded));
    assert_true(loss > 0 && metric(loaded, "loss") == loss && metric(loaded, "mean_q") == 0);
    assert_true(learn_all(loaded) > 0);
    rlcore_agent_destroy(loaded);

    rlc_phase unknown = *other.phases[1];
    unknown.name = "unknown";
    other.phases[1] = &unknown;
    assert_saves_damaged(agent, "driver.phase holds");
    rlcore_agent_destroy(agent);
}

#if defined(__linux__) && defined(__LP64__)
/* Each array is below the limit for one, and together they come to terabytes. */
static void empty_buffers_larger_than_the_machine_are_refused(void **state)
{
    (void)state;
    rlcore_agent *agent = agent_of("dqn", "discrete_actions=2 observation_shape=20000 hidden=1"), *loaded;
    static char file[1 << 21];
    int64_t size;
    assert_ok(rlcore_config_set_many(agent->config, "actors=256 actor_queue=1000000"));
    assert_refused(rlcore_agent_create(NULL, agent->config, &loaded), RLCORE_ERROR_MEMORY, "the agent needs");
    assert_ok(rlcore_agent_save_memory(agent, 0, file, sizeof file, &size));
    assert_ok(rlcore_config_set(agent->config, "actors", "0"));
    assert_refused(rlcore_agent_load_memory(NULL, file, size, &loaded), RLCORE_ERROR_MEMORY, "file in memory needs");
    assert_null(loaded);
    rlcore_agent_destroy(agent);
}

static void only_the_c_heap_is_held_to_the_machines_memory(void **state)
{
    (void)state;
    assert_ok(rlc_check_memory_limit(NULL, "it", 1 << 24));
    assert_refused(rlc_check_memory_limit(NULL, "it", INT64_MAX), RLCORE_ERROR_MEMORY, "MiB");
    counting_allocator counter;
    rlcore_context *context = counting_context(&counter);
    assert_ok(rlc_check_memory_limit(context, "it", INT64_MAX));
    destroy_counting_context(context, &counter);
}
#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_policy_acts_the_same_from_every_kind_of_file),
        scratch_test(an_agent_without_its_replay_buffer_learns_on),
        scratch_test(settings_are_not_rescaled_by_loading),
        scratch_test(a_loaded_policy_keeps_its_normaliser_still),
        scratch_test(a_loaded_policy_keeps_its_bounds),
        scratch_test(a_decimal_comma_changes_no_file),
        scratch_test(every_metric_is_logged),
        scratch_test(a_settings_file_makes_an_agents_config),
        scratch_test(an_attachment_travels_in_the_same_file),
        scratch_test(mistakes_are_refused_with_what_to_do),
        scratch_test(a_file_that_lies_about_its_size_allocates_little),
        scratch_test(impossible_state_is_refused),
        scratch_test(impossible_scaling_is_refused),
        scratch_test(logs_and_phases_go_by_name),
#if defined(__linux__) && defined(__LP64__)
        cmocka_unit_test(empty_buffers_larger_than_the_machine_are_refused),
        cmocka_unit_test(only_the_c_heap_is_held_to_the_machines_memory),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
