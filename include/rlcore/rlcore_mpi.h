/* rlcore_mpi: a trainer's actors as MPI ranks. SPDX-License-Identifier: MIT */
#ifndef RLCORE_MPI_H
#define RLCORE_MPI_H

#include <rlcore/rlcore.h>

#include <mpi.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- MPI --------------------------------------------------------------------------------------------------------- */

/* These are in <rlcore/rlcore_mpi.h> and librlcore_mpi. The rules of rlcore.h hold, except that the reason for a
 * failure is in rlcore_mpi_last_error(), and that buffers for messages come from the C heap.
 *
 * Every rank of a communicator makes one call: rank 0 rlcore_mpi_learn(), and the others rlcore_mpi_act(). A rank that
 * cannot take part calls rlcore_mpi_fail() instead. The calls all return the same status, and leave no message behind.
 * They work on a copy of the communicator, call MPI on the calling thread only, and sleep while they wait. A failure of
 * MPI itself, such as a rank that dies, ends the job. */

/** Why this thread's latest failed call to this library failed, and on which rank. Never NULL. */
RLCORE_API const char *rlcore_mpi_last_error(void);

/** On rank 0: runs a trainer as rlcore_trainer_run() does, with each other rank as one of its actors.
 *
 *  The agent's `actors` must be at least the number of other ranks.
 *
 *  @param progress  Can be NULL. */
RLCORE_API rlcore_status rlcore_mpi_learn(rlcore_trainer *trainer, MPI_Comm communicator, rlcore_progress progress,
                                          void *user);

/** On every other rank: plays for rank 0 until its run ends. The settings and the time limit come from there.
 *
 *  @param env  The environment to make one copy of for each slot, which is not kept; NULL for the built-in one that the
 *              trainer has. */
RLCORE_API rlcore_status rlcore_mpi_act(rlcore_context *context, MPI_Comm communicator, const rlcore_env *env);

/** On any rank whose setup has failed, in place of its call: makes every rank's call fail with `status` and `reason`.
 *
 *  @param status  Any but RLCORE_OK.
 *  @param reason  Such as rlcore_last_error(). If several ranks fail, all report the lowest. */
RLCORE_API rlcore_status rlcore_mpi_fail(MPI_Comm communicator, rlcore_status status, const char *reason);

#ifdef __cplusplus
}
#endif

#endif
