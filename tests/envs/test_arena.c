#include "support/checks.h"

#include <math.h>

enum { CHASER_COUNT = 2, PICKUP_COUNT, CHASERS, PICKUPS = 44, SEED = 84, STATE_SIZE };
enum { RIGHT = 5, STILL = 4 };

typedef struct row {
    float own[2];
    struct {
        float count, at[20][2];
    } chasers, pickups;
} row;

static rlcore_env *arena_at(const double *state, row *seen)
{
    rlcore_env *env;
    assert_ok(rlcore_env_create(NULL, "Arena-v0", 1, 0, &env));
    assert_ok(rlcore_env_reset(env, seen));
    assert_ok(rlcore_env_set_state(env, 0, state, seen));
    return env;
}

static float reward_of(rlcore_env *env, float move, row *seen)
{
    float reward;
    assert_ok(rlcore_env_step(env, &move, &reward, NULL, &(uint8_t){0}, seen));
    return reward;
}

static void a_touched_pickup_pays_and_comes_back_where_the_seed_says(void **unused)
{
    (void)unused;
    float came_back[3];
    for (int32_t i = 0; i < 3; i++) {
        row seen;
        rlcore_env *env = arena_at(
            (double[STATE_SIZE]){100, 200, [PICKUP_COUNT] = 2, [PICKUPS] = 700, 50, 130, 200, [SEED] = i == 2}, &seen);
        assert_memory_equal(&seen, (&(row){{100, 200}, .pickups = {2, {{600, -150}, {30, 0}}}}), sizeof seen);
        assert_near(reward_of(env, RIGHT, &seen), 0, 0);
        assert_near(reward_of(env, RIGHT, &seen), 1, 0);
        assert_near(seen.pickups.at[0][0], 585, 0);
        assert_true(hypotf(seen.pickups.at[1][0], seen.pickups.at[1][1]) > 60);
        came_back[i] = seen.pickups.at[1][0];
        rlcore_env_destroy(env);
    }
    assert_true(came_back[0] == came_back[1] && came_back[0] != came_back[2]);
}

static void only_a_near_chaser_follows_and_its_touch_costs(void **unused)
{
    (void)unused;
    row seen;
    rlcore_env *env =
        arena_at((double[STATE_SIZE]){100, 200, [CHASER_COUNT] = 2, [CHASERS] = 100, 221, 181, 200}, &seen);
    assert_near(reward_of(env, STILL, &seen), 0, 0);
    assert_memory_equal(&seen, (&(row){{100, 200}, .chasers = {2, {{0, 18.5F}, {81, 0}}}}), sizeof seen);
    assert_near(reward_of(env, STILL, &seen), -1, 0);
    rlcore_env_destroy(env);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_touched_pickup_pays_and_comes_back_where_the_seed_says),
        cmocka_unit_test(only_a_near_chaser_follows_and_its_touch_costs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
