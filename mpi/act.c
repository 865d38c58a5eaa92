/* Ranks 1 and up. Each plays an unroll in every slot, sends the steps, and plays on while they travel. */
#include "team.h"

#include <string.h>

/* Steps per slot in a message, for an algorithm without unrolls. */
enum { USUAL_ROUNDS = 20 };

/* A look at MPI costs more than a cheap step does. */
static const double seconds_between_looks = 1e-3;

typedef struct acting {
    rlc_team team;
    rlcore_context *context;
    const rlcore_env *given_env;
    rlc_plan plan;

    rlcore_config *config;
    rlcore_agent *agent;
    rlcore_env *env;
    int32_t slots, rounds;
    char *observations, *final_observations;
    float *actions, *rewards;
    uint8_t *ends;

    char *steps, *weights;
    MPI_Request sending, receiving;
    bool awaits_reply, dismissed;
    double looked_at;
} acting;

static rlcore_status read_config(acting *self)
{
    RLC_TRY_CORE(rlcore_config_create(self->context, self->plan.algorithm, &self->config));
    RLC_TRY_CORE(rlcore_config_set_json(self->config, self->plan.settings));
    double slots, queue, rounds = USUAL_ROUNDS;
    RLC_TRY_CORE(rlcore_config_get_number(self->config, "slots", &slots));
    RLC_TRY_CORE(rlcore_config_get_number(self->config, "actor_queue", &queue));
    (void)rlcore_config_get_number(self->config, "unroll_length", &rounds);
    self->slots = (int32_t)slots;
    self->rounds = (int32_t)(rounds < queue / 2 ? rounds : queue / 2); /* an episode's end takes a place too */
    return RLCORE_OK;
}

static rlcore_status create_env(acting *self)
{
    char run_seed[32];
    RLC_TRY_CORE(rlcore_config_get(self->config, "seed", run_seed, sizeof run_seed));
    /* Neither another rank nor a resumed run may play the same episodes. */
    const uint64_t place = (uint64_t)self->plan.steps * 1024 + (uint64_t)self->team.rank;
    const uint64_t seed = strtoull(run_seed, NULL, 10) + place * 0x9E3779B97F4A7C15U;
    RLC_TRY_CORE(self->given_env ? rlcore_env_create_like(self->context, self->given_env, self->slots, seed, &self->env)
                                 : rlcore_env_create(self->context, self->plan.env, self->slots, seed, &self->env));
    if (strcmp(rlcore_env_kind(self->env), self->plan.env) != 0)
        return rlc_team_fail(RLCORE_ERROR_ARGUMENT, "the environment is \"%s\", but the trainer's is \"%s\"",
                             rlcore_env_kind(self->env), self->plan.env);
    RLC_TRY_CORE(rlcore_env_check_spaces(self->env, self->config));
    return rlc_team_adopt(rlcore_env_set_time_limit(self->env, self->plan.time_limit));
}

static rlcore_status prepare(acting *self)
{
    RLC_TRY(read_config(self));
    RLC_TRY(create_env(self));
    int32_t row_bytes, action_floats;
    RLC_TRY_CORE(rlcore_env_row_sizes(self->env, &row_bytes, &action_floats));
    const int64_t slots = self->slots;
    RLC_NEW(self->observations, slots * row_bytes);
    RLC_NEW(self->final_observations, slots * row_bytes);
    RLC_NEW(self->actions, slots * action_floats);
    RLC_NEW(self->rewards, slots);
    RLC_NEW(self->ends, slots);
    RLC_NEW(self->steps, self->plan.steps_bytes);
    RLC_NEW(self->weights, self->plan.weights_bytes);
    return rlc_team_adopt(rlcore_env_reset(self->env, self->observations));
}

static void listen_to_learner(acting *self)
{
    MPI_Irecv(self->weights, self->plan.weights_bytes, MPI_BYTE, RLC_LEARNER_RANK, MPI_ANY_TAG, self->team.communicator,
              &self->receiving);
}

/* Takes the learner's message, if one has come. */
static rlcore_status look(acting *self)
{
    int arrived, size;
    MPI_Status received;
    MPI_Test(&self->receiving, &arrived, &received);
    self->looked_at = MPI_Wtime();
    self->dismissed = arrived && received.MPI_TAG == RLC_TAG_END;
    if (!arrived || self->dismissed) return RLCORE_OK;
    MPI_Get_count(&received, MPI_BYTE, &size);
    if (size) RLC_TRY_CORE(rlcore_agent_unpack_weights(self->agent, self->weights, size));
    self->awaits_reply = false;
    listen_to_learner(self);
    return RLCORE_OK;
}

static rlcore_status play_round(acting *self)
{
    RLC_TRY_CORE(rlcore_agent_act(self->agent, self->slots, NULL, self->observations, self->actions));
    RLC_TRY_CORE(rlcore_env_step(self->env, self->actions, self->rewards, self->final_observations, self->ends,
                                 self->observations));
    RLC_TRY_CORE(
        rlcore_agent_observe(self->agent, self->slots, NULL, self->rewards, self->final_observations, self->ends));
    return MPI_Wtime() - self->looked_at >= seconds_between_looks ? look(self) : RLCORE_OK;
}

static rlcore_status send_steps(acting *self)
{
    const double start = MPI_Wtime();
    for (bool first = true; self->awaits_reply && !self->dismissed; first = false) {
        if (!first) rlc_nap(start);
        RLC_TRY(look(self));
    }
    if (self->dismissed) return RLCORE_OK;
    rlc_await(&self->sending, MPI_STATUS_IGNORE); /* they have been answered, so they have arrived */
    int64_t size;
    RLC_TRY_CORE(rlcore_agent_pack_steps(self->agent, self->steps, self->plan.steps_bytes, &size));
    MPI_Isend(self->steps, (int)size, MPI_BYTE, RLC_LEARNER_RANK, RLC_TAG_STEPS, self->team.communicator,
              &self->sending);
    self->awaits_reply = true;
    return RLCORE_OK;
}

static rlcore_status play_until_dismissed(acting *self)
{
    for (int64_t round = 1; !self->dismissed; round++) {
        RLC_TRY(play_round(self));
        if (round % self->rounds == 0) RLC_TRY(send_steps(self));
    }
    return RLCORE_OK;
}

static rlcore_status play(acting *self)
{
    listen_to_learner(self);
    const rlcore_status status = play_until_dismissed(self);
    MPI_Request ending;
    MPI_Isend(NULL, 0, MPI_BYTE, RLC_LEARNER_RANK, RLC_TAG_END, self->team.communicator, &ending);
    if (!self->dismissed)
        rlc_team_drain(&self->team, RLC_LEARNER_RANK, self->weights, self->plan.weights_bytes, &self->receiving);
    rlc_await(&self->sending, MPI_STATUS_IGNORE);
    rlc_await(&ending, MPI_STATUS_IGNORE);
    return status;
}

static rlcore_status check_team(const rlc_team *team)
{
    if (team->rank != RLC_LEARNER_RANK) return RLCORE_OK;
    return rlc_team_fail(RLCORE_ERROR_ARGUMENT, "rlcore_mpi_act is for ranks 1 and up; rank 0 calls rlcore_mpi_learn");
}

static rlcore_status act(acting *self)
{
    const rlc_team *team = &self->team;
    RLC_TRY(rlc_team_agree(team, check_team(team)));
    rlc_team_broadcast(team, RLC_LEARNER_RANK, &self->plan, sizeof self->plan);
    RLC_TRY(rlc_team_agree(team, prepare(self)));
    rlc_team_broadcast(team, RLC_LEARNER_RANK, self->weights, self->plan.weights_bytes);
    const rlcore_status created = rlcore_agent_create_remote_actor(
        self->context, self->config, team->rank - 1, self->weights, self->plan.weights_bytes, &self->agent);
    RLC_TRY(rlc_team_agree(team, rlc_team_adopt(created)));
    return rlc_team_agree(team, play(self));
}

rlcore_status rlcore_mpi_act(rlcore_context *context, MPI_Comm communicator, const rlcore_env *env)
{
    acting self = {.context = context, .given_env = env, .sending = MPI_REQUEST_NULL};
    RLC_TRY(rlc_team_join(communicator, &self.team));
    const rlcore_status status = act(&self);
    void *const blocks[] = {
        self.observations, self.final_observations, self.actions, self.rewards, self.ends, self.steps, self.weights};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) free(blocks[i]);
    rlcore_agent_destroy(self.agent);
    rlcore_env_destroy(self.env);
    rlcore_config_destroy(self.config);
    rlc_team_leave(&self.team);
    return status;
}
