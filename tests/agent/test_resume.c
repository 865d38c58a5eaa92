/* A run that is split by save, a new process and load must end with the same bits as an unbroken one. */
#include "host/harness.h"
#include "host/scenarios.h"
#include "support/scratch.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { LEGS = 6, LONGEST_LEG = 600 };

typedef struct name {
    char text[32];
} name;

static name file_of(const char *what, int32_t scenario)
{
    name result;
    (void)snprintf(result.text, sizeof result.text, "%s-%d", what, scenario);
    return result;
}

static rlcore_status play_leg(fake_host *h, rlcore_agent *agent)
{
    return host_play(h, agent, 1 + rlc_random_below(&h->random, LONGEST_LEG));
}

static void suspend(int32_t scenario, const fake_host *h, rlcore_agent *agent)
{
    assert_ok(rlcore_agent_save(agent, file_of("split", scenario).text));
    write_file(file_of("host", scenario).text, h, sizeof *h);
}

static fake_host host_of(int32_t scenario)
{
    const blob file = read_file(file_of("host", scenario).text);
    fake_host h;
    memcpy(&h, file.bytes, sizeof h);
    free(file.bytes);
    return h;
}

static bool was_started(int32_t scenario)
{
    return !access(file_of("host", scenario).text, F_OK);
}

/* What the new process does. */
static int continue_every_run(void)
{
    for (int32_t scenario = 0; scenario < scenario_count(); scenario++) {
        if (!was_started(scenario)) continue;
        fake_host h = host_of(scenario);
        rlcore_agent *agent;
        assert_ok(rlcore_agent_load(NULL, file_of("split", scenario).text, &agent));
        assert_ok(play_leg(&h, agent));
        suspend(scenario, &h, agent);
        rlcore_agent_destroy(agent);
    }
    return 0;
}

static int become_a_new_process(void *user)
{
    (void)user;
    char self[4096] = {0};
    if (readlink("/proc/self/exe", self, sizeof self - 1) < 0) return 1;
    /* In a cross build, Meson names the emulator, which does not follow an exec by itself. */
    return execl("/bin/sh", "sh", "-c", "exec $MESON_EXE_WRAPPER \"$0\" continue", self, (char *)NULL);
}

static bool is_mid_update(int32_t scenario)
{
    rlcore_file *file;
    assert_ok(rlcore_file_open(NULL, file_of("split", scenario).text, &file));
    float loss[1];
    assert_ok(rlcore_file_read(file, "driver.loss", 1, loss));
    rlcore_file_destroy(file);
    return loss[0] != 0;
}

/* Equal checkpoints would not show a metric that is missing from both. */
static void assert_same_metrics(const rlcore_agent *agent, blob checkpoint)
{
    rlcore_agent *loaded;
    assert_ok(rlcore_agent_load_memory(NULL, checkpoint.bytes, checkpoint.size, &loaded));
    const char *each;
    for (int32_t i = 0; (each = rlcore_agent_metric_name(agent, i)); i++)
        if (metric(agent, each) != metric(loaded, each)) fail_test("the metric %s is not saved", each);
    rlcore_agent_destroy(loaded);
}

static void assert_matches_unbroken(int32_t scenario)
{
    rlcore_agent *agent;
    assert_ok(scenario_create(NULL, scenario, &agent));
    fake_host h = host_start((uint64_t)scenario);
    for (int leg = 0; leg < LEGS; leg++) assert_ok(play_leg(&h, agent));
    const double updates = metric(agent, "updates");
    assert_ok(rlcore_agent_save(agent, "unbroken"));

    const blob split = read_file(file_of("split", scenario).text), unbroken = read_file("unbroken");
    if (updates < 5 || h.trace != host_of(scenario).trace || split.size != unbroken.size ||
        memcmp(split.bytes, unbroken.bytes, (size_t)split.size) != 0)
        fail_test("%s with %s differs, or learned too little in %g updates",
                  rlcore_config_kind(rlcore_agent_config(agent)), scenario_features(scenario), updates);
    assert_same_metrics(agent, split);
    free(split.bytes);
    free(unbroken.bytes);
    rlcore_agent_destroy(agent);
}

static void split_runs_end_with_the_same_bits(void **state)
{
    (void)state;
    for (int32_t scenario = 0; scenario < scenario_count(); scenario++) {
        rlcore_agent *agent;
        if (scenario_create(NULL, scenario, &agent) == RLCORE_ERROR_ARGUMENT) continue;
        const fake_host h = host_start((uint64_t)scenario);
        suspend(scenario, &h, agent);
        rlcore_agent_destroy(agent);
    }
    int splits = 0, splits_mid_update = 0;
    for (int leg = 0; leg < LEGS; leg++) {
        assert_child_succeeds(start_child(become_a_new_process, NULL));
        for (int32_t scenario = 0; scenario < scenario_count(); scenario++)
            if (was_started(scenario)) splits++, splits_mid_update += is_mid_update(scenario);
    }
    assert_true(splits_mid_update > splits / 10);
    for (int32_t scenario = 0; scenario < scenario_count(); scenario++)
        if (was_started(scenario)) assert_matches_unbroken(scenario);
}

static void an_agent_that_has_just_adopted_resumes_exactly(void **state)
{
    (void)state;
    for (int32_t i = 0; rlcore_algorithm_name(i); i++) {
        fake_host hosts[2];
        rlcore_agent *teacher = played_agent(NULL, i, &hosts[0], 900);
        rlcore_agent *twins[] = {played_agent(NULL, i, &hosts[0], 200), NULL};
        rlcore_policy *policy = create_policy(teacher);
        assert_ok(rlcore_agent_adopt_policy(twins[0], policy));
        assert_ok(rlcore_agent_save(twins[0], "adopted"));
        assert_ok(rlcore_agent_load(NULL, "adopted", &twins[1]));
        hosts[1] = hosts[0];
        for (int32_t twin = 0; twin < 2; twin++) assert_ok(host_play(&hosts[twin], twins[twin], LONGEST_LEG));
        assert_int_equal(hosts[0].trace, hosts[1].trace);
        assert_int_equal(state_hash(twins[0]), state_hash(twins[1]));
        for (int32_t twin = 0; twin < 2; twin++) rlcore_agent_destroy(twins[twin]);
        rlcore_policy_destroy(policy);
        rlcore_agent_destroy(teacher);
    }
}

/* Otherwise a renamed setting or a new algorithm could drop out of these tests unnoticed. */
static void every_algorithm_and_feature_has_a_scenario(void **state)
{
    (void)state;
    int algorithms_with[FEATURE_SETS] = {0};
    for (int32_t first = 0; first < scenario_count(); first += FEATURE_SETS) {
        int sets = 0;
        for (int32_t set = 0; set < FEATURE_SETS; set++) {
            rlcore_agent *agent;
            if (!scenario_create(NULL, first + set, &agent)) sets++, algorithms_with[set]++;
            rlcore_agent_destroy(agent);
        }
        if (sets < 2) fail_test("%s has too few scenarios", rlcore_algorithm_name(first / FEATURE_SETS));
    }
    for (int32_t set = 0; set < FEATURE_SETS; set++)
        if (!algorithms_with[set]) fail_test("no algorithm takes %s", scenario_features(set));
}

int main(int argc, char **argv)
{
    if (argc == 2 && !strcmp(argv[1], "continue")) return continue_every_run();
    const struct CMUnitTest tests[] = {
        scratch_test(split_runs_end_with_the_same_bits),
        scratch_test(an_agent_that_has_just_adopted_resumes_exactly),
        cmocka_unit_test(every_algorithm_and_feature_has_a_scenario),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
