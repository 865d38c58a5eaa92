/* The built-in games' rules, against plain restatements of them, and their fixed opponents. */
#include "envs/env.h"
#include "envs/handle.h"
#include "support/checks.h"

#include <string.h>

enum { MOST_FLOATS = 133, FRAME_BYTES = 3 * RLC_CANVAS_WIDTH * RLC_CANVAS_HEIGHT };

typedef struct match {
    rlcore_env *env;
    int32_t floats;
    float rows[2 * MOST_FLOATS], finals[2 * MOST_FLOATS], rewards[2];
    uint8_t end;
    rlc_random random;
} match;

static match started(const char *name)
{
    match m = {.random = rlc_random_seeded(20, 0)};
    assert_ok(rlcore_env_create(NULL, name, 1, 3, &m.env));
    assert_ok(rlcore_env_reset_matches(m.env, 2, m.rows));
    m.floats = m.env->spaces.row_bytes / (int32_t)sizeof(float);
    return m;
}

static int32_t mover(const match *m)
{
    uint8_t moving[2];
    assert_ok(rlcore_env_get_movers(m->env, 0, moving));
    assert_int_equal(moving[0] + moving[1], 1);
    return moving[1];
}

static void step(match *m, const float *actions)
{
    assert_ok(rlcore_env_step(m->env, actions, m->rewards, m->finals, &m->end, m->rows));
    assert_near(m->rewards[0], -m->rewards[1], 0);
}

static void move(match *m, int32_t action)
{
    float actions[] = {NAN, NAN};
    actions[mover(m)] = (float)action;
    step(m, actions);
}

static void moves(match *m, const char *digits)
{
    assert_ok(rlcore_env_reset_matches(m->env, 2, m->rows));
    for (; *digits; digits++) move(m, *digits - '0');
}

static int32_t choice_of(match *m, int32_t opponent, int32_t seat)
{
    float action;
    rlc_env_opponent_act(m->env, opponent, 0, seat, m->rows + seat * m->floats, &m->random, &action);
    return (int32_t)action;
}

/* The mean return of opponent `ours` against `theirs`, from each seat in turn. */
static double mean_return(match *m, int32_t ours, int32_t theirs, int32_t count)
{
    double sum = 0;
    for (int32_t i = 0; i < count; i++) {
        do {
            float actions[2] = {0};
            for (int32_t seat = 0; seat < 2; seat++)
                if (rlc_env_moves(m->env, 0, seat))
                    actions[seat] = (float)choice_of(m, seat == i % 2 ? ours : theirs, seat);
            step(m, actions);
        } while (!m->end);
        sum += m->rewards[i % 2];
    }
    return sum / count;
}

/* Counts the positions that have a move to make. With `perfect_seat`, checks every line against the perfect player. */
static int32_t explore(match *m, bool *seen, int32_t perfect_seat)
{
    double state[9];
    assert_ok(rlcore_env_get_state(m->env, 0, state));
    int32_t key = 0, count = 1;
    for (int32_t cell = 0; cell < 9; cell++) key = 3 * key + (int32_t)state[cell];
    if (seen[key]) return 0;
    seen[key] = true;
    const int32_t only = mover(m) == perfect_seat ? choice_of(m, 1, perfect_seat) : -1;
    for (int32_t cell = 0; cell < 9; cell++) {
        assert_ok(rlcore_env_set_state(m->env, 0, state, m->rows));
        const float *row = m->rows + mover(m) * m->floats;
        assert_true(row[cell] == (state[cell] == 1 + mover(m)) && row[9 + cell] == (state[cell] == 2 - mover(m)));
        assert_true(row[18 + cell] == (state[cell] == 0));
        if (state[cell] != 0 || (only >= 0 && cell != only)) continue;
        move(m, cell);
        if (perfect_seat >= 0) assert_true(m->rewards[perfect_seat] >= 0);
        if (!m->end) count += explore(m, seen, perfect_seat);
    }
    return count;
}

static void tic_tac_toe_has_4520_positions_and_perfect_play_never_loses(void **unused)
{
    (void)unused;
    for (int32_t perfect_seat = -1; perfect_seat < 2; perfect_seat++) {
        bool seen[19683] = {0};
        match m = started("TicTacToe-v0");
        const int32_t positions = explore(&m, seen, perfect_seat);
        if (perfect_seat < 0) assert_int_equal(positions, 4520);
        rlcore_env_destroy(m.env);
    }
}

static bool has_four(int32_t grid[6][7], int32_t stone)
{
    static const int32_t ways[4][2] = {{0, 1}, {1, 0}, {1, 1}, {1, -1}};
    for (int32_t i = 0; i < 4 * 42; i++) {
        int32_t row = i / 4 / 7, column = i / 4 % 7, run = 0;
        for (; row < 6 && column >= 0 && column < 7 && grid[row][column] == stone; run++)
            row += ways[i % 4][0], column += ways[i % 4][1];
        if (run >= 4) return true;
    }
    return false;
}

static void assert_shows_grid(const float *row, int32_t grid[6][7], int32_t seat)
{
    for (int32_t cell = 0; cell < 42; cell++) {
        const int32_t stone = grid[cell / 7][cell % 7];
        assert_true(row[cell] == (stone == 1 + seat) && row[42 + cell] == (stone == 2 - seat));
        assert_true(row[84 + cell] == (!stone && (cell >= 35 || grid[cell / 7 + 1][cell % 7])));
        if (cell < 7) assert_true(row[126 + cell] == !stone);
    }
}

static void connect_four_follows_the_rules_on_a_grid(void **unused)
{
    (void)unused;
    match m = started("ConnectFour-v0");
    int32_t draws = 0;
    for (int32_t game = 0; game < 300; game++) {
        int32_t grid[6][7] = {0}, turn = 0;
        do {
            const int32_t seat = turn++ % 2, column = choice_of(&m, game % 2, seat);
            int32_t row = 5;
            assert_true(mover(&m) == seat && !grid[0][column]);
            while (grid[row][column]) row--;
            grid[row][column] = 1 + seat;
            move(&m, column);
            assert_near(m.rewards[seat], has_four(grid, 1 + seat), 0);
            assert_int_equal(m.end, m.rewards[seat] > 0 || turn == 42);
            assert_shows_grid((m.end ? m.finals : m.rows) + seat * m.floats, grid, seat);
            assert_shows_grid((m.end ? m.finals : m.rows) + (1 - seat) * m.floats, grid, 1 - seat);
        } while (!m.end);
        draws += m.rewards[0] == 0;
    }
    assert_true(draws > 0);
    rlcore_env_destroy(m.env);
}

/* The columns that an opponent ever picks after some moves, with a bit for each. */
static int32_t replies(match *m, int32_t opponent, const char *digits)
{
    int32_t columns = 0;
    moves(m, digits);
    for (int32_t i = 0; i < 100; i++) columns |= 1 << choice_of(m, opponent, mover(m));
    return columns;
}

static void negamax_sees_as_far_as_its_depth_and_draws_lots(void **unused)
{
    (void)unused;
    match m = started("ConnectFour-v0");
    for (int32_t opponent = 1; opponent <= 2; opponent++) {
        assert_int_equal(replies(&m, opponent, ""), 127);
        assert_int_equal(replies(&m, opponent, "06060"), 1 << 0);
        assert_int_equal(replies(&m, opponent, "0606160"), 1 << 6);
    }
    /* Two in the open become three with both ends free. */
    assert_int_equal(replies(&m, 1, "223"), 127);
    assert_int_equal(replies(&m, 2, "223"), 1 << 1 | 1 << 4);
    assert_true(mean_return(&m, 2, 1, 100) > 0.3);
    rlcore_env_destroy(m.env);
}

static void an_illegal_move_loses_and_a_finished_state_is_refused(void **unused)
{
    (void)unused;
    match m = started("ConnectFour-v0");
    moves(&m, "0000000");
    assert_true(m.end == RLCORE_END_TERMINATED && m.rewards[0] == -1);
    assert_refused(rlcore_env_set_state(m.env, 0, (double[]){16, 15, 3, 1, 1, 1, 1}, NULL), RLCORE_ERROR_ARGUMENT,
                   "move to make");
    assert_refused(rlcore_env_step(m.env, (float[]){7, 0}, m.rewards, NULL, &m.end, m.rows), RLCORE_ERROR_ARGUMENT,
                   "from 0 to 6");
    rlcore_env_destroy(m.env);
    m = started("TicTacToe-v0");
    moves(&m, "44");
    assert_true(m.end == RLCORE_END_TERMINATED && m.rewards[1] == -1);
    assert_refused(rlcore_env_set_state(m.env, 0, (double[9]){2}, NULL), RLCORE_ERROR_ARGUMENT, "move to make");
    rlcore_env_destroy(m.env);
}

static void a_match_is_drawn_as_it_ended_until_the_next_move(void **unused)
{
    (void)unused;
    static uint8_t empty[FRAME_BYTES], frame[FRAME_BYTES];
    match m = started("TicTacToe-v0");
    assert_ok(rlcore_env_render(m.env, 0, empty));
    moves(&m, "03142");
    assert_ok(rlcore_env_render(m.env, 0, frame));
    assert_memory_not_equal(frame, empty, sizeof frame);
    moves(&m, "");
    assert_ok(rlcore_env_render(m.env, 0, frame));
    assert_memory_equal(frame, empty, sizeof frame);
    rlcore_env_destroy(m.env);
}

/* What `seat` gets over the six deals against the equilibrium, if it bets where `plan` has a bit. */
static double kuhn_value(match *m, int32_t seat, int32_t plan, double bets[4][3], const double *state)
{
    const int32_t stage = (int32_t)state[2];
    double value = 0;
    for (int32_t action = 0; action < 2; action++) {
        assert_ok(rlcore_env_set_state(m->env, 0, state, NULL));
        const int32_t card = (int32_t)state[mover(m)];
        const double bet = mover(m) == seat ? plan >> (stage / 2 * 3 + card) & 1 : bets[stage][card];
        double next[3];
        move(m, action);
        assert_ok(rlcore_env_get_state(m->env, 0, next));
        value += (action ? bet : 1 - bet) * (m->end ? m->rewards[seat] : kuhn_value(m, seat, plan, bets, next));
    }
    return value;
}

static void no_reply_to_kuhns_equilibrium_gets_more_than_the_games_value(void **unused)
{
    (void)unused;
    match m = started("KuhnPoker-v0");
    double bets[4][3];
    for (int32_t i = 0; i < 12; i++) {
        double state[] = {(i + 1) % 3, (i + 1) % 3, floor(i / 3.0)}, count = 0;
        const int32_t seat = i / 3 == 1 || i / 3 == 2;
        state[seat] = i % 3;
        assert_ok(rlcore_env_set_state(m.env, 0, state, m.rows));
        for (int32_t j = 0; j < 7; j++) assert_true(m.rows[7 * seat + j] == (j == i % 3 || j == 3 + i / 3));
        for (int32_t j = 0; j < 2000; j++) count += choice_of(&m, 1, seat);
        bets[i / 3][i % 3] = round(6 * count / 2000) / 6;
    }
    for (int32_t seat = 0; seat < 2; seat++) {
        double best = -2;
        for (int32_t plan = 0; plan < 64; plan++) {
            double value = 0;
            for (int32_t deal = 0; deal < 6; deal++)
                value += kuhn_value(&m, seat, plan, bets, (double[]){deal % 3, (deal + 1 + (deal >= 3)) % 3, 0}) / 6;
            best = fmax(best, value);
        }
        assert_near(best, (seat ? 1 : -1) / 18.0, 1e-12);
    }
    rlcore_env_destroy(m.env);
}

static void sumo_is_the_same_from_both_seats_and_its_script_beats_chance(void **unused)
{
    (void)unused;
    match m = started("Sumo-v0"), swapped = started("Sumo-v0");
    for (int32_t t = 0; t < 2000; t++) {
        double s[9];
        assert_ok(rlcore_env_get_state(m.env, 0, s));
        assert_ok(rlcore_env_set_state(swapped.env, 0, (double[]){s[4], s[5], s[6], s[7], s[0], s[1], s[2], s[3], s[8]},
                                       swapped.rows));
        for (int32_t i = 0; i < 20; i++) assert_near(m.rows[i], swapped.rows[(i + 10) % 20], 1e-6);
        const float first = (float)choice_of(&m, 1, 0), second = (float)choice_of(&m, t % 3 > 0, 1);
        step(&m, (float[]){first, second});
        step(&swapped, (float[]){second, first});
        assert_true(m.end == swapped.end && m.rewards[0] == swapped.rewards[1]);
        for (int32_t i = 0; i < 20 && !m.end; i++) assert_near(m.rows[i], swapped.rows[(i + 10) % 20], 1e-6);
    }
    assert_true(mean_return(&m, 1, 0, 200) > 0.8);
    rlcore_env_destroy(m.env);
    rlcore_env_destroy(swapped.env);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tic_tac_toe_has_4520_positions_and_perfect_play_never_loses),
        cmocka_unit_test(connect_four_follows_the_rules_on_a_grid),
        cmocka_unit_test(negamax_sees_as_far_as_its_depth_and_draws_lots),
        cmocka_unit_test(an_illegal_move_loses_and_a_finished_state_is_refused),
        cmocka_unit_test(a_match_is_drawn_as_it_ended_until_the_next_move),
        cmocka_unit_test(no_reply_to_kuhns_equilibrium_gets_more_than_the_games_value),
        cmocka_unit_test(sumo_is_the_same_from_both_seats_and_its_script_beats_chance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
