/* What joins a learner to one actor on another thread, without locks: a queue of events one way, and a triple buffer
 * of weights the other. */
#ifndef RLC_ALGOS_LINK_H
#define RLC_ALGOS_LINK_H

#include "algos/algorithm.h"
#include "algos/progress.h"

#include <stdalign.h>
#include <stdatomic.h>

/* All that an actor needs of the learner. */
typedef struct rlc_snapshot {
    rlc_exploration exploration;
    int64_t updates;
    float *weights; /* and after them the frozen normaliser */
} rlc_snapshot;

/* Each thread's fields have a cache line of their own. */
typedef struct rlc_link {
    char *queue;
    int64_t record_bytes;
    uint32_t capacity; /* records; positions run modulo twice this, to tell full from empty */
    int32_t observation_bytes, decision_size, first_lane;
    rlc_snapshot snapshots[3];
    atomic_bool in_use;

    alignas(RLC_ALIGNMENT) atomic_uint spare_snapshot; /* its number, and a flag if it is newer than the actor's */

    alignas(RLC_ALIGNMENT) atomic_uint written;
    atomic_uint dropped; /* steps that the learner has not yet counted */
    uint32_t actor_snapshot;

    alignas(RLC_ALIGNMENT) atomic_uint read;
    uint32_t waiting, learner_snapshot;
} rlc_link;

typedef struct rlc_links {
    rlc_link *each; /* one per `actors` */
    int32_t turn;
    int64_t waiting;        /* events in all the queues, when the learner last looked */
    int64_t steps, lag_sum; /* of the steps taken in: updates since the weights that chose them */
} rlc_links;

/* The learner's side. */
rlcore_status rlc_links_create(rlc_learner *learner);
void rlc_links_destroy(rlc_learner *learner);
/* Reserves a link and publishes to it, or fails if all are in use. */
rlcore_status rlc_links_open(rlc_learner *learner, rlc_link **out);
void rlc_links_publish(rlc_learner *learner);
/* Counts what is waiting. Later events are left for the next look, so busy actors cannot hold a call open. */
void rlc_links_look(rlc_learner *learner);
/* Takes in a bounded number of the waiting events. */
void rlc_links_take(rlc_learner *learner);
void rlc_links_visit(rlc_links *links, rlc_visitor *visitor);

/* The actor's side. A snapshot stays valid until the next call for one. */
const rlc_snapshot *rlc_link_latest(rlc_link *link);
int32_t rlc_link_room(const rlc_link *link);
/* Returns false, and counts a dropped step, if the queue is full. */
bool rlc_link_send(rlc_link *link, const rlc_event *event, rlc_episode episode);
void rlc_link_close(rlc_link *link);

#endif
