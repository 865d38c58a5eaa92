/* An agent inside a hand-written game loop: a paddle learns to catch a falling ball.
 * cc game_loop.c $(pkg-config --cflags --libs rlcore) -lm */
#include <rlcore/rlcore.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void check(rlcore_status status)
{
    if (status == RLCORE_OK) return;
    (void)fprintf(stderr, "%s\n", rlcore_last_error());
    exit(1);
}

int main(void)
{
    rlcore_config *config;
    rlcore_agent *agent;
    check(rlcore_config_create(NULL, "ppo", &config));
    check(rlcore_config_set_many(config, "observation_shape=3 discrete_actions=3"));
    check(rlcore_agent_create(NULL, config, &agent));
    rlcore_config_destroy(config);

    float paddle = 0, ball = 0.5F, height = 1;
    for (int frame = 0; frame < 50000; frame++) {
        const float observation[] = {paddle, ball - paddle, height};
        float action; /* 0 goes left, 1 stays, 2 goes right */
        check(rlcore_agent_act(agent, 1, NULL, observation, &action));

        paddle = fmaxf(-1, fminf(1, paddle + 0.15F * (action - 1)));
        height -= 0.0625F;

        const uint8_t end = height <= 0 ? RLCORE_END_TERMINATED : RLCORE_END_NONE;
        const float reward = end && fabsf(ball - paddle) < 0.2F;
        check(rlcore_agent_observe(agent, 1, NULL, &reward, NULL, &end));
        check(rlcore_agent_learn(agent, RLCORE_NO_LIMIT, 1000, NULL)); /* for a millisecond at most */
        if (end) {
            ball = sinf((float)frame);
            height = 1;
        }
    }

    double caught;
    check(rlcore_agent_metric(agent, "episode_return", &caught));
    printf("The paddle caught %.0f of the last 100 balls.\n", 100 * caught);
    rlcore_agent_destroy(agent);
    return caught < 0.9;
}
