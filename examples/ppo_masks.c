/* PPO with a mask and a mixed action. An archer picks an arrow, of a kind that is still in the quiver, and an aim. */
#include "example.h"

#include <math.h>

enum { KINDS = 3, SHOTS = 6 };

/* An observation row can be a struct of floats. It ends with the mask. */
typedef struct view {
    float target_bearing, target_weakness[KINDS];
    float in_quiver[KINDS];
} view;

/* An action row starts with the discrete choices. */
enum { KIND, AIM, ACTION_SIZE };

/* Returns how many shots broke the rules. */
static int empty_a_quiver(rlcore_agent *agent, uint64_t *dice)
{
    int arrows[KINDS] = {2, 2, 2}, fouls = 0;
    for (int number = 1; number <= SHOTS; number++) {
        view seen = {.target_bearing = roll(dice, -1, 1)};
        seen.target_weakness[(int)roll(dice, 0, KINDS)] = 1;
        for (int kind = 0; kind < KINDS; kind++) seen.in_quiver[kind] = arrows[kind] > 0;

        float action[ACTION_SIZE];
        check(rlcore_agent_act(agent, 1, NULL, &seen, action));
        const int kind = (int)action[KIND];
        fouls += arrows[kind]-- <= 0;

        /* A hit is worth 1, or 2 with the kind that the target is weak to. */
        const float accuracy = fmaxf(0, 1 - fabsf(action[AIM] / 45 - seen.target_bearing));
        const float damage = accuracy * (1 + seen.target_weakness[kind]);
        const uint8_t end = number == SHOTS ? RLCORE_END_TERMINATED : RLCORE_END_NONE;
        check(rlcore_agent_observe(agent, 1, NULL, &damage, NULL, &end));
    }
    return fouls;
}

int main(void)
{
    rlcore_agent *agent = make_agent(
        "ppo", "observation_shape=4 discrete_actions=3 action_mask=true action_low=-45 action_high=45 gamma=0.5", NULL);
    uint64_t dice = 1;
    int fouls = 0;
    for (int quiver = 1; quiver <= 10000; quiver++) {
        fouls += empty_a_quiver(agent, &dice);
        check(rlcore_agent_learn(agent, RLCORE_NO_LIMIT, RLCORE_NO_LIMIT, NULL));
        if (quiver % 2000 == 100) printf("%5d quivers: %4.1f damage each\n", quiver, metric(agent, "episode_return"));
    }

    /* Perfect aim with arrows picked at random would do 8. */
    const double damage = metric(agent, "episode_return");
    printf("A quiver now does %.1f damage. The archer drew a missing arrow %d times.\n", damage, fouls);
    rlcore_agent_destroy(agent);
    return damage < 8.5 || fouls > 0;
}
