#include "progress.h"

#include "system.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define REDRAW_SECONDS 0.05
/* Lines come at intervals that double between these. */
#define FIRST_LINE_SECONDS 0.1
#define MOST_LINE_SECONDS 10.0

enum { NARROWEST_BAR = 10, WIDEST_BAR = 30, BAR_FRAME = 8 };

static double run_seconds(const rlcore_trainer *trainer)
{
    return trainer_metric(trainer, "train_seconds") + trainer_metric(trainer, "eval_seconds");
}

static short_text return_if(const rlcore_trainer *trainer, bool known, const char *metric)
{
    return known ? return_text(trainer_metric(trainer, metric)) : (short_text){"-"};
}

/* In self-play the return hovers about the same value however well it goes, so the rating has its place. */
static bool is_rated(const rlcore_trainer *trainer)
{
    return env_players(rlcore_trainer_env(trainer)) > 1;
}

static short_text training_figure(const rlcore_trainer *trainer)
{
    double rating;
    if (is_rated(trainer) && !rlcore_agent_metric(rlcore_trainer_agent(trainer), "rating", &rating))
        return count_text(round(rating));
    return return_if(trainer, trainer_metric(trainer, "episodes") > 0, "train_return");
}

static short_text eval_return(const rlcore_trainer *trainer)
{
    const char *outcome = rlcore_trainer_outcome(trainer);
    const bool scored = outcome && strcmp(outcome, "cancelled") != 0;
    return return_if(trainer, scored || trainer_metric(trainer, "evaluations") > 0, "eval_return");
}

static void print_line(const rlcore_trainer *trainer)
{
    printf("%7.1f s  steps %-9.0f updates %-8.0f %s %-8s eval_return %s\n", run_seconds(trainer),
           trainer_metric(trainer, "steps"), trainer_metric(trainer, "updates"),
           is_rated(trainer) ? "rating" : "train_return", training_figure(trainer).text, eval_return(trainer).text);
}

static void draw_bar(const rlcore_trainer *trainer, double share, int columns)
{
    enum { FIGURES_WIDTH = 58 }; /* what the figures usually take, so that the bar keeps its width */
    char figures[1024];
    (void)snprintf(figures, sizeof figures, "%s steps  %s %s  eval %s  %.1f s",
                   count_text(trainer_metric(trainer, "steps")).text, is_rated(trainer) ? "rating" : "train",
                   training_figure(trainer).text, eval_return(trainer).text, run_seconds(trainer));
    int room = columns - 1;
    const int width = (int)fmin(room - FIGURES_WIDTH - BAR_FRAME, WIDEST_BAR);
    putchar('\r');
    if (width >= NARROWEST_BAR) {
        const int filled = (int)(share * width);
        putchar('[');
        for (int i = 0; i < width; i++) putchar(i < filled ? '=' : i == filled ? '>' : ' ');
        room -= width + 1 + printf("] %3d%%  ", (int)(100 * share));
    }
    printf("%.*s\033[K", room, figures);
}

int32_t show_progress(void *display, const rlcore_trainer *trainer)
{
    progress_display *shown = display;
    print_new_advice(&shown->advice, trainer);
    const double now = run_seconds(trainer);
    if (now >= shown->next_time) {
        const int columns = terminal_columns();
        if (columns)
            draw_bar(trainer, trainer_metric(trainer, "progress"), columns);
        else
            print_line(trainer);
        (void)fflush(stdout);
        shown->interval =
            columns ? REDRAW_SECONDS : fmin(fmax(2 * shown->interval, FIRST_LINE_SECONDS), MOST_LINE_SECONDS);
        shown->next_time = now + shown->interval;
    }
    return interrupting_signal();
}

void finish_progress(const rlcore_trainer *trainer)
{
    const int columns = terminal_columns();
    const char *outcome = rlcore_trainer_outcome(trainer);
    if (columns) {
        draw_bar(trainer, outcome && !strcmp(outcome, "mark") ? 1 : trainer_metric(trainer, "progress"), columns);
        putchar('\n');
    } else {
        print_line(trainer);
    }
    (void)fflush(stdout);
}
