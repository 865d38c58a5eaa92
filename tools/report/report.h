/* Ways to look at a trained agent: an animation, and a web page. */
#ifndef TOOLS_REPORT_REPORT_H
#define TOOLS_REPORT_REPORT_H

#include <rlcore/rlcore.h>

#include <stdbool.h>

/* The files that report_write adds to a run's folder. */
#define REPORT_PAGE "report.html"
#define REPORT_ANIMATION "policy.gif"

/* Why a function returned false. */
typedef struct report_error {
    char text[1024];
} report_error;

/* Films a copy of `policy` playing a fresh copy of `env`, for up to 20 seconds of real time. */
bool report_write_gif(const char *path, const rlcore_policy *policy, const rlcore_env *env, uint64_t seed,
                      report_error *error);

/* Writes the page, and the animation if the environment renders, for a trainer that has run and recorded to `folder`.
 * `title` is any text, such as a preset's name. */
bool report_write(const char *folder, const char *title, const rlcore_trainer *trainer, report_error *error);

#endif
