/* The ranks of one run: what they say to each other, how they wait, and how they come to one status.
 *
 * A run is the same series of steps on every rank, each closed by rlc_team_agree(), so that a failure anywhere stops
 * them all at the same point: join, share the plan, share the first weights, and play. In play, an actor sends steps
 * and gets one reply before it sends more. At the end each side sends RLC_TAG_END, and receives up to the other's. */
#ifndef RLC_MPI_TEAM_H
#define RLC_MPI_TEAM_H

#include <rlcore/rlcore_mpi.h>

#include <stdbool.h>
#include <stdlib.h>

enum { RLC_LEARNER_RANK };

/* A reply of weights is empty if the actor has the latest. */
enum { RLC_TAG_STEPS, RLC_TAG_WEIGHTS, RLC_TAG_END };

/* What the learner tells the actors before they make anything. */
typedef struct rlc_plan {
    int64_t steps; /* so far */
    int32_t weights_bytes, steps_bytes, time_limit;
    char algorithm[64], env[256], settings[4 * RLCORE_TEXT_CAPACITY];
} rlc_plan;

typedef struct rlc_team {
    MPI_Comm communicator;
    int rank, size;
} rlc_team;

/* Sets this thread's message and evaluates to `status`. */
#define rlc_team_fail(status, ...) (rlc_team_set_message(__VA_ARGS__), (status))
__attribute__((format(printf, 1, 2))) void rlc_team_set_message(const char *format, ...);

/* Returns from the calling function if a call of this library fails, or one of librlcore. */
#define RLC_TRY(call)                        \
    do {                                     \
        const rlcore_status tried_ = (call); \
        if (tried_) return tried_;           \
    } while (0)
#define RLC_TRY_CORE(call) RLC_TRY(rlc_team_adopt(call))

/* Takes over librlcore's message if `status` is a failure, and returns it. */
rlcore_status rlc_team_adopt(rlcore_status status);

/* Allocates zeros from the C heap for `pointer`, or returns from the calling function. */
#define RLC_NEW(pointer, count)                                                                       \
    do {                                                                                              \
        (pointer) = calloc((size_t)(count), sizeof *(pointer));                                       \
        if (!(pointer)) return rlc_team_fail(RLCORE_ERROR_MEMORY, "there is no memory for messages"); \
    } while (0)

/* Fails alone, and only if MPI cannot be used at all. Otherwise, leave the team afterwards. */
rlcore_status rlc_team_join(MPI_Comm communicator, rlc_team *team);
void rlc_team_leave(rlc_team *team);

/* Gives every rank the status and the message of the lowest that has failed. */
rlcore_status rlc_team_agree(const rlc_team *team, rlcore_status status);

void rlc_team_broadcast(const rlc_team *team, int root, void *bytes, int size);

/* MPI's own waits spin. This sleeps, longer the longer ago `since` was by MPI_Wtime(). */
void rlc_nap(double since);

/* Naps until a request is complete. `status` can be MPI_STATUS_IGNORE. */
void rlc_await(MPI_Request *request, MPI_Status *status);

/* Receives and discards messages up to the peer's RLC_TAG_END. `receiving` is a receive into `inbox` that has been
 * started, or MPI_REQUEST_NULL. */
void rlc_team_drain(const rlc_team *team, int peer, void *inbox, int size, MPI_Request *receiving);

#endif
