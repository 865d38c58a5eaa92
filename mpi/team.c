#include "team.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

/* Room for any of librlcore's messages, and what is put before it. */
enum { MESSAGE_CAPACITY = 768 };

static _Thread_local char message[MESSAGE_CAPACITY];

const char *rlcore_mpi_last_error(void)
{
    return message;
}

void rlc_team_set_message(const char *format, ...)
{
    char formatted[MESSAGE_CAPACITY] = "";
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(formatted, sizeof formatted, format, arguments);
    va_end(arguments);
    memcpy(message, formatted, sizeof message);
}

rlcore_status rlc_team_adopt(rlcore_status status)
{
    return status ? rlc_team_fail(status, "%s", rlcore_last_error()) : RLCORE_OK;
}

void rlc_nap(double since)
{
    const double shortest = 20e-6, longest = 2e-3, wanted = shortest + (MPI_Wtime() - since) / 16;
    const double seconds = wanted > shortest ? (wanted < longest ? wanted : longest) : shortest;
    (void)nanosleep(&(struct timespec){.tv_nsec = (long)(seconds * 1e9)}, NULL);
}

void rlc_await(MPI_Request *request, MPI_Status *status)
{
    const double start = MPI_Wtime();
    for (int done; MPI_Test(request, &done, status), !done;) rlc_nap(start);
}

rlcore_status rlc_team_join(MPI_Comm communicator, rlc_team *team)
{
    int started, finished, between_groups;
    MPI_Initialized(&started);
    MPI_Finalized(&finished);
    if (!started || finished) return rlc_team_fail(RLCORE_ERROR_ORDER, "call this between MPI_Init and MPI_Finalize");
    if (communicator == MPI_COMM_NULL) return rlc_team_fail(RLCORE_ERROR_ARGUMENT, "communicator is MPI_COMM_NULL");
    if (MPI_Comm_test_inter(communicator, &between_groups) || between_groups)
        return rlc_team_fail(RLCORE_ERROR_ARGUMENT, "communicator must be an intracommunicator");
    MPI_Request copying;
    if (MPI_Comm_idup(communicator, &team->communicator, &copying))
        return rlc_team_fail(RLCORE_ERROR_SYSTEM, "MPI could not copy the communicator");
    rlc_await(&copying, MPI_STATUS_IGNORE);
    /* No rank could tell the others of a broken transport, so the calls on the copy need no checks. */
    MPI_Comm_set_errhandler(team->communicator, MPI_ERRORS_ARE_FATAL);
    MPI_Comm_rank(team->communicator, &team->rank);
    MPI_Comm_size(team->communicator, &team->size);
    return RLCORE_OK;
}

void rlc_team_leave(rlc_team *team)
{
    MPI_Comm_free(&team->communicator);
}

void rlc_team_broadcast(const rlc_team *team, int root, void *bytes, int size)
{
    MPI_Request request;
    MPI_Ibcast(bytes, size, MPI_BYTE, root, team->communicator, &request);
    rlc_await(&request, MPI_STATUS_IGNORE);
}

rlcore_status rlc_team_agree(const rlc_team *team, rlcore_status status)
{
    int culprit = status ? team->rank : team->size;
    MPI_Request request;
    MPI_Iallreduce(MPI_IN_PLACE, &culprit, 1, MPI_INT, MPI_MIN, team->communicator, &request);
    rlc_await(&request, MPI_STATUS_IGNORE);
    if (culprit == team->size) return status;

    struct {
        rlcore_status status;
        char reason[MESSAGE_CAPACITY];
    } verdict = {.status = status};
    memcpy(verdict.reason, message, sizeof message);
    rlc_team_broadcast(team, culprit, &verdict, sizeof verdict);
    return rlc_team_fail(verdict.status, "rank %d: %s", culprit, verdict.reason);
}

void rlc_team_drain(const rlc_team *team, int peer, void *inbox, int size, MPI_Request *receiving)
{
    for (MPI_Status received = {.MPI_TAG = MPI_ANY_TAG}; received.MPI_TAG != RLC_TAG_END;) {
        if (*receiving == MPI_REQUEST_NULL)
            MPI_Irecv(inbox, size, MPI_BYTE, peer, MPI_ANY_TAG, team->communicator, receiving);
        rlc_await(receiving, &received);
    }
}

rlcore_status rlcore_mpi_fail(MPI_Comm communicator, rlcore_status status, const char *reason)
{
    rlc_team team;
    RLC_TRY(rlc_team_join(communicator, &team));
    if (status && reason)
        rlc_team_set_message("%.640s", reason);
    else
        status = rlc_team_fail(RLCORE_ERROR_ARGUMENT, "rlcore_mpi_fail needs a status other than 0, and a reason");
    status = rlc_team_agree(&team, status);
    rlc_team_leave(&team);
    return status;
}
