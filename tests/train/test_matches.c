/* Environments with several players, a host's own and built in, under the trainer and the evaluator. */
#include "support/allocator.h"
#include "support/scratch.h"
#include "train/runs.h"

#include <math.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

/* A game for three. Seat 0 moves, and then the others at once. A seat earns its number, and 10 more for option 1. */
enum { PLAYERS = 3, ROW = 4 };

typedef enum flaw { SOUND, NO_MOVER, EMPTY_MASK, BAD_REWARD, FAILING } flaw;

typedef struct table {
    const flaw *flaw;
    int32_t round;
} table;

static int32_t create(void *user, void **instance)
{
    table *t = *instance = calloc(1, sizeof *t);
    if (t) t->flaw = user;
    return !t;
}

static void destroy(void *user, void *instance)
{
    (void)user;
    free(instance);
}

static int32_t get_movers(void *instance, uint8_t *moving)
{
    const table *t = instance;
    for (int32_t seat = 0; seat < PLAYERS && *t->flaw != NO_MOVER; seat++) moving[seat] = (seat > 0) == t->round;
    return *t->flaw == FAILING;
}

/* Option 2 is never allowed, and a seat that waits is allowed none. */
static void show(const table *t, float *rows)
{
    for (int32_t seat = 0; seat < PLAYERS; seat++, rows += ROW) {
        const float allowed = (seat > 0) == t->round && *t->flaw != EMPTY_MASK;
        memcpy(rows, (float[ROW]){(float)seat, allowed, allowed, 0}, sizeof(float[ROW]));
    }
}

static int32_t reset(void *instance, uint64_t seed, void *rows)
{
    (void)seed;
    ((table *)instance)->round = 0;
    show(instance, rows);
    return 0;
}

static int32_t step(void *instance, const float *actions, void *rows, float *rewards, uint8_t *end)
{
    table *t = instance;
    for (int32_t seat = 0; seat < PLAYERS; seat++) {
        if (rewards[seat] != 0) return 1;
        if ((seat > 0) != t->round) continue;
        if (actions[seat] == 2) return 2;
        rewards[seat] = (float)seat + 10 * actions[seat];
    }
    if (*t->flaw == BAD_REWARD) rewards[2] = NAN;
    *end = ++t->round == 2;
    show(t, rows);
    return 0;
}

static flaw current;

static rlcore_env_callbacks callbacks(void)
{
    current = SOUND;
    return (rlcore_env_callbacks){.size = sizeof(rlcore_env_callbacks),
                                  .user = &current,
                                  .spaces = "observation_shape=1 discrete_actions=3 action_mask=true",
                                  .create = create,
                                  .destroy = destroy,
                                  .reset = reset,
                                  .step = step,
                                  .players = PLAYERS,
                                  .get_movers = get_movers};
}

static rlcore_env *game_for_three(void)
{
    rlcore_env *env;
    const rlcore_env_callbacks calls = callbacks();
    assert_ok(rlcore_env_create_custom(NULL, &calls, 2, 0, &env));
    return env;
}

static void a_copy_has_rows_for_each_seat(void **unused)
{
    (void)unused;
    rlcore_env *env = game_for_three();
    float rows[2 * PLAYERS * ROW], rewards[2 * PLAYERS];
    uint8_t ends[2], moving[PLAYERS];
    assert_refused(rlcore_env_get_movers(env, 0, moving), RLCORE_ERROR_ORDER, "rlcore_env_reset_matches");
    assert_ok(rlcore_env_reset_matches(env, PLAYERS, rows));
    assert_ok(rlcore_env_step_some(env, 1, &(int32_t){1}, (float[]){1, NAN, 9}, rewards, NULL, ends, rows));
    assert_ok(rlcore_env_get_movers(env, 1, moving));
    assert_memory_equal(moving, ((uint8_t[]){0, 1, 1}), PLAYERS);
    assert_refused(rlcore_env_step(env, (float[]){0, 0, 0, 0, 0, NAN}, rewards, NULL, ends, rows),
                   RLCORE_ERROR_ARGUMENT, "actions[5][0]");
    assert_ok(rlcore_env_step(env, (float[]){1, 0, 0, 0, 0, 1}, rewards, NULL, ends, rows));
    assert_memory_equal(rewards, ((float[]){10, 0, 0, 0, 1, 12}), sizeof rewards);
    assert_true(!ends[0] && ends[1]);
    assert_refused(rlcore_env_step_some(env, 2, (int32_t[]){1, 1}, (float[2 * PLAYERS]){0}, rewards, NULL, ends, rows),
                   RLCORE_ERROR_ARGUMENT, "twice");
    assert_refused(rlcore_env_get_movers(env, 2, moving), RLCORE_ERROR_ARGUMENT, "index is 2");
    assert_refused(rlcore_env_get_movers(env, 0, NULL), RLCORE_ERROR_ARGUMENT, "moving");
    assert_refused(rlcore_env_get_movers(NULL, 0, moving), RLCORE_ERROR_ARGUMENT, "env");
    assert_string_equal(rlcore_env_opponent_name(env, 0), "random");
    assert_true(!rlcore_env_opponent_name(env, 1) && !rlcore_env_opponent_name(env, -1) &&
                !rlcore_env_opponent_name(NULL, 0));

    static const char *const words[] = {[NO_MOVER] = "no seat", "mask", "reward", "get_movers callback"};
    for (flaw each = NO_MOVER; each <= FAILING; each++) {
        current = SOUND;
        assert_ok(rlcore_env_reset_matches(env, PLAYERS, rows));
        current = each;
        assert_refused(rlcore_env_step(env, (float[2 * PLAYERS]){0}, rewards, NULL, ends, rows), RLCORE_ERROR_CALLBACK,
                       words[each]);
    }
    rlcore_env_destroy(env);
}

static void arrays_for_other_seats_are_never_written(void **unused)
{
    (void)unused;
    rlcore_env *env = game_for_three();
    float rows[2 * PLAYERS * ROW] = {0}, rewards[2 * PLAYERS];
    const float untouched[2 * PLAYERS * ROW] = {0};
    uint8_t ends[2];
    assert_refused(rlcore_env_reset(env, rows), RLCORE_ERROR_ARGUMENT, "players=3, but the arrays are for 1");
    assert_refused(rlcore_env_reset_matches(env, PLAYERS + 1, rows), RLCORE_ERROR_ARGUMENT, "are for 4");
    assert_refused(rlcore_env_step(env, untouched, rewards, NULL, ends, rows), RLCORE_ERROR_ORDER, "reset");
    assert_memory_equal(rows, untouched, sizeof rows);
    rlcore_env_destroy(env);
}

static void the_table_is_checked_and_an_older_one_has_one_player(void **unused)
{
    (void)unused;
    rlcore_env *env;
    rlcore_env_callbacks calls = callbacks();
    calls.players = 1;
    assert_refused(rlcore_env_create_custom(NULL, &calls, 1, 0, &env), RLCORE_ERROR_ARGUMENT, "players is 1");
    calls.players = 9;
    assert_refused(rlcore_env_create_custom(NULL, &calls, 1, 0, &env), RLCORE_ERROR_ARGUMENT, "players is 9");
    calls.size = offsetof(rlcore_env_callbacks, players);
    assert_ok(rlcore_env_create_custom(NULL, &calls, 1, 0, &env));
    int32_t players;
    assert_ok(rlcore_env_get(env, RLCORE_ENV_PLAYERS, &players));
    assert_int_equal(players, 1);
    assert_null(rlcore_env_opponent_name(env, 0));
    rlcore_env_destroy(env);
}

static void every_seat_learns_and_is_evaluated(void **unused)
{
    (void)unused;
    rlcore_env *env = game_for_three();
    rlcore_trainer *trainer = small_trainer("ppo", "slots=12 learning_rate=0.02", "max_steps=3000 keep=last", env);
    run_to(trainer, "steps");
    assert_near(metric(trainer, "steps"), agent_metric(trainer, "steps"), 0);
    assert_near(metric(trainer, "eval_return"), 11, 0);
    double returns[250];
    assert_ok(rlcore_policy_evaluate(NULL, rlcore_trainer_policy(trainer), env, 250, 0, returns));
    for (int32_t i = 0; i < 250; i++) assert_near(returns[i], 10 + i % PLAYERS, 0);
    rlcore_trainer_destroy(trainer);
    rlcore_env_destroy(env);
}

static rlcore_status train(rlcore_context *context, const char *agent_pairs, const char *pairs)
{
    rlcore_config *agent = small_agent("ppo", agent_pairs), *settings = trainer_settings(pairs);
    rlcore_trainer *trainer;
    rlcore_status status = rlcore_trainer_create(context, agent, settings, NULL, &trainer);
    if (!status) status = rlcore_trainer_run(trainer, NULL, NULL);
    rlcore_trainer_destroy(trainer);
    rlcore_config_destroy(agent);
    rlcore_config_destroy(settings);
    return status;
}

static rlcore_status train_briefly(rlcore_context *context, void *pairs)
{
    return train(context, "", pairs);
}

static void players_come_from_the_environment_and_must_agree(void **unused)
{
    (void)unused;
    assert_refused(train(NULL, "players=3 slots=6", "env=Sumo-v0"), RLCORE_ERROR_ARGUMENT, "players is 3, but");
    assert_refused(train(NULL, "players=2 slots=2", "env=CartPole-v1"), RLCORE_ERROR_ARGUMENT, "players is 2, but");
    assert_refused(train(NULL, "slots=3", "env=Sumo-v0"), RLCORE_ERROR_ARGUMENT, "multiple of players");
    refuse_each_allocation(train_briefly, "env=KuhnPoker-v0 max_steps=4");
}

static const char *const games[] = {"TicTacToe-v0", "ConnectFour-v0", "KuhnPoker-v0", "Sumo-v0"};

static void matches_resume_exactly(void **unused)
{
    (void)unused;
    for (int32_t i = 0; reward_algorithm_name(i); i++) {
        const char *algorithm = reward_algorithm_name(i),
                   *agent = "slots=6 pool_interval=100 pool_size=3 pool_share=0.5";
        if (strstr("ddpg td3 sac", algorithm)) continue;
        for (size_t j = 0; j < sizeof games / sizeof *games; j++) {
            char pairs[128], folder[64];
            (void)snprintf(pairs, sizeof pairs, "max_steps=700 eval_every=300 time_limit=%d", j % 2 ? 12 : 0);
            (void)snprintf(folder, sizeof folder, "%s-%s", algorithm, games[j]);
            rlcore_env *env;
            assert_ok(rlcore_env_create(NULL, games[j], 1, 0, &env));
            rlcore_trainer *whole = small_trainer(algorithm, agent, pairs, env);
            rlcore_trainer *split = small_trainer(algorithm, agent, pairs, env);
            run_to(whole, "steps");
            assert_ok(rlcore_trainer_set(split, "max_steps", "411"));
            assert_ok(rlcore_trainer_record(split, folder));
            run_to(split, "steps");
            rlcore_trainer_destroy(split);
            assert_ok(rlcore_trainer_resume(NULL, folder, NULL, &split));
            assert_ok(rlcore_trainer_set(split, "max_steps", "700"));
            run_to(split, "steps");
            assert_int_equal(agent_hash(rlcore_trainer_agent(split)), agent_hash(rlcore_trainer_agent(whole)));
            assert_true(agent_metric(whole, "rating") != 1200 || j % 2); /* few of the shortened matches are won */
            assert_near(agent_metric(split, "rating"), agent_metric(whole, "rating"), 0);
            assert_near(metric(split, "eval_return"), metric(whole, "eval_return"), 0);
            assert_near(metric(split, "episodes"), metric(whole, "episodes"), 0);
            rlcore_trainer_destroy(whole);
            rlcore_trainer_destroy(split);
            rlcore_env_destroy(env);
        }
    }
}

static void actors_play_matches(void **unused)
{
    (void)unused;
    static const char *const algorithms[] = {"ppo", "impala", "dqn"};
    rlcore_env *env;
    assert_ok(rlcore_env_create(NULL, games[0], 1, 0, &env));
    for (int32_t i = 0; i < 6; i++) {
        rlcore_trainer *trainer = small_trainer(algorithms[i / 2], "slots=4 actors=2",
                                                i % 2 ? "max_steps=2000 actor_mode=turns" : "max_steps=2000", env);
        run_to(trainer, "steps");
        assert_near(metric(trainer, "steps"), 2000, 8);
        assert_true(metric(trainer, "updates") > 10);
        rlcore_trainer_destroy(trainer);
    }
    rlcore_env_destroy(env);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_copy_has_rows_for_each_seat),
        cmocka_unit_test(arrays_for_other_seats_are_never_written),
        cmocka_unit_test(the_table_is_checked_and_an_older_one_has_one_player),
        cmocka_unit_test(every_seat_learns_and_is_evaluated),
        cmocka_unit_test(players_come_from_the_environment_and_must_agree),
        scratch_test(matches_resume_exactly),
        cmocka_unit_test(actors_play_matches),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
