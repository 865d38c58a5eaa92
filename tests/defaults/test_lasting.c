/* Long runs and long episodes. */
#include "run.h"

/* About one check in ten finds a dip, so a single run proves little either way. */
static void dqn_holds_cartpole(void **state)
{
    (void)state;
    enum { CHECKS = 20 };
    static const char *const seeds[] = {"seed=1", "seed=2", "seed=3"};
    int32_t held = 0;
    for (int32_t i = 0; i < COUNT(seeds) && held < 2; i++) {
        run self = run_start("dqn", built_in("CartPole-v1", 1), seeds[i]);
        expect_at_least(run_train_to(&self, 500, 2500, 60000), 500, "the first peak with %s", seeds[i]);
        int32_t lapses = 0, at_mark = 0;
        for (int32_t check = 0; check < CHECKS; check++) {
            run_train(&self, 3000);
            const double score = run_score(&self, 20);
            lapses += score < 200;
            at_mark += score >= 475;
        }
        held += lapses == 0 && at_mark >= 0.9 * CHECKS;
        run_end(&self);
    }
    expect_at_least(held, 2, "runs of 3 with 9 later checks in 10 at the mark, and none below 200");
}

static void episodic_algorithms_cut_a_task_with_no_ends(void **state)
{
    (void)state;
    static const char *const algorithms[] = {"vpg", "reinforce"};
    for (int32_t i = 0; i < COUNT(algorithms); i++) {
        run self = run_start(algorithms[i], built_in("Pendulum-v1", 1), "");
        assert_ok(rlcore_env_set_time_limit(self.env, RLCORE_NO_LIMIT));
        run_train(&self, 25000);
        expect_at_least(run_metric(&self, "updates"), 10, "%s's updates", algorithms[i]);
        expect_at_most(run_metric(&self, "dropped_steps"), 0, "%s's dropped steps", algorithms[i]);
        run_end(&self);
    }
}

static void long_episodes_in_many_slots_lose_no_step(void **state)
{
    (void)state;
    run self = run_start("reinforce", built_in("Pendulum-v1", 16), "gamma=0.999 hidden=8");
    assert_ok(rlcore_env_set_time_limit(self.env, RLCORE_NO_LIMIT));
    run_train(&self, 200000);
    expect_at_least(run_metric(&self, "updates"), 10, "updates");
    expect_at_most(run_metric(&self, "dropped_steps"), 0, "dropped steps");
    run_end(&self);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        figures_test(dqn_holds_cartpole),
        figures_test(episodic_algorithms_cut_a_task_with_no_ends),
        figures_test(long_episodes_in_many_slots_lose_no_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
