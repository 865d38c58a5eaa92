/* Agents and actors on real threads. */
#include "host/cases.h"
#include "host/counting.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

typedef struct lone_run {
    pthread_t thread;
    rlcore_context *context;
    const rlcore_config *config;
    uint64_t hash;
} lone_run;

static void *run_alone(void *argument)
{
    lone_run *self = argument;
    self->hash = trained_hash(self->context, self->config);
    return NULL;
}

static void *write_and_destroy(void *snapshot)
{
    static char bytes[1 << 20];
    int64_t size;
    rlcore_agent *loaded = NULL;
    if (!rlcore_snapshot_save_memory(snapshot, bytes, sizeof bytes, &size))
        (void)rlcore_agent_load_memory(NULL, bytes, size, &loaded);
    rlcore_snapshot_destroy(snapshot);
    return loaded;
}

EVERY_ALGORITHM(another_thread_writes_a_snapshot_while_the_agent_trains, "")
{
    game host = start_game(create_agent(NULL, config), 1);
    train(&host, 60);
    rlcore_snapshot *snapshot;
    assert_ok(rlcore_snapshot_create(host.agent, 0, &snapshot));
    assert_ok(rlcore_snapshot_step(snapshot, RLCORE_NO_LIMIT, &(int32_t){0}));
    const uint64_t then = state_hash(host.agent);
    pthread_t writer;
    void *loaded;
    assert_int_equal(pthread_create(&writer, NULL, write_and_destroy, snapshot), 0);
    train(&host, 60);
    rlcore_agent_destroy(host.agent);
    assert_int_equal(pthread_join(writer, &loaded), 0);
    assert_non_null(loaded);
    assert_int_equal(state_hash(loaded), then);
    rlcore_agent_destroy(loaded);
}

EVERY_ALGORITHM(eight_agents_on_eight_threads_match_a_lone_run, "normalise_observations=true")
{
    rlcore_context *context;
    assert_ok(rlcore_context_create(NULL, &context));
    lone_run runs[8];
    for (int32_t i = 0; i < 8; i++) {
        runs[i] = (lone_run){.context = i % 2 ? context : NULL, .config = config};
        assert_int_equal(pthread_create(&runs[i].thread, NULL, run_alone, &runs[i]), 0);
    }
    for (int32_t i = 0; i < 8; i++) assert_int_equal(pthread_join(runs[i].thread, NULL), 0);
    const uint64_t want = trained_hash(NULL, config);
    for (int32_t i = 0; i < 8; i++) assert_int_equal(runs[i].hash, want);
    rlcore_context_destroy(context);
}

typedef struct actor_run {
    pthread_t thread;
    counting host;
    double sent;
    atomic_bool finished;
} actor_run;

/* Plays until it has seen the learner's tenth update. Every other burst overfills the queue. */
static void *run_actor(void *argument)
{
    actor_run *self = argument;
    rlcore_agent *actor = self->host.agent;
    for (int32_t burst = 0; metric(actor, "updates") < 10; burst++) {
        while (metric(actor, "queue_room") < 10) sched_yield();
        count_steps(&self->host, burst % 2 ? 30 : 5);
    }
    self->sent = metric(actor, "steps") - metric(actor, "dropped_steps");
    rlcore_agent_destroy(actor);
    atomic_store(&self->finished, true);
    return NULL;
}

EVERY_ALGORITHM(actors_play_while_the_learner_learns,
                COUNTING_SETTINGS " actors=2 actor_queue=6 normalise_observations=true")
{
    if (is_clone(config)) return;
    rlcore_agent *learner = create_agent(NULL, config);
    actor_run runs[2] = {0};
    for (int32_t i = 0; i < 2; i++) {
        runs[i].host.random = rlc_random_seeded(1, (uint64_t)i);
        assert_ok(rlcore_agent_create_actor(learner, &runs[i].host.agent));
        assert_int_equal(pthread_create(&runs[i].thread, NULL, run_actor, &runs[i]), 0);
    }
    while (!atomic_load(&runs[0].finished) || !atomic_load(&runs[1].finished)) {
        assert_ok(rlcore_agent_learn(learner, 3, RLCORE_NO_LIMIT, NULL));
        check_counted_steps(learner);
        sched_yield();
    }
    for (int32_t i = 0; i < 2; i++) assert_int_equal(pthread_join(runs[i].thread, NULL), 0);
    learn_all(learner);
    assert_int_equal(metric(learner, "steps"), runs[0].sent + runs[1].sent);
    rlcore_agent_destroy(learner);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        case_test(another_thread_writes_a_snapshot_while_the_agent_trains),
        case_test(eight_agents_on_eight_threads_match_a_lone_run),
        case_test(actors_play_while_the_learner_learns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
