/* The report's sections, from the top of the page down. */
#include "html.h"
#include "metrics.h"
#include "player.h"
#include "values.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { PATH_CAPACITY = 4096, MAX_CLOUD = 400 };

typedef struct report {
    FILE *page;
    const char *title;
    const rlcore_trainer *trainer;
    const rlcore_config *agent_config, *trainer_config;
    report_metrics metrics;
    report_values values;
    char metrics_path[PATH_CAPACITY], animation_path[PATH_CAPACITY], page_path[PATH_CAPACITY];
} report;

static double metric(const report *r, const char *name)
{
    double value;
    return rlcore_trainer_metric(r->trainer, name, &value) ? 0 : value;
}

static bool setting_is(const rlcore_config *config, const char *key, const char *value)
{
    char text[RLCORE_TEXT_CAPACITY];
    return !rlcore_config_get(config, key, text, sizeof text) && strcmp(text, value) == 0;
}

static bool has_mark(const report *r)
{
    return !setting_is(r->trainer_config, "mark_on", "none");
}

static bool has_score(const report *r)
{
    return strcmp(rlcore_trainer_outcome(r->trainer), "cancelled") != 0;
}

static bool is_self_play(const report *r)
{
    return report_setting(r->agent_config, "players") > 1;
}

static void write_heading(const report *r)
{
    html(r->page, "<!DOCTYPE html>\n<html lang='en'>\n<head>\n<meta charset='utf-8'>\n"
                  "<meta name='viewport' content='width=device-width,initial-scale=1'>\n"
                  "<meta http-equiv='Content-Security-Policy' "
                  "content=\"default-src 'none';img-src data:;style-src 'unsafe-inline'\">\n");
    html_text(r->page, "<title>", r->title, " &middot; rlcore</title>\n");
    html_style(r->page);
    html_text(r->page, "</head>\n<body>\n<header><h1>", r->title, "</h1>\n<p>");
    for (const char *at = rlcore_config_kind(r->agent_config); *at; at++)
        html(r->page, "%c", *at >= 'a' && *at <= 'z' ? *at - 'a' + 'A' : *at);
    html_text(r->page, " on <bdi>", rlcore_env_kind(rlcore_trainer_env(r->trainer)), "</bdi>");
    char seed[RLCORE_TEXT_CAPACITY];
    if (!rlcore_config_get(r->agent_config, "seed", seed, sizeof seed)) html_text(r->page, " &middot; seed ", seed, "");
    if (!has_score(r)) {
        html(r->page, " &middot; <b class='missed'>Cancelled</b>");
    } else if (has_mark(r)) {
        html(r->page, " &middot; <b class=%s the mark of ",
             metric(r, "reached") ? "'reached'>Reached" : "'missed'>Missed");
        html_number(r->page, report_setting(r->trainer_config, "mark"));
        html(r->page, "%s</b>", setting_is(r->trainer_config, "mark_on", "eval_return") ? "" : " in training");
    }
    html(r->page, "</p></header>\n");
}

static void write_figure(FILE *page, const char *label, double value, const char *unit)
{
    html(page, "<div class='card'><dt>%s</dt><dd>", label);
    html_number(page, value);
    html(page, "<small>%s</small></dd></div>\n", unit);
}

static void write_figures(const report *r)
{
    const double seconds = metric(r, "train_seconds");
    html(r->page, "<dl class='figures'>\n");
    if (has_score(r))
        write_figure(r->page, "Final score", metric(r, "eval_return"), "");
    else
        write_figure(r->page, "Training return", metric(r, "train_return"), "");
    double rating;
    if (is_self_play(r) && !rlcore_agent_metric(rlcore_trainer_agent(r->trainer), "rating", &rating))
        write_figure(r->page, "Rating", round(rating), "");
    write_figure(r->page, "Training time", round(100 * seconds) / 100, " s");
    write_figure(r->page, "Steps", metric(r, "steps"), "");
    if (!is_self_play(r)) write_figure(r->page, "Episodes", metric(r, "episodes"), "");
    write_figure(r->page, "Updates", metric(r, "updates"), "");
    write_figure(r->page, "Steps per second", seconds > 0 ? metric(r, "steps") / seconds : 0, "");
    html(r->page, "</dl>\n");
}

static void write_advice(const report *r)
{
    const char *finding;
    for (int32_t i = 0; (finding = rlcore_agent_advice(rlcore_trainer_agent(r->trainer), i)); i++)
        html_text(r->page, "<p class='card advice'>", finding, "</p>\n");
}

static chart_trace trace_of(report_series *series, const char *label, const char *colour, chart_shape shape)
{
    if (!series) return (chart_trace){0};
    report_series_finish(series);
    return (chart_trace){label, colour, shape, series->count, series->points};
}

static chart over_steps(const report *r, const char *title, const char *note)
{
    return (chart){title, note, "steps", .counts_steps = true, .least_x_reach = (double)r->metrics.last_step};
}

static void write_returns(report *r)
{
    char note[160];
    const int used = is_self_play(r)
                         ? snprintf(note, sizeof note, "Matches against the fixed opponents, from each seat.")
                         : snprintf(note, sizeof note, "Training: the mean of the last %.0f episodes.",
                                    report_setting(r->trainer_config, "window"));
    if (has_score(r))
        (void)snprintf(note + used, sizeof note - (size_t)used, " Final score: the mean of %.0f fresh ones.",
                       report_setting(r->trainer_config, "final_episodes"));
    chart c = over_steps(r, "Return", note);
    const double level = report_setting(r->trainer_config, "mark");
    const chart_point mark[] = {chart_point_at(0, level), chart_point_at(c.least_x_reach, level)};
    const chart_point score = chart_point_at(c.least_x_reach, metric(r, "eval_return"));
    /* The last evaluation in the log is the final score. Where that can be an earlier policy's, it stays off the line.
     */
    const bool scored_last_policy = strcmp(rlcore_trainer_outcome(r->trainer), "mark") == 0 &&
                                    setting_is(r->trainer_config, "mark_on", "eval_return");
    report_series *evaluations = report_metrics_find(&r->metrics, "eval_return");
    if (evaluations && has_score(r) && !scored_last_policy) evaluations->has_last = false;

    if (!is_self_play(r))
        c.traces[0] = trace_of(report_metrics_find(&r->metrics, "train_return"), "Training", "blue", CHART_LINE);
    c.traces[1] = trace_of(evaluations, "Evaluation", "orange", CHART_DOTTED_LINE);
    if (has_score(r)) c.traces[2] = (chart_trace){"Final score", "green", CHART_DOTS, 1, &score};
    if (has_mark(r)) c.traces[3] = (chart_trace){"Mark", "guide", CHART_LINE, 2, mark};
    chart_write(r->page, &c);
}

static bool write_animation(const report *r, report_error *error)
{
    const rlcore_env *env = rlcore_trainer_env(r->trainer);
    const int32_t width = report_env_fact(env, RLCORE_ENV_FRAME_WIDTH);
    if (!width) return true;
    if (!report_write_gif(r->animation_path, rlcore_trainer_policy(r->trainer), env, 0, error)) return false;
    FILE *file = report_open(r->animation_path, "rb", error);
    if (!file) return false;
    html(r->page,
         "<figure class='card'><figcaption><h3>The trained policy</h3><p>Playing %s.</p></figcaption>\n"
         "<img alt='The trained policy playing' width='%d' height='%d' src='data:image/gif;base64,",
         is_self_play(r) ? "against itself" : "in real time", width, report_env_fact(env, RLCORE_ENV_FRAME_HEIGHT));
    html_base64(r->page, file);
    html(r->page, "'></figure>\n");
    return report_close(file, r->animation_path, true, error);
}

static void write_value_cloud(const report *r)
{
    const report_values *v = &r->values;
    const int32_t stride = (v->count + MAX_CLOUD - 1) / MAX_CLOUD;
    chart_point cloud[MAX_CLOUD];
    int32_t count = 0;
    double bias = 0, low = INFINITY, high = -INFINITY;
    for (int32_t i = 0; i < v->count; i++) {
        bias += (v->predicted[i] - v->earned[i]) / v->count;
        low = fmin(low, fmin(v->earned[i], v->predicted[i])), high = fmax(high, fmax(v->earned[i], v->predicted[i]));
        if (i % stride == 0) cloud[count++] = chart_point_at(v->earned[i], v->predicted[i]);
    }
    const chart_point diagonal[] = {chart_point_at(low, low), chart_point_at(high, high)};
    char note[160];
    (void)snprintf(note, sizeof note, "The last weights, on %d states of %d episodes: %.3g too %s on average.",
                   v->count, v->episodes, fabs(bias), bias < 0 ? "low" : "high");
    chart_write(r->page, &(chart){"Predicted value against return", note, "Monte-Carlo return",
                                  .traces = {{"Prediction", "blue", CHART_CLOUD, count, cloud},
                                             {"Exact", "guide", CHART_LINE, 2, diagonal}}});
}

static void write_value_episode(const report *r)
{
    const int32_t count = r->values.first_episode_count;
    chart_point predicted[REPORT_MAX_EPISODE_SAMPLES], earned[REPORT_MAX_EPISODE_SAMPLES];
    for (int32_t t = 0; t < count; t++) {
        predicted[t] = chart_point_at(t, r->values.predicted[t]);
        earned[t] = chart_point_at(t, r->values.earned[t]);
    }
    chart_write(r->page, &(chart){"Along one episode", "Returns are discounted, and run on past the time limit.",
                                  "step of the episode", .counts_steps = true,
                                  .traces = {{"Prediction", "blue", CHART_LINE, count, predicted},
                                             {"Monte-Carlo return", "orange", CHART_LINE, count, earned}}});
}

/* The report of a run that diverged is worth having, so a failure here only becomes a remark. */
static void write_values(report *r)
{
    report_error error;
    const bool measured =
        report_values_measure(&r->values, rlcore_trainer_agent(r->trainer), rlcore_trainer_env(r->trainer), &error);
    html(r->page, "<h2>Values</h2>\n<div class='grid'>\n");
    if (measured && !r->values.count) {
        html(r->page, "<p class='card'>This agent learns a policy alone, and predicts no values.</p>\n");
    } else {
        chart c = over_steps(r, "Value of the initial state",
                             "The discounted return that the agent expects as an episode starts.");
        c.traces[0] = trace_of(report_metrics_find(&r->metrics, "initial_value"), NULL, "blue", CHART_LINE);
        chart_write(r->page, &c);
        if (measured) write_value_cloud(r);
        if (measured && r->values.first_episode_count > 1) write_value_episode(r);
        if (!measured) html_text(r->page, "<p class='card'>The values could not be checked: ", error.text, "</p>\n");
    }
    html(r->page, "</div>\n");
}

static void write_rating(report *r)
{
    html(r->page, "<h2>Self-play</h2>\n<div class='grid'>\n");
    chart c = over_steps(r, "Rating", "Elo, from matches against its past selves. It starts at 1,200.");
    c.traces[0] = trace_of(report_metrics_find(&r->metrics, "rating"), NULL, "blue", CHART_LINE);
    chart_write(r->page, &c);
    c = over_steps(r, "Return of the first seat", "In training. It shows which seat has the better of the game.");
    c.traces[0] = trace_of(report_metrics_find(&r->metrics, "train_return"), NULL, "blue", CHART_LINE);
    chart_write(r->page, &c);
    html(r->page, "</div>\n");
}

typedef enum group { SHOWN_ABOVE, LOSSES, GRADIENTS, OTHERS } group;

static group group_of(const char *name)
{
    static const char *const above[] = {"steps", "train_return", "eval_return", "initial_value", "rating"};
    for (size_t i = 0; i < sizeof above / sizeof *above; i++)
        if (strcmp(name, above[i]) == 0) return SHOWN_ABOVE;
    return strstr(name, "loss") ? LOSSES : strstr(name, "gradient_norm") ? GRADIENTS : OTHERS;
}

/* Returns how many charts it wrote. */
static int32_t write_group(report *r, group wanted)
{
    int32_t written = 0;
    for (report_series *series = r->metrics.series; series < r->metrics.series + r->metrics.count; series++) {
        if (group_of(series->name) != wanted) continue;
        char title[sizeof series->name];
        memcpy(title, series->name, sizeof title);
        for (char *gap = title; (gap = strchr(gap, '_'));) *gap = ' ';
        chart c = over_steps(r, title, NULL);
        c.may_be_logarithmic = wanted != OTHERS;
        c.traces[0] = trace_of(series, NULL, wanted == GRADIENTS ? "green" : "blue", CHART_LINE);
        chart_write(r->page, &c);
        written++;
    }
    return written;
}

static void write_learning(report *r)
{
    html(r->page, "<h2>Losses and gradients</h2>\n<div class='grid'>\n");
    const int32_t losses = write_group(r, LOSSES), gradients = write_group(r, GRADIENTS);
    if (!losses && !gradients) html(r->page, "<p class='card'>No update was logged.</p>\n");
    html(r->page, "</div>\n<details><summary>Other metrics</summary>\n<div class='grid'>\n");
    write_group(r, OTHERS);
    if (r->metrics.crowded)
        html(r->page, "<p class='card'>Only the first %d metrics are shown.</p>", REPORT_MAX_SERIES);
    html(r->page, "</div></details>\n");
}

static void write_settings_table(FILE *page, const rlcore_config *config, bool at_default)
{
    html(page, "<table>\n");
    const char *key;
    for (int32_t i = 0; (key = rlcore_config_key(config, i)); i++) {
        char value[RLCORE_TEXT_CAPACITY], initial[RLCORE_TEXT_CAPACITY], help[RLCORE_TEXT_CAPACITY];
        if (rlcore_config_get(config, key, value, sizeof value) ||
            rlcore_config_describe(config, key, RLCORE_SETTING_DEFAULT, initial, sizeof initial) ||
            rlcore_config_describe(config, key, RLCORE_SETTING_HELP, help, sizeof help) ||
            (strcmp(value, initial) == 0) != at_default)
            continue;
        html_text(page, "<tr title='", help, "'>");
        html_text(page, "<th>", key, "</th>");
        html_text(page, "<td>", value, "</td></tr>\n");
    }
    html(page, "</table>\n");
}

static void write_settings(FILE *page, const char *owner, const rlcore_config *config)
{
    html(page, "<section class='card'><h3>%s</h3>\n", owner);
    write_settings_table(page, config, false);
    html(page, "<details><summary>Left at their defaults</summary>\n");
    write_settings_table(page, config, true);
    html(page, "</details></section>\n");
}

static bool write_page(report *r, report_error *error)
{
    write_heading(r);
    write_advice(r);
    write_figures(r);
    html(r->page, "<div class='lead'>\n");
    write_returns(r);
    if (!write_animation(r, error)) return false;
    html(r->page, "</div>\n");
    (is_self_play(r) ? write_rating : write_values)(r);
    write_learning(r);
    html(r->page, "<h2>Settings</h2>\n<div class='grid settings'>\n");
    write_settings(r->page, "Agent", r->agent_config);
    write_settings(r->page, "Trainer", r->trainer_config);
    html(r->page,
         "</div>\n<footer><p>Written by rlcore %s from metrics.csv. Where a point stands for several rows, the line is "
         "their mean and the band their range.</p></footer>\n</body>\n</html>\n",
         rlcore_version());
    return true;
}

static bool join(char *path, const char *folder, const char *name, report_error *error)
{
    return snprintf(path, PATH_CAPACITY, "%s/%s", folder, name) < PATH_CAPACITY ||
           report_fail(error, "the path of folder \"%.80s...\" is longer than %d bytes", folder, PATH_CAPACITY);
}

bool report_write(const char *folder, const char *title, const rlcore_trainer *trainer, report_error *error)
{
    if (!rlcore_trainer_outcome(trainer)) return report_fail(error, "there is no finished run to report on");
    report *r = calloc(1, sizeof *r);
    if (!r) return report_fail(error, "out of memory for the report");
    r->title = title;
    r->trainer = trainer;
    r->agent_config = rlcore_agent_config(rlcore_trainer_agent(trainer));
    r->trainer_config = rlcore_trainer_config(trainer);
    if (join(r->metrics_path, folder, "metrics.csv", error) &&
        join(r->animation_path, folder, REPORT_ANIMATION, error) && join(r->page_path, folder, REPORT_PAGE, error) &&
        report_metrics_read(&r->metrics, r->metrics_path, error))
        r->page = report_open(r->page_path, "wb", error);
    const bool ok = r->page && report_close(r->page, r->page_path, write_page(r, error), error);
    free(r);
    return ok;
}
