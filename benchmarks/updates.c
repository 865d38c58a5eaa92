/* Times whole updates and one action through the public interface, beside the FMA peak of the same core. */
#include "peak.h"
#include "timing.h"

#include <stdio.h>
#include <stdlib.h>

enum { WARMUP_STEPS = 20000, MOST_OBSERVATIONS = 4 };

/* `flop` counts the multiplies and adds of the products that an update needs, or is 0 to show only the time. */
static const struct {
    const char *preset, *env;
    double flop;
} workloads[] = {
    {"classic-dqn-soft", "CartPole-v1", 8.72e6},
    {"classic-ddpg", "Pendulum-v1", 155.5e6},
    {"bench-sac", "Pendulum-v1", 0},
    {"bench-td3", "Pendulum-v1", 0},
};

/* An agent that has played at random, and has more updates due than will be timed. */
static rlcore_agent *agent_with_updates_due(rlcore_context *context, const char *preset, const char *env_name)
{
    rlcore_config *config, *trainer_config;
    rlcore_env *env;
    rlcore_agent *agent;
    require(rlcore_preset_load(context, preset, &config, &trainer_config));
    require(rlcore_env_create(context, env_name, 1, 1, &env));
    require(rlcore_env_write_spaces(env, config));
    require(rlcore_config_set_many(config, "slots=1 warmup_episodes=0 warmup_steps=19999 update_unit=steps "
                                           "update_interval=1 updates_per_interval=1000000"));
    require(rlcore_agent_create(context, config, &agent));

    float observation[MOST_OBSERVATIONS], final_observation[MOST_OBSERVATIONS], action, reward;
    uint8_t end;
    require(rlcore_env_reset(env, observation));
    for (int32_t step = 0; step < WARMUP_STEPS; step++) {
        require(rlcore_agent_act(agent, 1, NULL, observation, &action));
        require(rlcore_env_step(env, &action, &reward, final_observation, &end, observation));
        require(rlcore_agent_observe(agent, 1, NULL, &reward, final_observation, &end));
    }
    rlcore_env_destroy(env);
    rlcore_config_destroy(config);
    rlcore_config_destroy(trainer_config);
    return agent;
}

static void run_updates(void *agent, int32_t repeats)
{
    int32_t updates;
    require(rlcore_agent_learn(agent, repeats, RLCORE_NO_LIMIT, &updates));
    if (updates == repeats) return;
    (void)fprintf(stderr, "only %d of %d updates were due\n", updates, repeats);
    exit(1);
}

static void run_actions(void *policy, int32_t repeats)
{
    const float observation[] = {0.6F, -0.8F, 1};
    float action;
    for (int32_t i = 0; i < repeats; i++) require(rlcore_policy_act(policy, 1, NULL, observation, &action));
}

static void time_updates(rlcore_context *context, const peak_loop *own, const peak_loop *widest, int32_t rounds)
{
    for (int32_t i = 0; i < RLC_COUNT_OF(workloads); i++) {
        rlcore_agent *agent = agent_with_updates_due(context, workloads[i].preset, workloads[i].env);
        timed_job jobs[] = {{.run = own->run}, {.run = run_updates, .user = agent}}, widest_job = {.run = widest->run};
        time_in_turn(jobs, 2, rounds);
        /* Apart from the others, since wider vectors slow some CPUs' clocks for a while. */
        if (own == widest)
            widest_job = jobs[0];
        else
            time_in_turn(&widest_job, 1, rounds);

        const double peak = own->flop / jobs[0].seconds, widest_peak = widest->flop / widest_job.seconds;
        const double rate = workloads[i].flop / jobs[1].seconds;
        printf("%-8s %-24s %12.1f", own->set, workloads[i].preset, 1e6 * jobs[1].seconds);
        if (rate > 0)
            printf(" %9.1f %10.1f %10.0f%% %10.0f%%", 1e-9 * rate, 1e-9 * peak, 100 * rate / peak,
                   100 * rate / widest_peak);
        printf("\n");
        rlcore_agent_destroy(agent);
    }
}

static void time_action(rlcore_context *context, const char *set, int32_t rounds)
{
    rlcore_agent *agent = agent_with_updates_due(context, "bench-td3", "Pendulum-v1");
    rlcore_policy *policy;
    require(rlcore_policy_create(context, agent, &policy));
    timed_job job = {.run = run_actions, .user = policy};
    time_in_turn(&job, 1, rounds);
    printf("%-8s %-24s %12.3f\n", set, "one action, 3-64-64-1", 1e6 * job.seconds);
    rlcore_policy_destroy(policy);
    rlcore_agent_destroy(agent);
}

int main(int argc, char **argv)
{
    static const peak_loop *const peaks[] = {PEAK_LOOPS};
    const int32_t rounds = rounds_argument(argc, argv, 201);
    const peak_loop *widest = NULL;
    printf("set      work                     microseconds   GFLOP/s  set's peak  of its own   of widest\n");
    for (int32_t set = 0; set < RLC_COUNT_OF(peaks); set++) {
        rlcore_context *context;
        const char *name;
        require(rlcore_context_create(NULL, &context));
        require(rlcore_context_set(context, "kernels", peaks[set]->set));
        if (rlcore_context_kernels(context, &name) == RLCORE_OK) {
            if (!widest) widest = peaks[set];
            time_updates(context, peaks[set], widest, rounds);
            time_action(context, name, rounds);
        }
        rlcore_context_destroy(context);
    }
    return 0;
}
