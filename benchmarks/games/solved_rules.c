#include "solved.h"

#include <math.h>
#include <string.h>

static void chances(const solved_game *rules, rlcore_policy *policy, solved_table table, int32_t seat, float *out)
{
    float row[SOLVED_MOST_FLOATS], action;
    rules->see(&table, seat, row);
    if (rlcore_policy_act_with_scores(policy, 1, NULL, row, &action, out)) out[0] = out[1] = NAN;
}

/* Tic-tac-toe. A cell holds its owner's seat + 1. */

static void see_planes(const solved_table *table, int32_t seat, float *row)
{
    for (int32_t i = 0; i < 9; i++) {
        row[i] = table->cells[i] == seat + 1;
        row[9 + i] = table->cells[i] == 2 - seat;
        row[18 + i] = !table->cells[i];
    }
}

static void see_signs(const solved_table *table, int32_t seat, float *row)
{
    for (int32_t i = 0; i < 9; i++) {
        row[i] = (float)((table->cells[i] == seat + 1) - (table->cells[i] == 2 - seat));
        row[9 + i] = !table->cells[i];
    }
}

static bool mark(solved_table *table, int32_t cell, float *winnings)
{
    static const int32_t lines[] = {0007, 0070, 0700, 0111, 0222, 0444, 0421, 0124};
    const int32_t seat = table->moves++ % 2;
    table->cells[cell] = (int8_t)(seat + 1);
    int32_t own = 0;
    for (int32_t i = 0; i < 9; i++) own |= (table->cells[i] == seat + 1) << i;
    *winnings = 0;
    for (int32_t i = 0; i < 8; i++)
        if ((own & lines[i]) == lines[i]) *winnings = seat ? -1 : 1;
    return *winnings != 0 || table->moves == 9;
}

// NOLINTNEXTLINE(misc-no-recursion): at most nine deep
static int32_t lines_lost_from(const solved_game *rules, rlcore_policy *policy, solved_table table, int32_t seat)
{
    float row[SOLVED_MOST_FLOATS], choice = -1, winnings;
    rules->see(&table, seat, row);
    if (table.moves % 2 == seat && rlcore_policy_act(policy, 1, NULL, row, &choice)) return 1;
    int32_t lost = 0;
    for (int32_t cell = 0; cell < 9; cell++) {
        if (table.cells[cell] || (choice >= 0 && cell != (int32_t)choice)) continue;
        solved_table next = table;
        lost += mark(&next, cell, &winnings) ? winnings == (seat ? 1 : -1) : lines_lost_from(rules, policy, next, seat);
    }
    return lost;
}

static double lines_lost(const solved_game *rules, rlcore_policy *policy)
{
    return lines_lost_from(rules, policy, (solved_table){0}, 0) + lines_lost_from(rules, policy, (solved_table){0}, 1);
}

const solved_game solved_tic_tac_toe = {"tic-tac-toe",
                                        "observation_shape=18 discrete_actions=9 action_mask=true",
                                        27,
                                        .see = see_planes,
                                        .move = mark,
                                        .weakness = lines_lost};

const solved_game solved_signed_tic_tac_toe = {"signed-tic-tac-toe",
                                               "observation_shape=9 discrete_actions=9 action_mask=true",
                                               18,
                                               .see = see_signs,
                                               .move = mark,
                                               .weakness = lines_lost};

/* Kuhn poker. The cells are each seat's card, then the moves: 0 passes and 1 bets. */

static void deal(solved_table *table, dice *luck)
{
    table->cells[0] = (int8_t)dice_below(luck, 3);
    table->cells[1] = (int8_t)((table->cells[0] + 1 + dice_below(luck, 2)) % 3);
}

static void see_hand(const solved_table *table, int32_t seat, float *row)
{
    memset(row, 0, 7 * sizeof *row);
    row[table->cells[seat]] = 1;
    for (int32_t i = 0; i < table->moves; i++) row[3 + 2 * i + table->cells[2 + i]] = 1;
}

static bool wager(solved_table *table, int32_t bets, float *winnings)
{
    const int32_t seat = table->moves % 2, was_bet = table->moves && table->cells[1 + table->moves];
    table->cells[2 + table->moves++] = (int8_t)bets;
    const float showdown = table->cells[0] > table->cells[1] ? 1 : -1;
    *winnings = !was_bet ? showdown : bets ? 2 * showdown : seat ? 1 : -1;
    return was_bet || (table->moves == 2 && !bets);
}

/* What `seat` wins with a plan that has a bit for each of its two possible decisions. */
// NOLINTNEXTLINE(misc-no-recursion): at most three deep
static double plan_value(const solved_game *rules, rlcore_policy *policy, solved_table table, int32_t seat,
                         int32_t plan)
{
    const int32_t planned = plan >> (seat ? table.cells[2] : table.moves / 2) & 1;
    float odds[2] = {!planned, (float)planned}, winnings;
    if (table.moves % 2 != seat) chances(rules, policy, table, !seat, odds);
    double value = 0;
    for (int32_t bets = 0; bets < 2; bets++) {
        solved_table next = table;
        const bool over = wager(&next, bets, &winnings);
        value += odds[bets] * (over ? (seat ? -winnings : winnings) : plan_value(rules, policy, next, seat, plan));
    }
    return value;
}

static double exploitability(const solved_game *rules, rlcore_policy *policy)
{
    double total = 0;
    for (int32_t seat = 0; seat < 2; seat++)
        for (int32_t card = 0; card < 3; card++) {
            double best = -INFINITY;
            for (int32_t plan = 0; plan < 4; plan++) {
                double value = 0;
                for (int32_t other = 1; other < 3; other++) {
                    solved_table table = {0};
                    table.cells[seat] = (int8_t)card;
                    table.cells[!seat] = (int8_t)((card + other) % 3);
                    value += plan_value(rules, policy, table, seat, plan) / 6;
                }
                if (!(value <= best)) best = value;
            }
            total += best;
        }
    return total / 2;
}

const solved_game solved_kuhn = {"kuhn",
                                 "observation_shape=7 discrete_actions=2",
                                 7,
                                 .deal = deal,
                                 .see = see_hand,
                                 .move = wager,
                                 .weakness = exploitability};

/* Rock, paper, scissors. */

static const float stakes[3][3] = {{0, -1, 2}, {1, 0, -3}, {-2, 3, 0}};

static void see_nothing(const solved_table *table, int32_t seat, float *row)
{
    (void)table, (void)seat;
    row[0] = 1;
}

static bool show(solved_table *table, int32_t hand, float *winnings)
{
    table->cells[table->moves++] = (int8_t)hand;
    *winnings = stakes[table->cells[0]][table->cells[1]];
    return table->moves == 2;
}

static double best_reply(const solved_game *rules, rlcore_policy *policy)
{
    float odds[3] = {0};
    chances(rules, policy, (solved_table){0}, 0, odds);
    double best = 0;
    for (int32_t hand = 0; hand < 3; hand++) {
        const double value = stakes[hand][0] * odds[0] + stakes[hand][1] * odds[1] + stakes[hand][2] * odds[2];
        if (!(value <= best)) best = value;
    }
    return best / 3;
}

const solved_game solved_hands = {"hands",
                                  "observation_shape=1 discrete_actions=3",
                                  1,
                                  .at_once = true,
                                  .see = see_nothing,
                                  .move = show,
                                  .weakness = best_reply};
