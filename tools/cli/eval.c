/* rlcore eval: scores a saved policy, and can film it. */
#include "cli.h"

#include "report/report.h"
#include "system.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char help[] = "Usage: rlcore eval POLICY_FILE [options]\n"
                           "\n"
                           "Scores a policy file, a checkpoint, or the policy in a run's folder.\n"
                           "\n"
                           "Options:\n"
                           "  --env NAME       the environment (default: the one that it was trained on)\n"
                           "  --episodes N     episodes to play (default 100)\n"
                           "  --seed N         seed of the episodes (default 0)\n"
                           "  --temperature T  draw the actions: 1 as in training, and higher to play worse\n"
                           "  --gif FILE       also film the policy\n"
                           "  --json           end with the results as one line of JSON\n"
                           "\n"
                           "Examples:\n"
                           "  rlcore eval runs/first/policy.safetensors\n"
                           "  rlcore eval runs/first --episodes 1000 --gif cartpole.gif\n";

enum { USUAL_EPISODES = 100 };

int score_policy(rlcore_context *context, const rlcore_policy *policy, const rlcore_env *env, int32_t episodes,
                 uint64_t seed, episode_scores *scores)
{
    double *returns = calloc((size_t)episodes, sizeof *returns);
    if (!returns) return fail(EXIT_FAILED, "out of memory");
    const int code = check(rlcore_policy_evaluate(context, policy, env, episodes, seed, returns));
    double sum = 0, squares = 0;
    *scores = (episode_scores){.least = returns[0], .most = returns[0]};
    for (int32_t i = 0; i < episodes; i++) sum += returns[i];
    scores->mean = sum / episodes;
    for (int32_t i = 0; i < episodes; i++) {
        squares += (returns[i] - scores->mean) * (returns[i] - scores->mean);
        scores->least = fmin(scores->least, returns[i]);
        scores->most = fmax(scores->most, returns[i]);
    }
    scores->deviation = sqrt(squares / episodes);
    count_records(env, episodes, returns, scores);
    free(returns);
    return code;
}

static bool named_as_gif(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && !strcasecmp(dot, ".gif");
}

static int evaluate(rlcore_context *context, const options *given, const saved_policy *e)
{
    uint64_t seed = 0, hash;
    if (given->seed) TRY(parse_whole_number("--seed", given->seed, 0, UINT64_MAX, &seed));
    if (given->gif && path_exists(given->gif) && (!named_as_gif(given->gif) || same_path(given->gif, e->path)))
        return fail(EXIT_USAGE, "--gif would overwrite %s, which is not an animation", given->gif);
    CHECK(rlcore_policy_weights_hash(e->policy, &hash));

    const int episodes = given->episodes ? given->episodes : USUAL_EPISODES;
    episode_scores scores;
    TRY(score_policy(context, e->policy, e->env, episodes, seed, &scores));
    printf("Score: %s over %s episode%s of %s (deviation %s, from %s to %s)\n", return_text(scores.mean).text,
           count_text(episodes).text, episodes > 1 ? "s" : "", rlcore_env_kind(e->env),
           return_text(scores.deviation).text, return_text(scores.least).text, return_text(scores.most).text);
    print_records(e->env, &scores);
    if (given->gif) {
        report_error error;
        if (!report_write_gif(given->gif, e->policy, e->env, seed, &error)) return fail(EXIT_FAILED, "%s", error.text);
        printf("Animation: ");
        print_untrusted(given->gif);
        putchar('\n');
    }
    if (!given->json) return 0;
    return print_json(json_pack("{ss si sf sf sf sf ss so}", "env", rlcore_env_kind(e->env), "episodes", episodes,
                                "eval_return", scores.mean, "deviation", scores.deviation, "min_return", scores.least,
                                "max_return", scores.most, "policy_hash", hash_text(hash).text, "opponents",
                                json_records(e->env, &scores)));
}

static int run(rlcore_context *context, const options *given)
{
    if (!given->operand_count) return fail(EXIT_USAGE, "name a policy file; see rlcore eval --help");
    return with_saved_policy(context, given, evaluate);
}

const command eval_command = {"eval", "egjnsT", 1, help, run};
