#include "support/allocator.h"
#include "train/runs.h"

#include <string.h>

static void every_preset_has_a_mark_and_plays(void **state)
{
    (void)state;
    int32_t count = 0;
    for (const char *name; (name = rlcore_preset_name(count)); count++) {
        assert_true(strlen(rlcore_preset_summary(count)) > 10);
        for (int32_t i = 0; i < count; i++) assert_string_not_equal(name, rlcore_preset_name(i));
        rlcore_config *agent, *settings;
        rlcore_trainer *trainer;
        char text[64];
        if (rlcore_preset_load(NULL, name, &agent, &settings)) fail_test("%s: %s", name, rlcore_last_error());
        assert_ok(rlcore_config_get(settings, "mark_on", text, sizeof text));
        assert_string_not_equal(text, "none");
        assert_ok(rlcore_config_get(settings, "run_name", text, sizeof text));
        assert_string_equal(text, name);

        assert_ok(rlcore_config_set_many(settings, "max_steps=8 time_limit=3 final_episodes=1 eval_slots=1"));
        if (rlcore_trainer_create(NULL, agent, settings, NULL, &trainer))
            fail_test("%s: %s", name, rlcore_last_error());
        run_to(trainer, "steps");
        rlcore_trainer_destroy(trainer);
        rlcore_config_destroy(agent);
        rlcore_config_destroy(settings);
    }
    assert_true(count >= 26);
    assert_null(rlcore_preset_summary(count));
    assert_null(rlcore_preset_name(-1));
}

static void no_trainer_key_is_an_agents(void **state)
{
    (void)state;
    rlcore_config *settings = trainer_settings("");
    for (int32_t i = 0; rlcore_algorithm_name(i); i++) {
        rlcore_config *agent = small_agent(rlcore_algorithm_name(i), "");
        char text[RLCORE_TEXT_CAPACITY];
        for (int32_t key = 0; rlcore_config_key(settings, key); key++)
            assert_refused(rlcore_config_get(agent, rlcore_config_key(settings, key), text, sizeof text),
                           RLCORE_ERROR_ARGUMENT, "unknown");
        rlcore_config_destroy(agent);
    }
    rlcore_config_destroy(settings);
}

static rlcore_status load(rlcore_context *context, void *name)
{
    rlcore_config *agent, *settings;
    const rlcore_status status = rlcore_preset_load(context, name, &agent, &settings);
    if (status) assert_true(!agent && !settings);
    rlcore_config_destroy(agent);
    rlcore_config_destroy(settings);
    return status;
}

static void refuses_bad_input(void **state)
{
    (void)state;
    rlcore_config *config;
    assert_refused(load(NULL, "dqn-cartpol"), RLCORE_ERROR_ARGUMENT, "did you mean \"dqn-cartpole\"");
    assert_refused(load(NULL, NULL), RLCORE_ERROR_ARGUMENT, "NULL");
    assert_refused(rlcore_preset_load(NULL, "dqn-cartpole", &config, NULL), RLCORE_ERROR_ARGUMENT, "trainer_config");
    assert_refused(rlcore_preset_load(NULL, "dqn-cartpole", NULL, &config), RLCORE_ERROR_ARGUMENT, "agent_config");
    refuse_each_allocation(load, "DQN-CartPole");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_preset_has_a_mark_and_plays),
        cmocka_unit_test(no_trainer_key_is_an_agents),
        cmocka_unit_test(refuses_bad_input),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
