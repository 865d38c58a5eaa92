/* What the parts of the rlcore program share. A function that returns int returns an exit code, and has printed the
 * reason for any but 0. */
#ifndef TOOLS_CLI_CLI_H
#define TOOLS_CLI_CLI_H

#include <rlcore/rlcore.h>

#include <jansson.h>
#include <stdbool.h>

enum { EXIT_FAILED = 1, EXIT_USAGE = 2, EXIT_SIGNAL = 128 };
enum { PATH_CAPACITY = 4200 };

/* A command line. An option that was not given is NULL, 0 or false. */
typedef struct options {
    const char *operands[2];
    int operand_count;
    const char *algorithm, *env, *seed, *config, *device, *until_return, *out, *resume, *demonstrations, *gif;
    const char *temperature;
    const char **sets; /* KEY=VALUE */
    int set_count, threads, episodes;
    bool json, markdown, second, help;
} options;

typedef struct command {
    const char *name;
    const char *letters; /* of the options that it takes, as in options.c */
    int most_operands;
    const char *help;
    int (*run)(rlcore_context *context, const options *given);
} command;

extern const command train_command, eval_command, play_command, list_command, inspect_command;

/* `argv` starts with the command's name. Free `sets` afterwards. */
int parse_options(const command *chosen, int argc, char **argv, options *given);
int parse_whole_number(const char *option, const char *text, uint64_t least, uint64_t most, uint64_t *value);

__attribute__((format(printf, 1, 2))) void print_error(const char *format, ...);

/* Prints a message and evaluates to `code`. */
#define fail(code, ...) (print_error(__VA_ARGS__), (code))

/* A library call's status as an exit code: a bad argument came from the command line. */
int check(rlcore_status status);

#define TRY(call)                 \
    do {                          \
        const int code_ = (call); \
        if (code_) return code_;  \
    } while (0)
#define CHECK(call) TRY(check(call))

/* Prints text that came from a file or a path, with a question mark for each control character. */
void print_untrusted(const char *text);

/* Prints an object on one line and releases it. It can be NULL, for one that could not be built. */
int print_json(json_t *object);

typedef struct short_text {
    char text[272];
} short_text;

/* With commas between thousands. */
short_text count_text(double count);
/* With the decimals that suit its size. */
short_text return_text(double value);
short_text hash_text(uint64_t hash);
short_text setting_text(const rlcore_config *config, const char *key);

double trainer_metric(const rlcore_trainer *trainer, const char *name);

enum { MOST_OPPONENTS = 8 };

typedef struct opponent_record {
    int32_t matches, won, lost;
    double sum;
} opponent_record;

typedef struct episode_scores {
    double mean, deviation, least, most;
    opponent_record against[MOST_OPPONENTS]; /* with several players */
} episode_scores;

int score_policy(rlcore_context *context, const rlcore_policy *policy, const rlcore_env *env, int32_t episodes,
                 uint64_t seed, episode_scores *scores);

int32_t env_players(const rlcore_env *env);

/* Sorts the returns of rlcore_policy_evaluate() by opponent. */
void count_records(const rlcore_env *env, int32_t episodes, const double *returns, episode_scores *scores);
void print_records(const rlcore_env *env, const episode_scores *scores);
json_t *json_records(const rlcore_env *env, const episode_scores *scores);

typedef struct saved_policy {
    char path[PATH_CAPACITY];
    rlcore_file *file;
    rlcore_policy *policy;
    rlcore_env *env;
} saved_policy;

typedef int saved_policy_user(rlcore_context *context, const options *given, const saved_policy *saved);

/* Opens the policy that the first operand names, applies --env and --temperature, and lends it to `use`. */
int with_saved_policy(rlcore_context *context, const options *given, saved_policy_user *use);

/* `path` can be NULL. An agent that has demonstrations already, from its checkpoint, is left as it is. */
int give_demonstrations(rlcore_context *context, const char *path, rlcore_agent *agent);

/* Creates or resumes the trainer that a `train` command line describes. */
int prepare_trainer(rlcore_context *context, const options *given, rlcore_trainer **out);

#endif
