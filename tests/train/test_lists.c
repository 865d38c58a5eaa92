/* A host's environment with lists of entities, through the trainer. */
#include "support/scratch.h"
#include "train/runs.h"

#include <stdlib.h>
#include <string.h>

#define SPACES                                                                                                \
    "extra_features=2 critic_features=1 entities=3x1,2x1 critic_lists=1 discrete_actions=3 entity_choices=0 " \
    "action_mask=true"

/* A NaN that nothing else writes. */
static const uint32_t litter = 0x7FC5A5A5;

/* Choosing the one entry that is 1 pays. */
typedef struct row {
    float extras[2], count, entries[3], critic_count, critic_entries[2], mask[3];
} row;

static float extra_entries; /* makes the counts wrong */

static int32_t create(void *user, void **instance)
{
    (void)user;
    *instance = test_malloc(sizeof(int32_t));
    return 0;
}

static void destroy(void *user, void *instance)
{
    (void)user;
    test_free(instance);
}

static int32_t reset(void *instance, uint64_t seed, void *observation)
{
    const int32_t count = 2 + (int32_t)(seed % 2), best = *(int32_t *)instance = (int32_t)(seed / 2 % (uint64_t)count);
    float left;
    memcpy(&left, &litter, sizeof left);
    row seen = {{0}, (float)count + extra_entries, {left, left, left}, 0, {left, left}, {1, 1, 1}};
    for (int32_t i = 0; i < count; i++) seen.entries[i] = i == best ? 1 : 0;
    *(row *)observation = seen;
    return 0;
}

static int32_t step(void *instance, const float *action, void *observation, float *reward, uint8_t *end)
{
    *reward = *action == (float)*(int32_t *)instance ? 1 : 0;
    *end = RLCORE_END_TERMINATED;
    return reset(instance, 0, observation);
}

static rlcore_env *targets(void)
{
    const rlcore_env_callbacks table = {
        .size = sizeof table, .spaces = SPACES, .create = create, .destroy = destroy, .reset = reset, .step = step};
    rlcore_env *env;
    assert_ok(rlcore_env_create_custom(NULL, &table, 1, 0, &env));
    return env;
}

static void it_learns_and_its_checkpoint_has_nothing_from_past_a_count(void **unused)
{
    (void)unused;
    rlcore_env *env = targets();
    rlcore_trainer *trainer = small_trainer("ppo", "entity_width=16 learning_rate=0.01", "max_steps=1000", env);
    assert_ok(rlcore_trainer_record(trainer, "run"));
    run_to(trainer, "steps");
    assert_near(metric(trainer, "eval_return"), 1, 0);

    char value[16];
    static const char *const carried[][2] = {
        {"entities", "3x1,2x1"}, {"entity_choices", "0"}, {"critic_features", "1"}, {"critic_lists", "1"}};
    for (size_t i = 0; i < sizeof carried / sizeof *carried; i++) {
        assert_ok(
            rlcore_config_get(rlcore_agent_config(rlcore_trainer_agent(trainer)), carried[i][0], value, sizeof value));
        assert_string_equal(value, carried[i][1]);
    }

    const blob saved = read_file("run/" RLCORE_RUN_CHECKPOINT);
    for (const char *at = saved.bytes; at + sizeof litter <= saved.bytes + saved.size; at++)
        assert_true(memcmp(at, &litter, sizeof litter) != 0);
    free(saved.bytes);
    rlcore_trainer_destroy(trainer);
    rlcore_env_destroy(env);
}

static void a_wrong_count_is_the_callbacks_fault(void **unused)
{
    (void)unused;
    rlcore_env *env = targets();
    extra_entries = 2;
    assert_refused(rlcore_env_reset(env, &(row){0}), RLCORE_ERROR_CALLBACK, "the count of list 0");
    extra_entries = 0;
    rlcore_env_destroy(env);
}

static void lists_that_the_environment_lacks_are_refused(void **unused)
{
    (void)unused;
    static const char *const wishes[][2] = {{"entities=40x2,40x2", "entities is \"40x2,40x2\", but environment"},
                                            {"critic_lists=1", "critic_lists is \"1\", but environment"}};
    for (size_t i = 0; i < sizeof wishes / sizeof *wishes; i++) {
        rlcore_config *agent = small_agent("ppo", wishes[i][0]), *settings = trainer_settings("env=Arena-v0");
        rlcore_trainer *trainer;
        assert_refused(rlcore_trainer_create(NULL, agent, settings, NULL, &trainer), RLCORE_ERROR_ARGUMENT,
                       wishes[i][1]);
        rlcore_config_destroy(agent);
        rlcore_config_destroy(settings);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(it_learns_and_its_checkpoint_has_nothing_from_past_a_count),
        cmocka_unit_test(a_wrong_count_is_the_callbacks_fault),
        cmocka_unit_test(lists_that_the_environment_lacks_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
