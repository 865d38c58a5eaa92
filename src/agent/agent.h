/* An agent: slots that act, and either a learner of its own or, for an actor, a channel to another agent's. */
#ifndef RLC_AGENT_AGENT_H
#define RLC_AGENT_AGENT_H

#include "agent/actors/actor.h"
#include "agent/actors/fingerprint.h"
#include "agent/actors/intake.h"
#include "agent/advice/pace.h"
#include "agent/matches/seating.h"
#include "agent/open_actions.h"
#include "policy/selector.h"
#include "replay/slot_state.h"

enum { RLC_FINDING_KINDS = 22, RLC_SENTENCE_CAPACITY = 400 };

typedef struct rlc_slot {
    rlc_slot_state state;
    rlc_episode episode;
} rlc_slot;

struct rlcore_agent {
    const rlcore_context *context;
    const rlc_algorithm *algorithm;
    rlcore_config *config;
    const rlc_agent_settings *settings; /* the config's values */
    rlc_learner *learner;               /* one of these two */
    rlc_actor *actor;
    rlc_intake intake; /* with a learner */
    rlc_selector selector;
    rlc_slot *slots;
    rlc_seating *seating; /* with a learner and several players; else NULL */
    rlc_open_actions open_actions;
    void *clean_row;             /* with lists: the observation that is being recorded, without the host's leftovers */
    rlc_fingerprint fingerprint; /* if the setting `actors` is above 0 */
    rlc_pace pace;
    char (*sentences)[RLC_SENTENCE_CAPACITY]; /* with a learner: the latest advice of each kind */
    char *space_description;                  /* or NULL */
};

/* rlcore_agent_create(), but it takes settings that have no effect, as a file may hold them. */
rlcore_status rlc_agent_create(const rlcore_context *context, const rlcore_config *config, rlcore_agent **out);

/* The steps of creation that actors share. On failure, the half-built agent in `out` must still be destroyed. */
rlcore_status rlc_agent_start(const rlcore_context *context, const rlcore_config *config, rlcore_agent **out);
rlcore_status rlc_agent_add_slots(rlcore_agent *agent, const rlc_encoder *encoder, rlcore_network *network,
                                  rlc_head head);
/* Ends a creation with `status`: the agent goes to `out`, or is destroyed. */
rlcore_status rlc_agent_hand_over(rlcore_status status, rlcore_agent *agent, rlcore_agent **out);

/* Fails, saying that an actor cannot `verb`, unless the agent has a learner. */
rlcore_status rlc_agent_require_learner(const rlcore_agent *agent, const char *verb);

static inline const rlc_episode_statistics *rlc_agent_statistics(const rlcore_agent *agent)
{
    return agent->learner ? &agent->learner->played : &agent->actor->played;
}

static inline rlc_value_units rlc_agent_units(const rlcore_agent *agent)
{
    return agent->learner ? agent->learner->scaling.units : agent->actor->snapshot->units;
}

/* Visits all the state of an agent with a learner. A load needs a fresh agent with the same settings, and finds out
 * from the file whether the replay buffer is there. The acting network and the normaliser have a policy's names. */
void rlc_agent_visit(rlcore_agent *agent, bool with_replay, rlc_visitor *visitor);

/* The rest is for a loop that runs an agent's actors. */

/* Events that the agent takes in from remote actors reach `listener`, from now on. */
void rlc_agent_listen(rlcore_agent *agent, rlc_listener listener);

/* Takes in the actors' steps that the next update waits for, and runs none. */
void rlc_agent_take_steps(rlcore_agent *agent);

/* How many steps of all its slots `actor` can play before it is `lead` ahead of the learner, or its queue is full. */
int32_t rlc_agent_steps_allowed(const rlcore_agent *actor, int32_t lead);

/* The steps per slot by which actors that can wait should get ahead of this agent. */
int32_t rlc_agent_lead(const rlcore_agent *agent);

#endif
