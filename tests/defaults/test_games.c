/* Games in raw units are learned. `./dev scores` judges them at full length. */
#include "figures.h"
#include "trial.h"

static double score_of(game_trial trial)
{
    game_result result;
    trial.seed = 1;
    assert_ok(game_run_trial(&trial, &result));
    return result.score;
}

static void every_algorithm_learns_games_in_raw_units(void **state)
{
    (void)state;
    static const struct {
        const game *rules;
        const char *algorithm;
        int64_t steps;
    } pairs[] = {
        {&game_orchard, "dqn", 10000},
        {&game_orchard, "ppo", 20000},
        {&game_orchard, "impala", 150000},
        {&game_orchard, "vpg", 120000},
        {&game_orchard, "reinforce", 150000},
        {&game_kiln, "ppo", 50000},
        {&game_kiln, "impala", 80000},
        {&game_kiln, "sac", 5000},
        {&game_kiln, "td3", 6000},
        {&game_kiln, "ddpg", 6000},
        {&game_turret, "ppo", 50000},
        {&game_hovercraft, "ppo", 50000},
    };
    for (int32_t i = 0; i < COUNT(pairs); i++)
        expect_at_least(score_of(game_plain_trial(pairs[i].rules, pairs[i].algorithm, pairs[i].steps)), 0.8, "%s on %s",
                        pairs[i].algorithm, pairs[i].rules->name);
}

/* A tram that keeps to its timetable sees a narrow part of each input's range, which the normaliser must not chase. */
static void ppo_keeps_its_skill_once_its_play_has_narrowed(void **state)
{
    (void)state;
    expect_at_least(score_of(game_plain_trial(&game_tram, "ppo", 300000)), 0.9, "ppo on tram");
}

static void ppo_leaves_random_play_behind_in_the_arena(void **state)
{
    (void)state;
    expect_at_least(score_of(game_plain_trial(&game_arena, "ppo", 500000)), 0.15, "ppo in the arena");
}

static void lists_of_entities_are_learned_as_they_come(void **state)
{
    (void)state;
    expect_at_least(score_of(game_plain_trial(&game_arena_few, "dqn", 200000)), 0.3,
                    "dqn in a crowd larger than it has met");
    expect_at_least(score_of(game_plain_trial(&game_targets, "ppo", 80000)), 0.8, "ppo among targets");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        figures_test(every_algorithm_learns_games_in_raw_units),
        figures_test(ppo_keeps_its_skill_once_its_play_has_narrowed),
        figures_test(ppo_leaves_random_play_behind_in_the_arena),
        figures_test(lists_of_entities_are_learned_as_they_come),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
