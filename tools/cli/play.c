/* rlcore play: a person plays a board game against a saved policy. */
#include "cli.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <time.h>

static const char help[] = "Usage: rlcore play POLICY_FILE [options]\n"
                           "\n"
                           "Plays a game of tic-tac-toe or Connect Four against a policy file, or a run's folder.\n"
                           "Type the number of your move, or q to leave.\n"
                           "\n"
                           "Options:\n"
                           "  --temperature T  the higher, the easier; try 1 to 5 (default: its best moves)\n"
                           "  --second         let the policy move first\n"
                           "  --seed N         seed of the policy's draws (default: from the clock)\n"
                           "  --env NAME       the game (default: the one that it was trained on)\n"
                           "\n"
                           "Examples:\n"
                           "  rlcore train ppo-tictactoe --out runs/noughts\n"
                           "  rlcore play runs/noughts --temperature 3\n";

enum { PLAYERS = 2, MOST_ROW_FLOATS = 256, LEAVING = -1 };

/* A seat's row has planes that start at the top left, and then the mask. The first two are its stones and the other's.
 */
typedef struct board {
    const char *env, *move_name, *why_illegal;
    int planes, rows, columns, moves;
} board;

static const board boards[] = {
    {"TicTacToe-v0", "cell", "taken", 2, 3, 3, 9},
    {"ConnectFour-v0", "column", "full", 3, 6, 7, 7},
};

static int cells_of(const board *b)
{
    return b->rows * b->columns;
}

static int mask_offset(const board *b)
{
    return b->planes * cells_of(b);
}

/* `row` is the first seat's. */
static void show(const board *b, const float *row)
{
    const bool by_cell = b->moves == cells_of(b);
    putchar('\n');
    for (int cell = 0; cell < cells_of(b); cell++) {
        const int empty = by_cell ? '1' + cell : '.';
        printf(" %c", row[cell] != 0 ? 'X' : row[cells_of(b) + cell] != 0 ? 'O' : empty);
        if ((cell + 1) % b->columns == 0) putchar('\n');
    }
    for (int move = 0; !by_cell && move < b->moves; move++) printf(" %d", move + 1);
    printf(by_cell ? "\n" : "\n\n");
}

/* A line of any length, without its spaces and cut to fit. False at the end of the input. */
static bool read_word(char *word, size_t capacity)
{
    size_t length = 0;
    int letter;
    while ((letter = getchar()) != EOF && letter != '\n')
        if (!isspace(letter) && length + 1 < capacity) word[length++] = letter ? (char)letter : '?';
    word[length] = 0;
    return letter != EOF || length;
}

static int ask_for_move(const board *b, const float *row, int *move)
{
    const float *mask = row + mask_offset(b);
    for (char word[8] = "";;) {
        printf("Your %s (1-%d, or q to leave): ", b->move_name, b->moves);
        (void)fflush(stdout);
        if (!read_word(word, sizeof word)) {
            putchar('\n');
            return fail(EXIT_FAILED, "the input ended before the game did");
        }
        *move = LEAVING;
        if (!strcasecmp(word, "q") || !strcasecmp(word, "quit")) return 0;
        *move = word[0] - '1';
        if (*move < 0 || *move >= b->moves || word[1])
            printf("That is not a number from 1 to %d.\n", b->moves);
        else if (mask[*move] == 0)
            printf("That %s is %s.\n", b->move_name, b->why_illegal);
        else
            return 0;
    }
}

static int play_match(const board *b, const saved_policy *saved, int person)
{
    float rows[PLAYERS * MOST_ROW_FLOATS], final_rows[PLAYERS * MOST_ROW_FLOATS];
    float actions[PLAYERS] = {0}, rewards[PLAYERS] = {0};
    CHECK(rlcore_env_reset_matches(saved->env, PLAYERS, rows));
    for (uint8_t end = 0, moving[PLAYERS]; !end;) {
        CHECK(rlcore_env_get_movers(saved->env, 0, moving));
        const int seat = moving[1];
        const float *row = seat ? rows + mask_offset(b) + b->moves : rows;
        if (seat == person) {
            int move;
            show(b, rows);
            TRY(ask_for_move(b, row, &move));
            if (move == LEAVING) return 0;
            actions[seat] = (float)move;
        } else {
            CHECK(rlcore_policy_act(saved->policy, 1, NULL, row, &actions[seat]));
            printf("The policy plays %s %d.\n", b->move_name, (int)actions[seat] + 1);
        }
        CHECK(rlcore_env_step(saved->env, actions, rewards, final_rows, &end, rows));
    }
    show(b, final_rows);
    puts(rewards[person] > 0 ? "You win." : rewards[person] < 0 ? "The policy wins." : "It is a draw.");
    return 0;
}

static int play(rlcore_context *context, const options *given, const saved_policy *saved)
{
    (void)context;
    const board *b = NULL;
    for (size_t i = 0; i < sizeof boards / sizeof *boards; i++)
        if (!strcmp(boards[i].env, rlcore_env_kind(saved->env))) b = &boards[i];
    if (!b)
        return fail(EXIT_USAGE, "%s is not a board game; you can play %s and %s", rlcore_env_kind(saved->env),
                    boards[0].env, boards[1].env);
    CHECK(rlcore_env_check_spaces(saved->env, rlcore_policy_config(saved->policy)));
    CHECK(rlcore_env_set_time_limit(saved->env, RLCORE_NO_LIMIT));

    uint64_t seed = (uint64_t)time(NULL);
    if (given->seed) TRY(parse_whole_number("--seed", given->seed, 0, UINT64_MAX, &seed));
    char seed_text[24];
    (void)snprintf(seed_text, sizeof seed_text, "%" PRIu64, seed);
    CHECK(rlcore_policy_set(saved->policy, "seed", seed_text));
    printf("You are %s.\n", given->second ? "O, and move second" : "X, and move first");
    return play_match(b, saved, given->second);
}

static int run(rlcore_context *context, const options *given)
{
    if (!given->operand_count) return fail(EXIT_USAGE, "name a policy file; see rlcore play --help");
    return with_saved_policy(context, given, play);
}

const command play_command = {"play", "2esT", 1, help, run};
