#include "trial.h"

#include "host.h"
#include "scoring.h"

#include <stdio.h>

enum { ADVICE_INTERVAL = 500 };

game_trial game_plain_trial(const game *rules, const char *algorithm, int64_t steps)
{
    return (game_trial){
        .rules = rules,
        .algorithm = algorithm,
        .settings = "",
        .steps = steps,
        .slots = 16,
        .units = GAME_OWN_UNITS,
        .checks = 1,
    };
}

rlcore_status game_host_train(game_host *self, const game_trial *trial, game_result *result)
{
    rlcore_status status = RLCORE_OK;
    const game *scored = trial->rules->scored_in ? trial->rules->scored_in : trial->rules;
    const game *yardstick = trial->yardstick ? trial->yardstick : scored;
    *result = (game_result){.random = game_random_return(yardstick), .scripted = game_scripted_return(yardstick)};
    for (int32_t check = 0; check < trial->checks && status == RLCORE_OK; check++) {
        const int64_t until = trial->steps * (check + 1) / trial->checks;
        for (; result->steps < until && status == RLCORE_OK; result->steps += trial->slots) {
            status = game_host_play(self);
            const bool asks = !*result->advice && result->steps % ADVICE_INTERVAL < trial->slots;
            const char *advice = asks ? rlcore_agent_advice(self->agent, 0) : NULL;
            if (advice) (void)snprintf(result->advice, sizeof result->advice, "%s", advice);
        }
        if (status == RLCORE_OK) status = game_policy_return(scored, self->agent, trial->units, &result->policy);
        result->score = result->curve[check] = (result->policy - result->random) / (result->scripted - result->random);
    }
    return status;
}

rlcore_status game_run_trial(const game_trial *trial, game_result *result)
{
    rlcore_agent *agent;
    rlcore_status status = game_create_agent(trial, &agent);
    if (status != RLCORE_OK) return status;
    game_host host = game_host_start(trial, agent);
    status = game_host_train(&host, trial, result);
    game_host_end(&host);
    rlcore_agent_destroy(agent);
    return status;
}
