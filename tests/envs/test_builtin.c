#include "envs/handle.h"
#include "envs/snapshot.h"
#include "support/allocator.h"

#include <float.h>
#include <string.h>

enum { COPIES = 3, MOST_STATE = 85, MAX_ROW = 84 * 84 / 4, FRAME_BYTES = 3 * RLC_CANVAS_WIDTH * RLC_CANVAS_HEIGHT };

typedef struct batch {
    float observations[COPIES * MAX_ROW], finals[COPIES * MAX_ROW], rewards[2 * COPIES];
    uint8_t ends[COPIES];
} batch;

static batch first, second;

static rlcore_env *started(const char *name, int32_t count, uint64_t seed, batch *outputs)
{
    rlcore_env *env;
    assert_ok(rlcore_env_create(NULL, name, count, seed, &env));
    memset(outputs, 0, sizeof *outputs);
    assert_ok(rlcore_env_reset_matches(env, rlc_env_players(env), outputs->observations));
    return env;
}

static rlcore_status step_with(rlcore_env *env, float action, batch *outputs)
{
    const float actions[2 * COPIES] = {action, action, action, action, action, action};
    return rlcore_env_step(env, actions, outputs->rewards, outputs->finals, outputs->ends, outputs->observations);
}

static int32_t property(const rlcore_env *env, rlcore_env_property which)
{
    int32_t value;
    assert_ok(rlcore_env_get(env, which, &value));
    return value;
}

static void assert_same_future(rlcore_env *a, rlcore_env *b)
{
    memset(&first, 0, sizeof first);
    memset(&second, 0, sizeof second);
    for (int32_t t = 0; t < 60; t++) {
        assert_ok(step_with(a, (float)(t / 3 % 2), &first));
        assert_ok(step_with(b, (float)(t / 3 % 2), &second));
        assert_memory_equal(&first, &second, sizeof first);
    }
}

static void the_list_has_the_usual_names_and_limits(void **unused)
{
    (void)unused;
    static const struct {
        const char *name;
        int32_t bytes, limit;
    } known[] = {
        {"CartPole-v0", 16, 200},
        {"CartPole-v1", 16, 500},
        {"Pendulum-v1", 12, 200},
        {"MountainCar-v0", 8, 200},
        {"MountainCarContinuous-v0", 8, 999},
        {"Acrobot-v1", 24, 500},
        {"bsuite/Cartpole", 24, 1001},
        {"bsuite/Catch", 200, RLCORE_NO_LIMIT},
        {"CatchPixels-v0", 84 * 84, RLCORE_NO_LIMIT},
        {"CartPoleNoVelocity-v1", 8, 500},
        {"TicTacToe-v0", 108, RLCORE_NO_LIMIT},
        {"ConnectFour-v0", 532, RLCORE_NO_LIMIT},
        {"KuhnPoker-v0", 28, RLCORE_NO_LIMIT},
        {"Sumo-v0", 40, RLCORE_NO_LIMIT},
        {"Arena-v0", 336, 400},
    };
    for (int32_t i = 0; i < RLC_COUNT_OF(known); i++) {
        assert_string_equal(rlcore_env_name(i), known[i].name);
        assert_true(strlen(rlcore_env_summary(i)) > 20);
        rlcore_env *env = started(known[i].name, 2, 0, &first);
        int32_t bytes, floats;
        assert_ok(rlcore_env_row_sizes(env, &bytes, &floats));
        assert_int_equal(bytes, known[i].bytes);
        assert_int_equal(floats, 1);
        assert_int_equal(property(env, RLCORE_ENV_COUNT), 2);
        assert_int_equal(property(env, RLCORE_ENV_TIME_LIMIT), known[i].limit);
        rlcore_env_destroy(env);
    }
    assert_null(rlcore_env_name(RLC_COUNT_OF(known)));
    assert_null(rlcore_env_summary(-1));
    rlcore_env *env = started("BSUITE/catch", 1, 0, &first);
    assert_string_equal(rlcore_env_kind(env), "bsuite/Catch");
    rlcore_env_destroy(env);
}

static void resets_fill_their_ranges(void **unused)
{
    (void)unused;
    static const struct {
        const char *name;
        double centre[MOST_STATE], radius[MOST_STATE];
    } ranges[] = {
        {"CartPole-v1", {0}, {0.05, 0.05, 0.05, 0.05}},
        {"bsuite/Cartpole", {0}, {0.05, 0.05, 0.05, 0.05, 0}},
        {"Pendulum-v1", {0}, {RLC_PI, 1}},
        {"Acrobot-v1", {0}, {0.1, 0.1, 0.1, 0.1}},
        {"MountainCar-v0", {-0.5}, {0.1}},
        {"MountainCarContinuous-v0", {-0.5}, {0.1}},
        {"bsuite/Catch", {2, 0, 2, 9}, {2}},
    };
    enum { DRAWS = 2000 };
    for (int32_t i = 0; i < RLC_COUNT_OF(ranges); i++) {
        rlcore_env *env = started(ranges[i].name, 1, 5, &first);
        for (int32_t j = 0; j < property(env, RLCORE_ENV_STATE_SIZE); j++) {
            double low = INFINITY, high = -INFINITY, mean = 0, state[MOST_STATE];
            for (int32_t draw = 0; draw < DRAWS; draw++) {
                assert_ok(step_with(env, 0, &first));
                assert_ok(rlcore_env_reset(env, first.observations));
                assert_ok(rlcore_env_get_state(env, 0, state));
                const double offset = state[j] - ranges[i].centre[j];
                low = fmin(low, offset), high = fmax(high, offset), mean += offset / DRAWS;
            }
            const double radius = ranges[i].radius[j];
            assert_near(low, -0.99 * radius, 0.0101 * radius);
            assert_near(high, 0.99 * radius, 0.0101 * radius);
            assert_near(mean, 0, 0.06 * radius);
        }
        rlcore_env_destroy(env);
    }
}

static void a_copy_depends_on_the_seed_and_its_index_alone(void **unused)
{
    (void)unused;
    rlcore_env *three = started("CartPole-v1", 3, 7, &first), *two = started("CartPole-v1", 2, 8, &second);
    assert_memory_not_equal(first.observations, first.observations + 4, 16);
    assert_memory_not_equal(first.observations, second.observations, 16);
    assert_ok(rlcore_env_seed(two, 7));
    assert_ok(rlcore_env_reset(two, second.observations));
    int32_t episodes = 0;
    for (int32_t t = 0; t < 50; t++) {
        assert_ok(step_with(three, 1, &first));
        assert_ok(rlcore_env_step_some(two, 1, &(int32_t){1}, &(float){1}, second.rewards, NULL, second.ends,
                                       second.observations));
        assert_memory_equal(first.observations + 4, second.observations, 16);
        assert_int_equal(first.ends[1], second.ends[0]);
        episodes += second.ends[0];
    }
    assert_true(episodes >= 4);
    rlcore_env_destroy(three);
    rlcore_env_destroy(two);
}

static void the_time_limit_truncates_and_restarts(void **unused)
{
    (void)unused;
    rlcore_env *env = started("MountainCar-v0", 1, 1, &first);
    assert_ok(rlcore_env_set_time_limit(env, 3));
    for (int32_t t = 1; t <= 7; t++) {
        first.finals[1] = -1;
        assert_ok(step_with(env, 2, &first));
        const bool last = t % 3 == 0;
        assert_int_equal(first.ends[0], last ? RLCORE_END_TRUNCATED : RLCORE_END_NONE);
        assert_true(last ? first.finals[1] > 0 : first.finals[1] == -1);
        assert_int_equal(first.observations[1] == 0, last);
    }
    assert_ok(rlcore_env_set_time_limit(env, RLCORE_NO_LIMIT));
    for (int32_t t = 0; t < 300; t++) {
        assert_ok(step_with(env, 1, &first));
        assert_int_equal(first.ends[0], RLCORE_END_NONE);
    }
    assert_ok(rlcore_env_set_time_limit(env, 10));
    assert_ok(step_with(env, 1, &first));
    assert_int_equal(first.ends[0], RLCORE_END_TRUNCATED);
    rlcore_env_destroy(env);
}

static void hidden_velocities_leave_the_positions(void **unused)
{
    (void)unused;
    rlcore_env *full = started("CartPole-v1", 1, 2, &first), *hidden = started("CartPoleNoVelocity-v1", 1, 2, &second);
    for (int32_t t = 0; t < 40; t++) {
        assert_ok(step_with(full, 0, &first));
        assert_ok(step_with(hidden, 0, &second));
        assert_true(second.observations[0] == first.observations[0] && second.observations[1] == first.observations[2]);
        assert_int_equal(first.ends[0], second.ends[0]);
    }
    rlcore_env_destroy(full);
    rlcore_env_destroy(hidden);
}

static void the_picture_of_catch_shows_its_board(void **unused)
{
    (void)unused;
    rlcore_env *board = started("bsuite/Catch", 1, 3, &first), *picture = started("CatchPixels-v0", 1, 3, &second);
    for (int32_t t = 0; t < 45; t++) {
        assert_ok(step_with(board, (float)(t / 7 % 3), &first));
        assert_ok(step_with(picture, (float)(t / 7 % 3), &second));
        assert_true(first.rewards[0] == second.rewards[0]);
        for (int32_t i = 0; i < 84 * 84; i++) {
            const int32_t x = i % 84 - 2, y = i / 84 - 2;
            const bool lit = x >= 0 && x < 80 && y >= 0 && y < 80 && first.observations[y / 8 * 5 + x / 16] == 1;
            assert_int_equal(((const uint8_t *)second.observations)[i], lit ? 255 : 0);
        }
    }
    rlcore_env_destroy(board);
    rlcore_env_destroy(picture);
}

static void a_visit_resumes_mid_episode(void **unused)
{
    (void)unused;
    for (int32_t i = 0; rlcore_env_name(i); i++) {
        rlcore_env *env = started(rlcore_env_name(i), COPIES, 4, &first), *resumed;
        assert_ok(rlcore_env_create_like(NULL, env, COPIES, 99, &resumed));
        assert_ok(rlcore_env_set_time_limit(env, 25));
        for (int32_t t = 0; t < 13; t++) assert_ok(step_with(env, 1, &first));
        snapshot saved;
        assert_ok(snapshot_save(&saved, env));
        assert_ok(snapshot_load(&saved, resumed));
        assert_same_future(env, resumed);

        memcpy(saved.bytes + saved.size - sizeof(double), &(double){1e300}, sizeof(double));
        assert_refused(snapshot_load(&saved, resumed), RLCORE_ERROR_FORMAT, "states");
        assert_refused(step_with(resumed, 1, &first), RLCORE_ERROR_ORDER, "rlcore_env_reset");
        rlcore_env_destroy(env);
        rlcore_env_destroy(resumed);
    }
}

/* From the corners of what set_state allows, with the largest actions. */
static void extreme_states_step_and_draw(void **unused)
{
    (void)unused;
    static uint8_t frame[FRAME_BYTES];
    rlc_random random = rlc_random_seeded(6, 0);
    for (int32_t i = 0; rlcore_env_name(i); i++) {
        rlcore_env *env = started(rlcore_env_name(i), 1, 0, &first);
        for (int32_t trial = 0; trial < 40; trial++) {
            double state[MOST_STATE];
            assert_ok(rlcore_env_get_state(env, 0, state));
            for (int32_t j = 0; env->task->state[j].name; j++) {
                const double choices[] = {env->task->state[j].low, env->task->state[j].high, state[j]};
                state[j] = choices[rlc_random_below(&random, 3)];
            }
            const rlcore_status status = rlcore_env_set_state(env, 0, state, NULL);
            if (status && env->task->game)
                assert_refused(status, RLCORE_ERROR_ARGUMENT, "move to make");
            else
                assert_ok(status);
            if (trial < 4) assert_ok(rlcore_env_render(env, 0, frame));
            for (int32_t t = 0; t < 5; t++) {
                assert_ok(step_with(env, env->spaces.continuous ? FLT_MAX : 1, &first));
                assert_true(isfinite(first.rewards[0]));
                assert_ok(rlc_spaces_check_final_row(&env->spaces, first.finals, "final", 0));
                assert_ok(rlc_spaces_check_row(&env->spaces, first.observations, "observation", 0));
            }
            assert_ok(rlcore_env_reset_matches(env, rlc_env_players(env), first.observations));
        }
        rlcore_env_destroy(env);
    }
}

/* The middle of the pixels that have exactly this colour, from the frame's top left. */
static rlc_point find_colour(const uint8_t *frame, rlc_colour colour)
{
    double x = 0, y = 0, found = 0;
    for (int32_t row = 0; row < RLC_CANVAS_HEIGHT; row++)
        for (int32_t column = 0; column < RLC_CANVAS_WIDTH; column++, frame += 3)
            if ((frame[0] << 16 | frame[1] << 8 | frame[2]) == (int32_t)colour) x += column, y += row, found++;
    assert_true(found > 100);
    return (rlc_point){x / found, y / found};
}

static void frames_show_the_state(void **unused)
{
    (void)unused;
    static const struct {
        const char *name;
        double state[MOST_STATE];
        rlc_colour part;
        rlc_point where;
    } scenes[] = {
        {"CartPole-v1", {1.2, 0, 0.2, 0}, RLC_ORANGE, {352, 133}},
        {"bsuite/Cartpole", {-3, 0, 0, 0, 0}, RLC_BLUE, {50, 230}},
        {"Pendulum-v1", {RLC_PI / 2, 0}, RLC_ORANGE, {118, 160}},
        {"MountainCar-v0", {-RLC_PI / 6, 0}, RLC_BLUE, {186, 257}},
        {"MountainCarContinuous-v0", {RLC_PI / 6, 0}, RLC_BLUE, {437, 67}},
        {"Acrobot-v1", {RLC_PI / 2, RLC_PI / 2, 0, 0}, RLC_ORANGE, {310, 118}},
        {"Arena-v0", {100, 500, 1, 0, 700, 100}, RLC_BLUE, {90, 260}},
        {"CatchPixels-v0", {0, 1, 4, 9}, RLC_ORANGE, {128, 59}},
    };
    static uint8_t frame[FRAME_BYTES], again[FRAME_BYTES];
    for (int32_t i = 0; i < RLC_COUNT_OF(scenes); i++) {
        rlcore_env *env = started(scenes[i].name, 2, 0, &first);
        assert_int_equal(3 * property(env, RLCORE_ENV_FRAME_WIDTH) * property(env, RLCORE_ENV_FRAME_HEIGHT),
                         FRAME_BYTES);
        assert_in_range(property(env, RLCORE_ENV_FRAMES_PER_SECOND), 1, 100);
        assert_ok(rlcore_env_set_state(env, 1, scenes[i].state, NULL));
        memset(again, 0x55, sizeof again);
        assert_ok(rlcore_env_render(env, 1, frame));
        assert_ok(rlcore_env_render(env, 1, again));
        assert_memory_equal(frame, again, sizeof frame);
        const rlc_point found = find_colour(frame, scenes[i].part);
        assert_near(found.x, scenes[i].where.x, 4);
        assert_near(found.y, scenes[i].where.y, 4);
        rlcore_env_destroy(env);
    }
}

static void bad_creation_is_refused(void **unused)
{
    (void)unused;
    rlcore_env *env;
    const rlcore_status bad = RLCORE_ERROR_ARGUMENT;
    assert_refused(rlcore_env_create(NULL, "Pendulum-v0", 1, 0, &env), bad, "did you mean \"Pendulum-v1\"");
    assert_null(env);
    assert_refused(rlcore_env_create(NULL, NULL, 1, 0, &env), bad, "NULL");
    assert_refused(rlcore_env_create(NULL, "Acrobot-v1", 0, 0, &env), bad, "count is 0");
    assert_refused(rlcore_env_create(NULL, "Acrobot-v1", INT32_MAX, 0, &env), bad, "1048576");
    assert_refused(rlcore_env_create(NULL, "Acrobot-v1", 1, 0, NULL), bad, "out is NULL");
    assert_refused(rlcore_env_create_like(NULL, NULL, 1, 0, &env), bad, "env is NULL");
    assert_refused(step_with(NULL, 0, &first), bad, "env is NULL");
    assert_null(rlcore_env_kind(NULL));
    rlcore_env_destroy(NULL);

    assert_ok(rlcore_env_create(NULL, "bsuite/Catch", 1, 0, &env));
    assert_refused(step_with(env, 0, &first), RLCORE_ERROR_ORDER, "rlcore_env_reset");
    assert_refused(rlcore_env_get_state(env, 0, (double[4]){0}), RLCORE_ERROR_ORDER, "rlcore_env_reset");
    rlcore_env_destroy(env);
}

static void bad_calls_change_nothing(void **unused)
{
    (void)unused;
    rlcore_env *env = started("bsuite/Catch", COPIES, 1, &first), *twin = started("bsuite/Catch", COPIES, 1, &second);
    const rlcore_status bad = RLCORE_ERROR_ARGUMENT;
    float *rewards = first.rewards, *rows = first.observations;
    uint8_t *ends = first.ends;
    assert_refused(rlcore_env_step(env, (float[]){0, 1, 3}, rewards, NULL, ends, rows), bad, "actions[2][0] is 3");
    assert_refused(rlcore_env_step(env, (float[]){0, 0.5F, 1}, rewards, NULL, ends, rows), bad, "is 0.5");
    assert_refused(step_with(env, -1, &first), bad, "from 0 to 2");
    assert_refused(step_with(env, NAN, &first), bad, "actions[0] is nan");
    assert_refused(rlcore_env_step(env, NULL, rewards, NULL, ends, rows), bad, "actions is NULL");
    assert_refused(rlcore_env_step(env, rewards, NULL, NULL, ends, rows), bad, "rewards is NULL");
    assert_refused(rlcore_env_step(env, rewards, rewards, NULL, NULL, rows), bad, "ends is NULL");
    assert_refused(rlcore_env_step(env, rewards, rewards, NULL, ends, (char *)rows + 1), bad, "not aligned");
    assert_refused(rlcore_env_step_some(env, 4, NULL, rows, rewards, NULL, ends, rows), bad, "count is 4");
    assert_refused(rlcore_env_step_some(env, 2, (int32_t[]){0, 3}, rows, rewards, NULL, ends, rows), bad, "is 3");
    assert_refused(rlcore_env_reset(env, NULL), bad, "observations is NULL");
    assert_refused(rlcore_env_set_time_limit(env, 0), bad, "time limit is 0");
    assert_refused(rlcore_env_get(env, 7, &(int32_t){0}), bad, "property is 7");
    assert_refused(rlcore_env_set_state(env, 0, (double[]){0, 9, 0, 9}, NULL), bad, "ball row is 9");
    assert_refused(rlcore_env_set_state(env, 0, (double[]){0.5, 0, 0, 9}, NULL), bad, "whole number");
    assert_refused(rlcore_env_set_state(env, 0, (double[]){0, 0, NAN, 9}, NULL), bad, "state[2] is nan");
    assert_refused(rlcore_env_set_state(env, -1, (double[]){0, 0, 0, 9}, NULL), bad, "index is -1");
    assert_refused(rlcore_env_render(env, COPIES, ends), bad, "index is 3");
    assert_refused(rlcore_env_render(env, 0, NULL), bad, "rgb is NULL");
    assert_same_future(env, twin);
    rlcore_env_destroy(env);
    rlcore_env_destroy(twin);
}

static rlcore_status create_and_play(rlcore_context *context, void *unused)
{
    (void)unused;
    rlcore_env *env;
    RLC_TRY(rlcore_env_create(context, "CartPole-v1", COPIES, 0, &env));
    const counting_allocator *counter = context->allocator.user;
    const int64_t calls = counter->calls;
    assert_ok(rlcore_env_reset(env, first.observations));
    for (int32_t t = 0; t < 30; t++) assert_ok(step_with(env, 1, &first));
    assert_int_equal(counter->calls, calls);
    rlcore_env_destroy(env);
    return RLCORE_OK;
}

static void only_creation_allocates(void **unused)
{
    (void)unused;
    refuse_each_allocation(create_and_play, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_list_has_the_usual_names_and_limits),
        cmocka_unit_test(resets_fill_their_ranges),
        cmocka_unit_test(a_copy_depends_on_the_seed_and_its_index_alone),
        cmocka_unit_test(the_time_limit_truncates_and_restarts),
        cmocka_unit_test(hidden_velocities_leave_the_positions),
        cmocka_unit_test(the_picture_of_catch_shows_its_board),
        cmocka_unit_test(a_visit_resumes_mid_episode),
        cmocka_unit_test(extreme_states_step_and_draw),
        cmocka_unit_test(frames_show_the_state),
        cmocka_unit_test(bad_creation_is_refused),
        cmocka_unit_test(bad_calls_change_nothing),
        cmocka_unit_test(only_creation_allocates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
