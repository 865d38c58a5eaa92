/* rlcore's side of gpu.py. Each input line is a time budget in microseconds, or 0 for none. For each, it plays random
 * frames until an update is due and runs that. It prints the seconds of the update, of its longest call, and of the
 * latest act. Before all that, it prints where the agent is. */
#include "timing.h"

#include "base/random.h"
#include "base/system/clock.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct game {
    rlcore_agent *agent;
    int32_t slots, row_bytes;
    bool bytes;
    char *rows;
    float *actions, *rewards;
    uint8_t *ends;
    rlc_random random;
} game;

static double now(void)
{
    return 1e-9 * (double)rlc_clock_nanoseconds();
}

static void *zeros(int64_t bytes)
{
    void *block = calloc((size_t)bytes, 1);
    if (!block) abort();
    return block;
}

static game start_game(rlcore_context *context, const char *algorithm, const char *settings)
{
    game g = {.random = rlc_random_seeded(1, 0)};
    rlcore_config *config;
    char type[RLCORE_TEXT_CAPACITY];
    double slots;
    int32_t action_floats;
    require(rlcore_config_create(NULL, algorithm, &config));
    require(rlcore_config_set_many(config, settings));
    require(rlcore_config_get_number(config, "slots", &slots));
    require(rlcore_config_get(config, "observation_type", type, sizeof type));
    require(rlcore_agent_create(context, config, &g.agent));
    require(rlcore_agent_row_sizes(g.agent, &g.row_bytes, &action_floats));
    rlcore_config_destroy(config);
    g.slots = (int32_t)slots;
    g.bytes = *type == 'b';
    g.rows = zeros((int64_t)g.slots * g.row_bytes);
    g.actions = zeros((int64_t)g.slots * action_floats * 4);
    g.rewards = zeros((int64_t)g.slots * 4);
    g.ends = zeros(g.slots);
    return g;
}

/* Returns the seconds that acting took. */
static double play_step(game *g)
{
    const int64_t bytes = (int64_t)g->slots * g->row_bytes;
    for (int64_t i = 0; i < bytes && g->bytes; i++) g->rows[i] = (char)rlc_random_below(&g->random, 256);
    if (!g->bytes) rlc_random_normals(&g->random, bytes / 4, (float *)g->rows);
    rlc_random_normals(&g->random, g->slots, g->rewards);
    const double start = now();
    require(rlcore_agent_act(g->agent, g->slots, NULL, g->rows, g->actions));
    const double seconds = now() - start;
    require(rlcore_agent_observe(g->agent, g->slots, NULL, g->rewards, NULL, g->ends));
    return seconds;
}

static bool update_is_due(const game *g)
{
    double due;
    require(rlcore_agent_metric(g->agent, "due_updates", &due));
    return due > 0;
}

int main(int argc, char **argv)
{
    if (argc != 5) {
        (void)fprintf(stderr, "usage: %s ALGORITHM SETTINGS DEVICE THREADS\n", argv[0]);
        return 2;
    }
    rlcore_context *context;
    require(rlcore_context_create(NULL, &context));
    require(rlcore_context_set(context, "device", argv[3]));
    require(rlcore_context_set(context, "threads", argv[4]));
    game g = start_game(context, argv[1], argv[2]);
    printf("%s\n", rlcore_agent_device(g.agent));
    double acting = 0;
    for (char line[16]; fflush(stdout) == 0 && fgets(line, sizeof line, stdin);) {
        const int32_t budget = (int32_t)strtol(line, NULL, 10);
        while (!update_is_due(&g)) acting = play_step(&g);
        double total = 0, longest = 0;
        for (int32_t ran = 0; !ran;) {
            const double start = now();
            require(rlcore_agent_learn(g.agent, 1, budget ? budget : RLCORE_NO_LIMIT, &ran));
            const double seconds = now() - start;
            total += seconds;
            if (seconds > longest) longest = seconds;
        }
        printf("%.6f %.6f %.6f\n", total, longest, acting);
    }
    rlcore_agent_destroy(g.agent);
    rlcore_context_destroy(context);
    free(g.rows), free(g.actions), free(g.rewards), free(g.ends);
    return 0;
}
