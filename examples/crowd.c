/* 256 characters that spawn, die and decide at different rates in a 60 Hz loop, and learn in 2 ms a frame. The game is
 * in crowd.h. It runs as fast as it can, or with --real-time at 60 frames a second. */
#include "crowd.h"

#include <string.h>
#include <time.h>

static void wait_for_frame(struct timespec start, int frame)
{
    const int64_t due = start.tv_nsec + frame * INT64_C(1000000000) / CROWD_FRAMES_PER_SECOND;
    const struct timespec until = {.tv_sec = start.tv_sec + due / 1000000000, .tv_nsec = due % 1000000000};
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
}

int main(int argc, char **argv)
{
    const int real_time = argc == 2 && strcmp(argv[1], "--real-time") == 0;
    if (argc > 1 && !real_time) {
        (void)fprintf(stderr, "usage: %s [--real-time]\n", argv[0]);
        return 2;
    }
    rlcore_agent *agent = make_agent(CROWD_ALGORITHM, CROWD_SETTINGS, NULL);
    crowd game = {0};
    crowd_call call;
    struct timespec start;
    clock_gettime(CLOCK_MONOTONIC, &start);

    while (game.frame < CROWD_SECONDS * CROWD_FRAMES_PER_SECOND) {
        crowd_ask(&game, &call);
        check(rlcore_agent_act(agent, call.count, call.slots, call.views, call.actions));
        crowd_play(&game, &call);
        check(rlcore_agent_observe(agent, call.count, call.slots, call.rewards, call.views, call.ends));
        check(rlcore_agent_learn(agent, RLCORE_NO_LIMIT, CROWD_BUDGET_MICROSECONDS, NULL));

        if (game.frame % (3 * CROWD_FRAMES_PER_SECOND) == 0) {
            const double earned = metric(agent, "episode_return");
            printf("%2d s  %3d sheep  return %5.2f  %.*s\n", game.frame / CROWD_FRAMES_PER_SECOND, call.count, earned,
                   (int)fmax(0, 6 * earned), "##################################################");
        }
        if (real_time) wait_for_frame(start, game.frame);
    }

    const double earned = metric(agent, "episode_return");
    printf("After %.0f lives and %.0f updates, a sheep earns %.1f.\n", metric(agent, "episodes"),
           metric(agent, "updates"), earned);
    rlcore_agent_destroy(agent);
    return earned < CROWD_MARK;
}
