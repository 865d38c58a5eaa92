#include "agent/agent.h"
#include "host/harness.h"
#include "host/host.h"
#include "support/allocator.h"
#include "support/scratch.h"

#include <string.h>

#define SPACES "observation_shape=2 discrete_actions=2 action_mask=true action_low=-5 action_high=500 "

enum { ROW = 4, ACTION = 2, SLOTS = 3, MOST_STEPS = 400 };

static rlcore_recording *create(rlcore_context *context, const char *spaces)
{
    rlcore_config *config = make_config(NULL, "bc", "%s", spaces);
    rlcore_recording *recording;
    assert_ok(rlcore_recording_create(context, config, &recording));
    rlcore_config_destroy(config);
    return recording;
}

static int64_t steps_of(const rlcore_recording *recording, int32_t *episodes)
{
    int64_t steps;
    assert_ok(rlcore_recording_size(recording, episodes ? episodes : &(int32_t){0}, &steps));
    return steps;
}

static blob bytes_of(const rlcore_recording *recording)
{
    blob file = {0};
    assert_ok(rlcore_recording_save_memory(recording, NULL, 0, &file.size));
    file.bytes = malloc((size_t)file.size);
    assert_ok(rlcore_recording_save_memory(recording, file.bytes, file.size, &file.size));
    return file;
}

static void assert_holds(const rlcore_recording *recording, blob want)
{
    const blob got = bytes_of(recording);
    assert_int_equal(got.size, want.size);
    assert_memory_equal(got.bytes, want.bytes, (size_t)want.size);
    free(got.bytes);
}

/* Slots play unevenly. A row is its slot and its number there, and the action's value and the reward repeat that
 * number. `agent` can be NULL. Returns how many steps have an outcome. */
static int64_t play(rlcore_recording *recording, rlcore_agent *agent, uint64_t seed, int32_t calls)
{
    rlc_random random = rlc_random_seeded(seed, 0);
    float numbers[SLOTS] = {0};
    bool open[SLOTS] = {0};
    int64_t whole = 0;
    for (int32_t call = 0; call < calls; call++) {
        const int32_t slot = rlc_random_below(&random, SLOTS), draw = rlc_random_below(&random, 12);
        const float number = numbers[slot]++, row[] = {(float)slot, number, 1, 1},
                    next[] = {(float)slot, number + 1, 1, 1};
        const float action[] = {(float)(slot % 2), number}, half = number / 2;
        const uint8_t ends[] = {RLCORE_END_NONE, draw < 4 ? (uint8_t)draw : RLCORE_END_NONE};
        assert_ok(rlcore_recording_demonstrate(recording, 1, &slot, row, action));
        if (agent) assert_ok(rlcore_agent_demonstrate(agent, 1, &slot, row, action));
        for (int32_t part = 0; part < 2; part++) {
            assert_ok(rlcore_recording_observe(recording, 1, &slot, &half, next, &ends[part]));
            if (agent) assert_ok(rlcore_agent_observe(agent, 1, &slot, &half, next, &ends[part]));
        }
        whole += open[slot] + (ends[1] != RLCORE_END_NONE);
        open[slot] = !ends[1] && draw != 4;
        if (draw == 4) assert_ok(rlcore_recording_reset(recording, 1, &slot));
        if (draw == 4 && agent) assert_ok(rlcore_agent_reset(agent, 1, &slot));
    }
    assert_ok(rlcore_recording_reset(recording, SLOTS, NULL));
    return whole;
}

static void assert_episodes_are_whole(const rlcore_recording *recording)
{
    int32_t episodes, steps;
    int64_t left = steps_of(recording, &episodes);
    for (int32_t i = 0; i < episodes; i++, left -= steps) {
        float rows[MOST_STEPS + 1][ROW], actions[MOST_STEPS][ACTION], rewards[MOST_STEPS];
        uint8_t end;
        assert_ok(rlcore_recording_episode_size(recording, i, &steps, &end));
        assert_ok(rlcore_recording_read_episode(recording, i, rows, *actions, rewards));
        for (int32_t t = 0; t < steps + (end == RLCORE_END_TRUNCATED); t++)
            assert_true(rows[t][0] == rows[0][0] && rows[t][1] == rows[0][1] + (float)t);
        for (int32_t t = 0; t < steps; t++) assert_true(actions[t][1] == rows[t][1] && rewards[t] == rows[t][1]);
    }
    assert_int_equal(left, 0);
}

static void interleaved_slots_come_back_as_episodes_and_append_across_runs(void **unused)
{
    (void)unused;
    int64_t steps = 0;
    for (uint64_t run = 0; run < 20; run++) {
        rlcore_recording *recording = run ? NULL : create(NULL, SPACES), *loaded;
        if (run) assert_ok(rlcore_recording_load(NULL, "file", &recording));
        steps += play(recording, NULL, run, (int32_t)(run * run));
        assert_int_equal(steps_of(recording, NULL), steps);
        assert_episodes_are_whole(recording);
        assert_ok(rlcore_recording_save(recording, "file"));
        const blob file = read_file("file");
        assert_ok(rlcore_recording_load_memory(NULL, file.bytes, file.size, &loaded));
        assert_holds(loaded, file);
        assert_ok(rlcore_recording_append(loaded, loaded));
        assert_int_equal(steps_of(loaded, NULL), 2 * steps);
        assert_episodes_are_whole(loaded);
        free(file.bytes);
        rlcore_recording_destroy(loaded);
        rlcore_recording_destroy(recording);
    }
}

static double sum_of_transitions(const rlcore_agent *agent)
{
    const rlc_replay *store = &agent->learner->cloning.store.replay;
    double sum = 0;
    for (int32_t i = 0; i < store->size; i++) {
        const rlc_transition step = rlc_replay_transition(store, i, 2, 0.5F, &RLC_UNSHAPED);
        const float *next = rlc_pool_observation(&store->pool, step.next_row);
        sum += step.reward + step.discount * next[1] + rlc_pool_decision(&store->pool, step.row)[1];
    }
    return sum;
}

static void an_agent_gets_from_a_recording_what_it_would_have_been_shown(void **unused)
{
    (void)unused;
    rlcore_agent *live = make_agent(NULL, "ppo", SPACES "slots=3"), *later = make_agent(NULL, "ppo", SPACES);
    rlcore_recording *recording = create(NULL, SPACES);
    const int64_t steps = play(recording, live, 1, 300);
    assert_ok(rlcore_agent_add_recording(later, recording));
    assert_int_equal(metric(later, "demonstrated_steps"), steps);
    assert_int_equal(metric(live, "demonstrated_steps"), steps);
    assert_near(sum_of_transitions(later), sum_of_transitions(live), 1e-6);
    assert_int_equal(metric(later, "steps"), 0);
    assert_int_equal(learn_all(later), 2 * steps);
    rlcore_agent_destroy(live);
    rlcore_agent_destroy(later);
    rlcore_recording_destroy(recording);
}

static void other_spaces_and_too_little_room_are_refused_with_the_difference(void **unused)
{
    (void)unused;
    rlcore_recording *recording = create(NULL, SPACES), *other = create(NULL, SPACES "action_high=600");
    const float rows[] = {0, 0, 1, 1, 0, 1, 1, 1, 0, 2, 0, 0}, actions[] = {0, 1, 1, 2};
    assert_ok(rlcore_recording_add_episode(recording, 2, rows, actions, (float[]){1, 2}, RLCORE_END_TRUNCATED));
    assert_refused(rlcore_recording_append(other, recording), RLCORE_ERROR_ARGUMENT,
                   "action_high is \"500\" in the other recording, but \"600\" in this one");
    rlcore_agent *wider = make_agent(NULL, "bc", SPACES "observation_shape=3");
    assert_refused(rlcore_agent_add_recording(wider, recording), RLCORE_ERROR_ARGUMENT,
                   "observation_shape is \"2\" in the recording, but \"3\" in the agent");
    rlcore_agent *small = make_agent(NULL, "bc", SPACES "demonstration_size=5");
    assert_ok(rlcore_agent_add_recording(small, recording));
    const uint64_t before = state_hash(small);
    assert_refused(rlcore_agent_add_recording(small, recording), RLCORE_ERROR_ARGUMENT,
                   "demonstration_size is 5, but must be at least 6");
    assert_int_equal(state_hash(small), before);

    rlcore_recording *loaded;
    assert_ok(rlcore_recording_set_space_description(recording, "x y"));
    const blob file = bytes_of(recording);
    assert_ok(rlcore_recording_load_memory(NULL, file.bytes, file.size, &loaded));
    assert_string_equal(rlcore_recording_space_description(loaded), "x y");
    assert_ok(rlcore_agent_set_space_description(small, "y x"));
    assert_refused(rlcore_agent_add_recording(small, loaded), RLCORE_ERROR_ARGUMENT,
                   "`x y` in the recording, but `y x`");
    rlcore_recording_destroy(loaded);
    free(file.bytes);

    int32_t row_bytes, action_floats;
    char high[16];
    assert_ok(rlcore_recording_row_sizes(other, &row_bytes, &action_floats));
    assert_ok(rlcore_config_get(rlcore_recording_config(other), "action_high", high, sizeof high));
    assert_true(row_bytes == 4 * ROW && action_floats == ACTION && !strcmp(high, "600"));
    rlcore_agent_destroy(small);
    rlcore_agent_destroy(wider);
    rlcore_recording_destroy(other);
    rlcore_recording_destroy(recording);
}

static void a_refused_call_changes_nothing(void **unused)
{
    (void)unused;
    rlcore_recording *recording = create(NULL, SPACES), *loaded;
    play(recording, NULL, 2, 30);
    const blob before = bytes_of(recording);
    const rlcore_status bad = RLCORE_ERROR_ARGUMENT;
    const float rows[] = {0, 0, 1, 1, 0, 1, 1, 0}, good[] = {0, 1, 0, 1}, masked[] = {0, 1, 1, 1}, rewards[] = {0, NAN};
    assert_refused(rlcore_recording_demonstrate(recording, 2, (int32_t[]){1, 7}, rows, masked), bad, "of slot 7");
    assert_refused(rlcore_recording_demonstrate(recording, 2, (int32_t[]){1, 1}, rows, good), bad, "named twice");
    assert_refused(rlcore_recording_demonstrate(recording, 2, (int32_t[]){1, 65536}, rows, good), bad, "65536");
    assert_refused(rlcore_recording_observe(recording, 1, NULL, rewards, NULL, (uint8_t[]){1}), RLCORE_ERROR_ORDER,
                   "slot 0 has not acted");
    assert_refused(rlcore_recording_add_episode(recording, 2, rows, masked, good, RLCORE_END_TERMINATED), bad,
                   "of step 1");
    assert_refused(rlcore_recording_add_episode(recording, 2, rows, good, rewards, RLCORE_END_TERMINATED), bad,
                   "rewards[1]");
    assert_refused(rlcore_recording_add_episode(recording, 2, rows, good, good, RLCORE_END_NONE), bad, "end is 0");
    assert_refused(rlcore_recording_add_episode(recording, 0, rows, good, good, RLCORE_END_TERMINATED), bad,
                   "steps is 0");
    assert_refused(rlcore_recording_episode_size(recording, 99, &(int32_t){0}, &(uint8_t){0}), bad, "index is 99");
    assert_holds(recording, before);

    rlcore_agent *agent = make_agent(NULL, "bc", SPACES), *wrong;
    assert_ok(rlcore_agent_save(agent, "checkpoint"));
    assert_refused(rlcore_recording_load(NULL, "checkpoint", &loaded), RLCORE_ERROR_FORMAT, "a recording is needed");
    assert_refused(rlcore_agent_load_memory(NULL, before.bytes, before.size, &wrong), RLCORE_ERROR_FORMAT, "recording");
    before.bytes[before.size - 1] ^= 1;
    assert_refused(rlcore_recording_load_memory(NULL, before.bytes, before.size, &loaded), RLCORE_ERROR_FORMAT,
                   "checksum");
    free(before.bytes);
    rlcore_agent_destroy(agent);
    rlcore_recording_destroy(recording);
}

static rlcore_status use_a_recording(rlcore_context *context, void *file)
{
    rlcore_recording *recording;
    RLC_TRY(rlcore_recording_load_memory(context, ((blob *)file)->bytes, ((blob *)file)->size, &recording));
    const int64_t steps = steps_of(recording, NULL);
    rlcore_status status = rlcore_recording_append(recording, recording);
    assert_int_equal(steps_of(recording, NULL), status ? steps : 2 * steps);
    if (!status) status = rlcore_recording_demonstrate(recording, 1, NULL, (float[]){0, 0, 1, 1}, (float[]){0, 0});
    if (!status) status = rlcore_recording_observe(recording, 1, NULL, (float[]){0}, NULL, (uint8_t[]){1});
    if (!status) status = rlcore_recording_save_memory(recording, NULL, 0, &(int64_t){0});
    rlcore_recording_destroy(recording);
    return status;
}

static void any_allocation_can_be_refused(void **unused)
{
    (void)unused;
    rlcore_recording *recording = create(NULL, SPACES);
    play(recording, NULL, 3, 20);
    blob file = bytes_of(recording);
    refuse_each_allocation(use_a_recording, &file);
    free(file.bytes);
    rlcore_recording_destroy(recording);
}

static void a_trainer_runs_bc_only_with_a_recording(void **unused)
{
    (void)unused;
    rlcore_config *config = make_config(NULL, "bc", "cloning_updates=30"), *settings;
    rlcore_trainer *trainer;
    assert_ok(rlcore_trainer_config_create(NULL, &settings));
    assert_ok(rlcore_config_set_many(settings, "env=CartPole-v1 max_steps=200 final_episodes=1"));
    assert_ok(rlcore_trainer_create(NULL, config, settings, NULL, &trainer));
    assert_refused(rlcore_trainer_run(trainer, NULL, NULL), RLCORE_ERROR_ORDER, "give its agent a recording");
    rlcore_recording *recording = create(NULL, "observation_shape=4 discrete_actions=2");
    assert_ok(
        rlcore_recording_add_episode(recording, 1, (float[4]){0}, (float[]){1}, (float[]){1}, RLCORE_END_TERMINATED));
    assert_ok(rlcore_agent_add_recording(rlcore_trainer_agent(trainer), recording));
    assert_ok(rlcore_trainer_run(trainer, NULL, NULL));
    assert_int_equal(metric(rlcore_trainer_agent(trainer), "updates"), 30);
    rlcore_recording_destroy(recording);
    rlcore_trainer_destroy(trainer);
    rlcore_config_destroy(settings);
    rlcore_config_destroy(config);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(interleaved_slots_come_back_as_episodes_and_append_across_runs),
        cmocka_unit_test(an_agent_gets_from_a_recording_what_it_would_have_been_shown),
        cmocka_unit_test(other_spaces_and_too_little_room_are_refused_with_the_difference),
        scratch_test(a_refused_call_changes_nothing),
        cmocka_unit_test(any_allocation_can_be_refused),
        cmocka_unit_test(a_trainer_runs_bc_only_with_a_recording),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
