/* Catch is learned from pixels on a device, and then played on the CPU. */
#include "device/tested.h"

static void learn_catch(const char *settings)
{
    rlcore_context *context = device_context("cuda");
    rlcore_config *agent, *run;
    rlcore_trainer *trainer;
    assert_ok(rlcore_preset_load(NULL, "impala-catch-pixels", &agent, &run));
    /* The preset's own network would take the fixture minutes. */
    if (!gpu_is_real()) assert_ok(rlcore_config_set_many(agent, "torso=8x8s8 hidden=64 learning_rate=3e-3"));
    assert_ok(rlcore_config_set_many(agent, settings));
    assert_ok(rlcore_trainer_create(context, agent, run, NULL, &trainer));
    assert_string_not_equal(rlcore_agent_device(rlcore_trainer_agent(trainer)), "cpu");
    assert_ok(rlcore_trainer_run(trainer, NULL, NULL));
    double score;
    assert_ok(rlcore_trainer_metric(trainer, "eval_return", &score));
    assert_string_equal(rlcore_trainer_outcome(trainer), "mark");
    assert_true(score >= 0.9);
    rlcore_trainer_destroy(trainer);
    rlcore_config_destroy(run);
    rlcore_config_destroy(agent);
    close_device_context(context);
}

static void catch_is_learned_from_pixels(void **state)
{
    (void)state;
    learn_catch("");
}

static void catch_is_learned_from_actors_on_threads(void **state)
{
    (void)state;
    learn_catch("actors=2");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(catch_is_learned_from_pixels),
        cmocka_unit_test(catch_is_learned_from_actors_on_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
