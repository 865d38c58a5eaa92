/* rlcore train: runs a trainer, and tells how it went. */
#include "cli.h"

#include "progress.h"
#include "report/report.h"
#include "system.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "Usage: rlcore train PRESET [options]\n"
    "       rlcore train --algorithm NAME --env NAME [options]\n"
    "       rlcore train --resume DIR [options]\n"
    "\n"
    "Trains an agent, then scores its policy on 100 fresh episodes. Ctrl-C stops it in good order.\n"
    "\n"
    "Options:\n"
    "  --seed N          seed of the whole run (default 0)\n"
    "  --threads N       threads that share the arithmetic (default 1)\n"
    "  --device NAME     cpu, cuda (never run on a real GPU), or auto, which is the CPU (default)\n"
    "  --set KEY=VALUE   change a setting of the agent or the trainer; can be repeated\n"
    "  --config FILE     read settings from JSON, such as another run's settings.json\n"
    "  --demonstrations FILE\n"
    "                    learn from a recording too, or with bc from that alone\n"
    "  --until-return R  stop as soon as the policy scores R or more\n"
    "  --out DIR         write settings, logs, checkpoints, the policy, a GIF and a report\n"
    "  --resume DIR      continue the run in DIR, exactly where it stopped\n"
    "  --json            end with the results as one line of JSON\n"
    "\n"
    "Examples:\n"
    "  rlcore train dqn-cartpole\n"
    "  rlcore train ppo-pendulum --seed 3 --set hidden=32,32 --out runs/pendulum\n"
    "  rlcore train ppo-tictactoe --out runs/noughts\n"
    "  rlcore train --algorithm td3 --env Pendulum-v1 --until-return -200\n"
    "  rlcore train --algorithm bc --env CartPole-v1 --demonstrations play.safetensors\n"
    "  rlcore train --resume runs/pendulum --set max_steps=500000 --set stop_at_mark=false\n"
    "\n"
    "See also: rlcore list presets, rlcore list settings ALGORITHM, rlcore list settings trainer\n";

/* Enough to tell the fixed opponents apart, and as many against each. */
enum { SHOWN_MATCHES = 1200 };

typedef struct results {
    const rlcore_trainer *trainer;
    const rlcore_agent *agent;
    const rlcore_config *settings;
    const char *folder; /* or NULL */
    const char *outcome;
    double eval_return, final_episodes;
    episode_scores matches; /* with several players */
} results;

static short_text title_of(const rlcore_trainer *trainer)
{
    short_text title = setting_text(rlcore_trainer_config(trainer), "run_name");
    if (!*title.text)
        (void)snprintf(title.text, sizeof title.text, "%s on %s",
                       rlcore_config_kind(rlcore_agent_config(rlcore_trainer_agent(trainer))),
                       rlcore_env_kind(rlcore_trainer_env(trainer)));
    return title;
}

static void announce(const rlcore_trainer *trainer, const options *given)
{
    const rlcore_config *agent = rlcore_agent_config(rlcore_trainer_agent(trainer));
    const short_text name = setting_text(rlcore_trainer_config(trainer), "run_name");
    printf("%s ", given->resume ? "Resuming" : "Training");
    print_untrusted(name.text);
    printf("%s%s on %s, seed %s", *name.text ? ": " : "", rlcore_config_kind(agent),
           rlcore_env_kind(rlcore_trainer_env(trainer)), setting_text(agent, "seed").text);
    if (given->resume) printf(", from step %s", count_text(trainer_metric(trainer, "steps")).text);
    const char *device = rlcore_agent_device(rlcore_trainer_agent(trainer));
    if (strcmp(device, "cpu") != 0) printf(", with %s", device);
    putchar('\n');
    (void)fflush(stdout);
}

/* The library does not score a cancelled run, since a user's environment can be slow. The built-in ones are not. */
static int find_score(rlcore_context *context, results *r)
{
    CHECK(rlcore_config_get_number(r->settings, "final_episodes", &r->final_episodes));
    r->eval_return = trainer_metric(r->trainer, "eval_return");
    const rlcore_env *env = rlcore_trainer_env(r->trainer);
    if (env_players(env) > 1)
        TRY(score_policy(context, rlcore_trainer_policy(r->trainer), env, SHOWN_MATCHES, UINT64_MAX, &r->matches));
    if (strcmp(r->outcome, "cancelled") != 0) return 0;
    episode_scores scores;
    TRY(score_policy(context, rlcore_trainer_policy(r->trainer), env, (int32_t)r->final_episodes, UINT64_MAX, &scores));
    r->eval_return = scores.mean;
    return 0;
}

/* Quoted where need be, so that it can be pasted into a shell. */
static void print_resume_command(const char *folder)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./";
    const char *quote = folder[strspn(folder, plain)] ? "'" : "";
    char quoted[4 * PATH_CAPACITY] = "", *end = quoted;
    for (; *folder && end + sizeof "'\\''" <= quoted + sizeof quoted; folder++)
        end += *folder == '\'' ? snprintf(end, 5, "'\\''") : snprintf(end, 2, "%c", *folder);
    printf("To go on: rlcore train --resume %s", quote);
    print_untrusted(quoted);
    printf("%s\n", quote);
}

static void print_summary(const results *r)
{
    const rlcore_trainer *trainer = r->trainer;
    if (!strcmp(r->outcome, "cancelled"))
        printf("Interrupted");
    else if (!strcmp(r->outcome, "mark"))
        printf("Stopped at the mark");
    else
        printf("Stopped at the limit on %s", r->outcome);
    printf(" after %s steps and %s updates (%.2f s training, %.2f s evaluating)\n",
           count_text(trainer_metric(trainer, "steps")).text, count_text(trainer_metric(trainer, "updates")).text,
           trainer_metric(trainer, "train_seconds"), trainer_metric(trainer, "eval_seconds"));
    printf("Score: %s over %s fresh episode%s", return_text(r->eval_return).text, count_text(r->final_episodes).text,
           r->final_episodes > 1 ? "s" : "");

    const short_text mark_on = setting_text(r->settings, "mark_on");
    if (!strcmp(mark_on.text, "best_train_return"))
        printf("; best training return %s", return_text(trainer_metric(trainer, mark_on.text)).text);
    if (strcmp(mark_on.text, "none") != 0 && strcmp(r->outcome, "cancelled") != 0)
        printf(", which %s the mark of %s", trainer_metric(trainer, "reached") != 0 ? "reaches" : "misses",
               setting_text(r->settings, "mark").text);
    putchar('\n');
    print_records(rlcore_trainer_env(trainer), &r->matches);
    print_advice(trainer);
    if (r->folder && !strcmp(r->outcome, "cancelled")) print_resume_command(r->folder);
}

static int write_report(const results *r)
{
    report_error error;
    (void)fflush(stdout);
    if (!report_write(r->folder, title_of(r->trainer).text, r->trainer, &error))
        return fail(EXIT_FAILED, "%s", error.text);
    const char *separator = r->folder[strlen(r->folder) - 1] == '/' ? "" : "/";
    printf("Report:\n");
    print_untrusted(r->folder);
    printf("%s" REPORT_PAGE "\n", separator);
    return 0;
}

static json_t *json_count(const rlcore_trainer *trainer, const char *metric)
{
    return json_integer((json_int_t)trainer_metric(trainer, metric));
}

static json_t *json_advice(const rlcore_trainer *trainer)
{
    json_t *list = json_array();
    const char *finding;
    for (int32_t i = 0; (finding = rlcore_agent_advice(rlcore_trainer_agent(trainer), i)); i++) {
        if (!json_array_append_new(list, json_string(finding))) continue;
        json_decref(list);
        return NULL;
    }
    return list;
}

static int print_results_json(const results *r)
{
    const rlcore_trainer *trainer = r->trainer;
    const rlcore_config *agent = rlcore_agent_config(r->agent);
    const short_text mark_on = setting_text(r->settings, "mark_on");
    uint64_t weights, policy;
    double mark, lag, actors, rating;
    CHECK(rlcore_agent_weights_hash(r->agent, &weights));
    CHECK(rlcore_policy_weights_hash(rlcore_trainer_policy(trainer), &policy));
    CHECK(rlcore_config_get_number(r->settings, "mark", &mark));
    CHECK(rlcore_config_get_number(agent, "actors", &actors));
    const bool played = trainer_metric(trainer, "episodes") > 0;
    const struct {
        const char *key;
        json_t *value;
    } fields[] = {
        {"algorithm", json_string(rlcore_config_kind(agent))},
        {"env", json_string(rlcore_env_kind(rlcore_trainer_env(trainer)))},
        {"device", json_string(rlcore_agent_device(r->agent))},
        {"env_steps", json_count(trainer, "steps")},
        {"updates", json_count(trainer, "updates")},
        {"episodes", json_count(trainer, "episodes")},
        {"train_seconds", json_real(trainer_metric(trainer, "train_seconds"))},
        {"eval_seconds", json_real(trainer_metric(trainer, "eval_seconds"))},
        {"steps_per_second", json_real(trainer_metric(trainer, "steps_per_second"))},
        {"eval_return", json_real(r->eval_return)},
        {"best_train_return", played ? json_real(trainer_metric(trainer, "best_train_return")) : json_null()},
        {"policy_lag", actors > 0 && !rlcore_agent_metric(r->agent, "policy_lag", &lag) ? json_real(lag) : json_null()},
        {"rating", rlcore_agent_metric(r->agent, "rating", &rating) ? json_null() : json_real(rating)},
        {"mark_on", json_string(mark_on.text)},
        {"mark", strcmp(mark_on.text, "none") != 0 ? json_real(mark) : json_null()},
        {"reached", json_boolean(trainer_metric(trainer, "reached") != 0)},
        {"outcome", json_string(r->outcome)},
        {"weights_hash", json_string(hash_text(weights).text)},
        {"policy_hash", json_string(hash_text(policy).text)},
        {"advice", json_advice(trainer)},
    };
    json_t *object = json_object();
    bool whole = true;
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
        whole &= json_object_set_new(object, fields[i].key, fields[i].value) == 0;
    if (whole) return print_json(object);
    json_decref(object);
    return print_json(NULL);
}

static int print_lag(const results *r)
{
    double actors, lag;
    CHECK(rlcore_config_get_number(rlcore_agent_config(r->agent), "actors", &actors));
    if (actors == 0) return 0;
    CHECK(rlcore_agent_metric(r->agent, "policy_lag", &lag));
    printf("Policy lag: %.1f updates, with %.0f actor%s\n", lag, actors, actors > 1 ? "s" : "");
    return 0;
}

static int train(rlcore_context *context, rlcore_trainer *trainer, const options *given)
{
    announce(trainer, given);
    const rlcore_status status = rlcore_trainer_run(trainer, show_progress, &(progress_display){0});
    if (status != RLCORE_ERROR_ARGUMENT) finish_progress(trainer);
    CHECK(status);

    results r = {.trainer = trainer,
                 .agent = rlcore_trainer_agent(trainer),
                 .settings = rlcore_trainer_config(trainer),
                 .folder = given->resume ? given->resume : given->out,
                 .outcome = rlcore_trainer_outcome(trainer)};
    TRY(find_score(context, &r));
    TRY(print_lag(&r));
    print_summary(&r);
    const int reported = r.folder ? write_report(&r) : 0;
    if (given->json) TRY(print_results_json(&r));
    return !reported && !strcmp(r.outcome, "cancelled") ? EXIT_SIGNAL + interrupting_signal() : reported;
}

static int run(rlcore_context *context, const options *given)
{
    rlcore_trainer *trainer = NULL;
    catch_interrupts();
    int code = prepare_trainer(context, given, &trainer);
    if (!code) code = train(context, trainer, given);
    rlcore_trainer_destroy(trainer);
    return code;
}

const command train_command = {"train", "acdDejorsStu", 1, help, run};
