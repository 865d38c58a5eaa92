#include "agent/kept_extras.h"

#include "agent/checkpoint.h"
#include "agent/kept.h"
#include "host/harness.h"
#include "host/host.h"
#include "support/scratch.h"

#include <string.h>

#define SPACES "observation_shape=3 entities=3x2,2x1 discrete_actions=3 action_low=0 action_high=9"
#define DESCRIPTION "{\"game\": \"kept\"}"

enum { STEPS = 2, EPISODES = 2, MEMBERS = 3, RECORDED = 2 + 4 * MEMBERS };

typedef struct episode {
    kept_row rows[STEPS + 1];
    float actions[2 * STEPS], rewards[STEPS];
} episode;

/* The first terminates, and the second is truncated. What lies past a list's count is 0, as a recording keeps it. */
static episode episode_number(int32_t number)
{
    episode made = {.actions = {2, 1.5F, 0, 9}, .rewards = {-1, (float)number}};
    for (int32_t step = 0; step < STEPS + number; step++)
        made.rows[step] = (kept_row){{(float)step, 0.5F, -2, 1, 3, (float)number, 0, 0, 0, 0, 2, 7, 8}};
    return made;
}

static path recording_file(int version)
{
    return kept_path(version, "recordings/", "play.safetensors");
}

static path self_play_file(int version)
{
    return kept_path(version, "ppo-self-play", "-checkpoint.safetensors");
}

static void make_recording(const char *file)
{
    rlcore_config *config = make_config(NULL, "bc", SPACES);
    rlcore_recording *recording;
    assert_ok(rlcore_recording_create(NULL, config, &recording));
    assert_ok(rlcore_recording_set_space_description(recording, DESCRIPTION));
    for (int32_t i = 0; i < EPISODES; i++) {
        const episode each = episode_number(i);
        assert_ok(
            rlcore_recording_add_episode(recording, STEPS, each.rows, each.actions, each.rewards, (uint8_t)(1 + i)));
    }
    assert_ok(rlcore_recording_save(recording, file));
    rlcore_recording_destroy(recording);
    rlcore_config_destroy(config);
}

void check_recording(int version)
{
    rlcore_recording *recording;
    int32_t episodes;
    assert_ok(rlcore_recording_load(NULL, recording_file(version).text, &recording));
    assert_ok(rlcore_recording_size(recording, &episodes, &(int64_t){0}));
    assert_int_equal(episodes, EPISODES);
    assert_string_equal(rlcore_recording_space_description(recording), DESCRIPTION);
    for (int32_t i = 0; i < EPISODES; i++) {
        episode got = {0}, want = episode_number(i);
        uint8_t end;
        assert_ok(rlcore_recording_episode_size(recording, i, &(int32_t){0}, &end));
        assert_int_equal(end, 1 + i);
        assert_ok(rlcore_recording_read_episode(recording, i, got.rows, got.actions, got.rewards));
        assert_memory_equal(&got, &want, sizeof want);
    }
    rlcore_agent *pupil = make_agent(NULL, "bc", SPACES);
    assert_ok(rlcore_agent_add_recording(pupil, recording));
    assert_int_equal(metric(pupil, "demonstrated_steps"), EPISODES * STEPS);
    rlcore_agent_destroy(pupil);
    rlcore_recording_destroy(recording);
}

/* The agent's figures, and then each past self's rating and scores. */
static void read_pool(const rlcore_agent *agent, float *record)
{
    *record++ = (float)metric(agent, "pool_members");
    *record++ = (float)metric(agent, "rating");
    for (int32_t i = 0; i < MEMBERS; i++, record += 4) {
        rlcore_policy *member;
        double rating;
        assert_ok(rlcore_policy_create_from_pool(NULL, agent, i, &member));
        assert_ok(rlcore_config_get_number(rlcore_policy_config(member), "rating", &rating));
        record[0] = (float)rating;
        assert_ok(rlcore_policy_act_with_scores(member, 1, NULL, kept_row_at(1).values, &(float){0}, record + 1));
        rlcore_policy_destroy(member);
    }
}

static void visit_record(void *record, rlc_visitor *visitor)
{
    rlc_visit(visitor, "test.record", RLC_F32, record, RECORDED);
}

static void make_self_play(const char *file)
{
    rlcore_config *config =
        small_config("ppo", "discrete_actions=3 slots=4 players=2 pool_size=3 pool_interval=10 pool_share=0.7");
    rlcore_agent *agent = create_agent(NULL, config);
    fake_host h = host_start(1);
    float record[RECORDED];
    assert_ok(host_play(&h, agent, 1500));
    read_pool(agent, record);
    assert_true(record[1] != 0);
    assert_ok(rlc_agent_save(agent, 0, (rlc_attachment){.visit = visit_record, .object = record}, file));
    rlcore_agent_destroy(agent);
    rlcore_config_destroy(config);
}

void check_self_play(int version)
{
    rlcore_file *file;
    rlcore_agent *agent;
    float want[RECORDED], got[RECORDED];
    assert_ok(rlcore_file_open(NULL, self_play_file(version).text, &file));
    assert_ok(rlcore_file_read(file, "test.record", RECORDED, want));
    assert_ok(rlcore_agent_load(NULL, self_play_file(version).text, &agent));
    read_pool(agent, got);
    for (int32_t i = 0; i < RECORDED; i++) assert_near(got[i], want[i], 1e-4);
    const double updates = metric(agent, "updates");
    fake_host h = host_start(2);
    assert_ok(rlcore_agent_reset(agent, 4, NULL));
    assert_ok(host_play(&h, agent, 600));
    assert_true(metric(agent, "updates") > updates);
    rlcore_agent_destroy(agent);
    rlcore_file_destroy(file);
}

void make_extras(int version)
{
    (void)make_folder(kept_path(version, "recordings", "").text);
    if (is_missing(recording_file(version).text)) make_recording(recording_file(version).text);
    if (is_missing(self_play_file(version).text)) make_self_play(self_play_file(version).text);
}
