/* The files in kept/ stand for those that users have saved. There is a folder for each format version. */
#ifndef TESTS_AGENT_KEPT_H
#define TESTS_AGENT_KEPT_H

#include "support/checks.h"

/* Has a checkpoint and a policy file. One that is added later gives the first format version that has it. */
typedef struct kept_agent {
    const char *name, *algorithm, *pairs;
    int since;
} kept_agent;

/* Has a checkpoint that stops between two chunks of the algorithm's phase number `phase`. */
typedef struct kept_pause {
    kept_agent agent;
    int32_t phase;
} kept_pause;

extern const kept_agent kept_agents[];
extern const kept_pause kept_pauses[];
extern const int32_t kept_agent_count, kept_pause_count;

/* The kept run stopped after this many. */
enum { KEPT_RUN_STEPS = 120 };

typedef struct path {
    char text[4096];
} path;

path kept_path(int version, const char *name, const char *ending);
path kept_checkpoint(int version, const kept_agent *agent);

/* Also prints whether the file is about to be written. */
bool is_missing(const char *file);

/* Copies a version's run into the working directory, and resumes it there. */
rlcore_trainer *resume_kept_run(int version);

rlcore_config *small_config(const char *algorithm, const char *pairs);
bool is_set(const rlcore_config *config, const char *key, const char *unset);

/* An observation that suits every kept agent. Pixels are the bytes of these, and a mask is the second three.
 * Lists start at the fourth and the eleventh. */
typedef struct kept_row {
    float values[13];
} kept_row;

kept_row kept_row_at(int32_t step);

/* Has each slot act and be observed once. What training on gave is recorded, so this must never change. */
void play_kept_turn(rlcore_agent *agent, int32_t turn);

#endif
