#include "teaching.h"

#include "host.h"
#include "patch.h"
#include "scoring.h"

#include <time.h>

static rlcore_status demonstrate(game_host *host)
{
    game_teacher_act(host->user, host->slots, host->rows, host->actions);
    return rlcore_agent_demonstrate(host->agent, host->slots, NULL, host->rows, host->actions);
}

static rlcore_status teach(const game_trial *trial, rlcore_agent *agent, game_teacher *teacher, int32_t episodes)
{
    game_trial alone = *trial;
    alone.slots = trial->rules->players;
    alone.seed = ~trial->seed;
    game_host host = game_host_start(&alone, agent);
    host.decide = demonstrate;
    host.user = teacher;
    rlcore_status status = RLCORE_OK;
    for (int32_t done = 0; done < episodes && status == RLCORE_OK;) {
        status = game_host_play(&host);
        const bool cut = host.worlds->steps == trial->rules->length; /* an endless game */
        if (cut) game_world_restart(host.worlds);
        if (cut && status == RLCORE_OK) status = rlcore_agent_reset(agent, host.slots, NULL);
        if (cut || *host.ends) done += host.slots;
    }
    game_host_end(&host);
    return status;
}

typedef struct meddler {
    game_teacher teacher;
    float share;
} meddler;

/* It reports every slot's real action, whether or not that is the agent's own. */
static rlcore_status act_and_override(game_host *host)
{
    meddler *self = host->user;
    const game *rules = host->rules;
    const rlcore_status status = game_host_act(host);
    if (status != RLCORE_OK) return status;
    for (int32_t slot = 0; slot < host->slots; slot++)
        if (dice_chance(&self->teacher.luck, self->share))
            game_teacher_act(&self->teacher, 1, host->rows + slot * game_row_floats(rules),
                             host->actions + slot * game_action_floats(rules));
    return rlcore_agent_override(host->agent, host->slots, NULL, host->actions);
}

static rlcore_status train(const game_trial *trial, rlcore_agent *agent, float overridden, game_result *result)
{
    meddler other = {{trial->rules, GAME_CLUMSY, 0.5F, .luck = {~trial->seed}}, overridden};
    game_host host = game_host_start(trial, agent);
    host.decide = overridden > 0 ? act_and_override : NULL;
    host.user = &other;
    const rlcore_status status = game_host_train(&host, trial, result);
    game_host_end(&host);
    return status;
}

static rlcore_status score(game_trial trial, rlcore_agent *agent, double *value)
{
    game_result result;
    trial.steps = 0;
    trial.checks = 1;
    const rlcore_status status = train(&trial, agent, 0, &result);
    *value = result.score;
    return status;
}

static rlcore_status hand_on(const game_teaching *plan, const rlcore_agent *source, game_teaching_result *result)
{
    game_trial trial = plan->trial;
    trial.algorithm = plan->heir;
    trial.steps = plan->heir_steps;
    trial.slots += trial.slots / 2;
    trial.seed += 1 << 20;
    rlcore_agent *heir;
    rlcore_status status = game_create_agent(&trial, &heir);
    if (status == RLCORE_OK) status = rlcore_agent_transfer(heir, source, NULL, NULL);
    if (status == RLCORE_OK) status = score(trial, heir, &result->transferred);
    if (status == RLCORE_OK) status = train(&trial, heir, 0, &result->heir);
    rlcore_agent_destroy(heir);
    return status;
}

rlcore_status game_run_teaching(const game_teaching *plan, game_teaching_result *result)
{
    game_trial trial = plan->trial;
    const game earlier = game_before_patch(trial.rules);
    trial.yardstick = trial.rules;
    if (plan->patched) trial.rules = &earlier;
    if (plan->heir) trial.checks = 1;
    game_teacher teacher = game_teacher_with(plan->trial.rules, plan->flaw, trial.seed);
    *result = (game_teaching_result){.teacher = teacher.score};

    rlcore_agent *agent;
    const clock_t start = clock();
    rlcore_status status = game_create_agent(&trial, &agent);
    if (status == RLCORE_OK) status = teach(&trial, agent, &teacher, plan->episodes);
    result->teaching_seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
    if (status == RLCORE_OK && plan->episodes) status = score(trial, agent, &result->taught);
    if (status == RLCORE_OK) status = train(&trial, agent, plan->overridden, &result->first);
    if (status == RLCORE_OK && plan->heir) status = hand_on(plan, agent, result);
    rlcore_agent_destroy(agent);
    return status;
}
