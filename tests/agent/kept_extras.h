/* The kept files that format 2 brought: a recording, and a checkpoint of self-play with its past selves. */
#ifndef TESTS_AGENT_KEPT_EXTRAS_H
#define TESTS_AGENT_KEPT_EXTRAS_H

/* Writes those that are missing. */
void make_extras(int version);

void check_recording(int version);
void check_self_play(int version);

#endif
