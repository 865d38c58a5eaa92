/* Short, seeded runs that show each algorithm and option learning. */
#include "algos/tasks.h"

#include <string.h>

#define BRISK                                                                                                  \
    "hidden=24,24 warmup_steps=200 batch_size=32 rollout_steps=128 epochs=4 unroll_length=8 total_steps=5000 " \
    "episodes_per_update=8 learning_rate=0.003"

typedef struct lesson {
    const task *task;
    const char *optional, *required; /* settings; an algorithm that lacks a required one is left out */
    double mark;
    bool needs_critic;
} lesson;

static bool takes_part(const lesson *given, rlcore_config *config)
{
    rlcore_agent *agent;
    if (rlcore_config_set_many(config, given->required) || rlcore_agent_create(NULL, config, &agent)) return false;
    const bool suitable = !given->needs_critic || learns_values(agent);
    rlcore_agent_destroy(agent);
    return suitable;
}

/* Every algorithm that takes the lesson must pass it, with each kind of action that it takes. Returns how many did. */
static int32_t teach(lesson given)
{
    const char *const pushes[] = {PUSH_BY_CHOICE, PUSH_BY_AMOUNT};
    int32_t pupils = 0, failures = 0;
    for (int32_t i = 0; reward_algorithm_name(i); i++) {
        bool took_part = false;
        for (int32_t kind = 0; kind < (strstr(given.task->spaces, "action_low") ? 1 : 2); kind++) {
            rlcore_config *config =
                make_config(NULL, reward_algorithm_name(i), "%s %s", pushes[kind], given.task->spaces);
            set_known(config, given.optional);
            if (takes_part(&given, config)) {
                took_part = true;
                failures += !reaches(config, given.task, given.mark);
            }
            rlcore_config_destroy(config);
        }
        pupils += took_part;
    }
    assert_int_equal(failures, 0);
    return pupils;
}

static int32_t algorithm_count(void)
{
    int32_t count = 0;
    while (reward_algorithm_name(count)) count++;
    return count;
}

static void the_defaults_learn_with_only_the_spaces_set(void **unused)
{
    (void)unused;
    assert_int_equal(teach((lesson){&steering, "", "", 0.8, false}), algorithm_count());
}

static void every_critic_tells_a_time_limit_from_death(void **unused)
{
    (void)unused;
    /* A large entropy bonus would be a reason of its own to stay alive. Behind a slow target, an actor can saturate
     * before the room is seen to pay. */
    const char *settings = BRISK " entropy_weight=0.01 learn_entropy_weight=false noise=1 tau=1";
    assert_true(teach((lesson){&time_limit, settings, "", 1, true}) >= 7);
    assert_true(teach((lesson){&time_limit_as_death, settings, "", 1, true}) >= 7);
}

static void policy_gradients_learn_masks_and_a_mixed_action_with_only_the_spaces_set(void **unused)
{
    (void)unused;
    assert_true(teach((lesson){&doors, "", "", 0.9, false}) >= 4);
}

static void each_option_of_dqn_learns(void **unused)
{
    (void)unused;
    const char *const options[] = {"double_q=false", "double_q=true", "dueling=true", "loss=huber huber_delta=0.1",
                                   "prioritised_replay=true"};
    for (int32_t i = 0; i < 5; i++) assert_true(teach((lesson){&steering, BRISK, options[i], 0.8, false}) >= 1);
}

static void n_step_targets_learn(void **unused)
{
    (void)unused;
    assert_true(teach((lesson){&steering, BRISK, "n_step=3", 0.8, false}) >= 4);
}

static void constant_action_values_do_not_hinder_learning(void **unused)
{
    (void)unused;
    task padded = steering;
    padded.spaces = "observation_shape=2 discrete_actions= action_low=2,0,5 action_high=6,0,5";
    assert_true(teach((lesson){&padded, BRISK, "", 0.8, false}) >= 7);
}

static void an_lstm_remembers(void **unused)
{
    (void)unused;
    assert_true(teach((lesson){&recall, BRISK, "lstm_size=8", 0.9, false}) >= 2);
}

static void stacked_frames_remember_too(void **unused)
{
    (void)unused;
    assert_int_equal(teach((lesson){&recall, BRISK, "frame_stack=4", 0.9, false}), algorithm_count());
}

static void every_algorithm_learns_from_bytes_and_extra_features(void **unused)
{
    (void)unused;
    assert_int_equal(teach((lesson){&picture, BRISK, "", 0.8, false}), algorithm_count());
}

static void every_algorithm_learns_from_a_list(void **unused)
{
    (void)unused;
    assert_int_equal(teach((lesson){&crowd, BRISK " entity_width=16", "", 0.8, false}), algorithm_count());
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_defaults_learn_with_only_the_spaces_set),
        cmocka_unit_test(every_critic_tells_a_time_limit_from_death),
        cmocka_unit_test(policy_gradients_learn_masks_and_a_mixed_action_with_only_the_spaces_set),
        cmocka_unit_test(each_option_of_dqn_learns),
        cmocka_unit_test(n_step_targets_learn),
        cmocka_unit_test(constant_action_values_do_not_hinder_learning),
        cmocka_unit_test(an_lstm_remembers),
        cmocka_unit_test(stacked_frames_remember_too),
        cmocka_unit_test(every_algorithm_learns_from_bytes_and_extra_features),
        cmocka_unit_test(every_algorithm_learns_from_a_list),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
