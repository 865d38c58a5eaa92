/* Playing and comparing agents that may be on a device. */
#ifndef TESTS_DEVICE_AGENTS_H
#define TESTS_DEVICE_AGENTS_H

#include "device/tested.h"
#include "host/cases.h"
#include "host/host.h"
#include "support/scratch.h"

/* One step of every slot. */
rlcore_status play_step(fake_host *h, rlcore_agent *agent);

/* Plays until an update is due, and runs none. */
void play_until_due(fake_host *h, rlcore_agent *agent);

/* Plays and learns until this many more updates have run. */
void train(fake_host *h, rlcore_agent *agent, int32_t updates);

/* The caller frees the bytes of these two. */
blob checkpoint_of(const rlcore_agent *agent);
blob weights_of(const rlcore_agent *agent);

/* The agent that its checkpoint gives in another context. */
rlcore_agent *moved_to(rlcore_context *context, const rlcore_agent *agent);

/* Fails unless they have gone the same way from `start`, but for rounding. */
void assert_learned_alike(const rlcore_agent *got, const rlcore_agent *want, blob start);

#endif
