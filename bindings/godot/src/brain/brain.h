/* RLBrain: one agent or policy that decides for many characters.
 *
 * Any call into a script, a signal included, can free characters or the brain. So the roster is only rebuilt at the
 * start of a tick, a seat's character is read again after each such call, and a tick keeps a freed brain's struct. */
#ifndef BRAIN_BRAIN_H
#define BRAIN_BRAIN_H

#include "brain/monitors.h"
#include "brain/roster.h"
#include "brain/rows.h"
#include "brain/saver.h"
#include "brain/settings.h"

typedef struct brain {
    gd_instance instance;

    /* Properties */
    bool learning;
    gd_value policy, checkpoint_path, algorithm, settings;
    int64_t decision_interval, max_episode_decisions, budget_usec, max_characters, threads, autosave_seconds;
    double temperature;

    rlcore_context *context;
    rlcore_agent *agent;   /* kept from its first decision until the brain is freed */
    rlcore_policy *player; /* decides in the agent's place while `learning` is off */
    roster roster;
    rows rows;
    saver saver;
    monitors monitors;

    bool must_restart, has_failed, is_connected, is_ticking;
    int64_t ticks, tick_usec;
    gd_value former_paths; /* an Array of what checkpoint_path has been for this agent */
    gd_value warned;       /* an Array of the kinds of warning that have been given */
} brain;

extern const gd_class brain_class;

/* Frees the struct and all that it holds, once the object is gone. */
void brain_release(brain *self);
/* Logs a message unless one of its kind has been, which the words before a colon name. */
void brain_warn_once(brain *self, const char *message);
/* Logs the reason for the library's latest failure. Returns false. */
bool brain_report(const brain *self, const char *failed_to);
int64_t brain_clock_usec(void);

#endif
