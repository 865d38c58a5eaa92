/* A trial in which an agent is also overridden, shown what to do, or transferred to another. */
#ifndef BENCHMARKS_GAMES_TEACHING_H
#define BENCHMARKS_GAMES_TEACHING_H

#include "teacher.h"
#include "trial.h"

typedef struct game_teaching {
    game_trial trial;
    int32_t episodes; /* that a teacher plays first, one at a time */
    game_flaw flaw;
    float overridden; /* the share of actions that the script or a random one replaces, evenly */

    const char *heir; /* the algorithm of an agent with half as many slots again that then takes over, or NULL */
    int64_t heir_steps;
    bool patched; /* whether the first agent plays the game as it was before a patch */
} game_teaching;

typedef struct game_teaching_result {
    double teacher, taught; /* the teacher's score, and the agent's right after its episodes */
    double teaching_seconds;
    game_result first;
    double transferred; /* the heir's score before it has played */
    game_result heir;
} game_teaching_result;

rlcore_status game_run_teaching(const game_teaching *plan, game_teaching_result *result);

#endif
