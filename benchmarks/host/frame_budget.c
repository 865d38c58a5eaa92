/* How well rlcore_agent_learn() keeps to a time budget: in the crowd example, for every algorithm, and on pixels. The
 * mark is a 99th percentile of thread CPU time within 10% of the budget. Frames with nothing to learn are left out,
 * since they would flatter it. */
#include "crowd.h"
#include "loop.h"
#include "timing.h"

#include <stdbool.h>

enum { FRAMES = CROWD_SECONDS * CROWD_FRAMES_PER_SECOND };
#define TOLERANCE 1.1

/* In seconds. */
typedef struct samples {
    double act[FRAMES], observe[FRAMES], learn[FRAMES];
    int32_t frames, learning_frames;
} samples;

typedef struct workload {
    const char *name, *algorithm, *env;
    int32_t slots, budget, frames;
    const char *settings;
} workload;

#define PIXELS "batch_size=32 replay_size=5000 warmup_steps=100 "

/* Each collects steps fast enough for learning to fill the budget. */
static const workload workloads[] = {
    {"dqn", "dqn", "CartPole-v1", 256, 2000, FRAMES, ""},
    {"ddpg", "ddpg", "Pendulum-v1", 256, 2000, FRAMES, ""},
    {"td3", "td3", "Pendulum-v1", 256, 2000, FRAMES, ""},
    {"sac", "sac", "Pendulum-v1", 256, 2000, FRAMES, ""},
    {"reinforce", "reinforce", "CartPole-v1", 1024, 2000, FRAMES, "episodes_per_update=64 max_episode_steps=500"},
    {"vpg", "vpg", "CartPole-v1", 1024, 2000, FRAMES, "episodes_per_update=64 max_episode_steps=500"},
    {"impala", "impala", "CartPole-v1", 1024, 2000, FRAMES, ""},
    {"ppo", "ppo", "CartPole-v1", 256, 2000, FRAMES, ""},
    {"pqn", "pqn", "CartPole-v1", 256, 2000, FRAMES, ""},
    {"ppo, LSTM", "ppo", "CartPoleNoVelocity-v1", 256, 2000, FRAMES, "lstm_size=64"},
    {"dqn, small", "dqn", "CatchPixels-v0", 2, 2000, FRAMES, PIXELS "torso=16x8s4,32x4s2 hidden=128"},
    {"dqn, shallow", "dqn", "CatchPixels-v0", 2, 2000, 1000, PIXELS "torso=shallow hidden=512"},
    {"dqn, deep", "dqn", "CatchPixels-v0", 2, 2000, 1000, PIXELS "torso=deep hidden=256"},
};

static void learn(rlcore_agent *agent, int32_t budget, samples *taken)
{
    const bool has_work = metric(agent, "due_updates") > 0;
    const double start = cpu_seconds();
    check(rlcore_agent_learn(agent, RLCORE_NO_LIMIT, budget, NULL));
    if (has_work) taken->learn[taken->learning_frames++] = cpu_seconds() - start;
    taken->frames++;
}

static bool report(const char *name, int32_t slots, int32_t budget, samples *taken)
{
    const int32_t count = taken->learning_frames;
    if (count < 100) {
        printf("%-12s learned in only %d frames: MISSED\n", name, count);
        return false;
    }
    const double high = 1e6 * percentile(taken->learn, count, 0.99);
    const bool met = high <= TOLERANCE * budget;
    printf("%-12s %5d %6d %6d %7.0f %6.0f %7.0f", name, slots, budget, count,
           1e6 * percentile(taken->learn, count, 0.5), high, 1e6 * percentile(taken->learn, count, 1));
    double *others[] = {taken->act, taken->observe};
    for (int32_t i = 0; i < 2; i++)
        printf(" %7.0f %7.0f", 1e6 * percentile(others[i], taken->frames, 0.5),
               1e6 * percentile(others[i], taken->frames, 1));
    printf("  %s\n", met ? "met" : "MISSED");
    return met;
}

static bool run_workload(const workload *work)
{
    host_loop loop = loop_start(NULL, work->algorithm, work->env, work->slots, work->settings);
    samples taken = {0};
    while (taken.frames < work->frames) {
        double start = cpu_seconds();
        loop_act(&loop);
        taken.act[taken.frames] = cpu_seconds() - start;
        loop_play(&loop);
        start = cpu_seconds();
        loop_observe(&loop);
        taken.observe[taken.frames] = cpu_seconds() - start;
        learn(loop.agent, work->budget, &taken);
    }
    loop_end(&loop);
    return report(work->name, work->slots, work->budget, &taken);
}

/* `returns` receives the mean return after the first sheep have lived out their lives, and at the end. */
static bool run_crowd(double returns[2])
{
    rlcore_agent *agent = make_agent(CROWD_ALGORITHM, CROWD_SETTINGS, NULL);
    crowd game = {0};
    crowd_call call;
    samples taken = {0};
    while (taken.frames < FRAMES) {
        crowd_ask(&game, &call);
        double start = cpu_seconds();
        check(rlcore_agent_act(agent, call.count, call.slots, call.views, call.actions));
        taken.act[taken.frames] = cpu_seconds() - start;
        crowd_play(&game, &call);
        start = cpu_seconds();
        check(rlcore_agent_observe(agent, call.count, call.slots, call.rewards, call.views, call.ends));
        taken.observe[taken.frames] = cpu_seconds() - start;
        learn(agent, CROWD_BUDGET_MICROSECONDS, &taken);
        if (game.frame == CROWD_LIFETIME + CROWD_FRAMES_PER_SECOND) returns[0] = metric(agent, "episode_return");
    }
    returns[1] = metric(agent, "episode_return");
    rlcore_agent_destroy(agent);
    return report("crowd", CROWD_SIZE, CROWD_BUDGET_MICROSECONDS, &taken);
}

int main(void)
{
    printf("Microseconds of thread CPU time in one call.\n");
    printf("%-26s%-31s%-16s%s\n", "", "learn", "act", "observe");
    printf("%-12s slots budget frames  median    99%% slowest  median slowest  median slowest\n", "");
    double returns[2] = {0};
    bool met = run_crowd(returns);
    for (size_t i = 0; i < sizeof workloads / sizeof *workloads; i++) met &= run_workload(&workloads[i]);

    const bool rose = returns[1] >= CROWD_MARK && returns[1] > returns[0];
    printf("The crowd's return went from %.2f to %.2f, against a mark of %d: %s\n", returns[0], returns[1], CROWD_MARK,
           rose ? "met" : "MISSED");
    return !(met && rose);
}
