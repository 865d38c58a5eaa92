/* Games for two that are small enough to measure exactly how far a policy is from perfect. */
#ifndef BENCHMARKS_GAMES_SOLVED_H
#define BENCHMARKS_GAMES_SOLVED_H

#include "dice.h"

#include <rlcore/rlcore.h>

#define SOLVED_MOST_FLOATS 27

/* All zero at the start of a match. */
typedef struct solved_table {
    int8_t cells[9];
    int32_t moves;
} solved_table;

typedef struct solved_game {
    const char *name, *spaces;
    int32_t row_floats;
    bool at_once; /* otherwise the seats take turns */
    void (*deal)(solved_table *table, dice *luck);
    void (*see)(const solved_table *table, int32_t seat, float *row);

    /* Returns whether that ends the match, and then gives what the first seat wins from the second. */
    bool (*move)(solved_table *table, int32_t option, float *winnings);

    /* 0 for a perfect policy. */
    double (*weakness)(const struct solved_game *rules, rlcore_policy *policy);
} solved_game;

/* Weakness is the number of lines that the greedy policy loses, from either seat. The first sees a plane for each
 * side's marks, and the second +1 and -1. */
extern const solved_game solved_tic_tac_toe, solved_signed_tic_tac_toe;

/* Weakness is the sampled policy's exploitability: what a best reply wins, as a mean of both seats. */
extern const solved_game solved_kuhn;

/* Rock, paper, scissors for stakes of 1, 2 and 3. Weakness is what a best reply wins, as a share of 3. */
extern const solved_game solved_hands;

#define SOLVED_MOST_MATCHES 256

typedef struct solved_host {
    const solved_game *rules;
    rlcore_agent *agent;
    int32_t matches;
    dice luck;
    solved_table tables[SOLVED_MOST_MATCHES];
} solved_host;

/* The caller destroys the agent. It has the game's spaces, two players, a slot for each seat, and `settings`. */
rlcore_status solved_start(solved_host *host, const solved_game *rules, const char *algorithm, int32_t matches,
                           uint64_t seed, const char *settings);

/* Makes at least this many moves, and learns from them. */
rlcore_status solved_train(solved_host *host, int64_t moves);

rlcore_status solved_measure(const solved_host *host, double *weakness);

#endif
