/* A game's script with a flaw, which is sized so that it scores one half. */
#ifndef BENCHMARKS_GAMES_TEACHER_H
#define BENCHMARKS_GAMES_TEACHER_H

#include "game.h"

typedef enum game_flaw {
    GAME_FLAWLESS,
    GAME_CLUMSY,   /* some of its actions are random, which a clone averages away */
    GAME_MISTAKEN, /* it is always wrong while the first input is high, which a clone copies */
} game_flaw;

typedef struct game_teacher {
    const game *rules;
    game_flaw flaw;
    float size; /* the chance of a random action, or the input above which it is wrong */
    dice luck;
    double score;
} game_teacher;

game_teacher game_teacher_with(const game *rules, game_flaw flaw, uint64_t seed);

void game_teacher_act(game_teacher *self, int32_t count, const float *rows, float *actions);

#endif
