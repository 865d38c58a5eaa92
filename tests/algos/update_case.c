#include "algos/update_case.h"

#include "agent/agent.h"
#include "learner/state.h"
#include "tensor/device/resident.h"

#include <stdio.h>
#include <string.h>

/* The references have none of the aids that the defaults add. */
#define AS_PUBLISHED                                                                                \
    RAW_UNITS "activation=relu critic_activation=same critic_layer_norm=false max_gradient_norm=0 " \
              "learning_rate_half_life=0 importance_weights=false n_step=1"

typedef struct pair {
    char ours[64], theirs[64];
} pair;

static bool next_pair(const char **list, pair *out)
{
    int used = 0;
    if (sscanf(*list, " %63[^=]=%63s%n", out->ours, out->theirs, &used) != 2) return false;
    *list += used;
    return true;
}

typedef struct matcher {
    rlc_visitor visitor;
    const char *weights, *stage; /* "init" is loaded; "grad" and "final" are compared */
} matcher;

static const reference_array *counterpart(const matcher *self, const char *name)
{
    const char *list = self->weights, *kind = strrchr(name, '.');
    for (pair each; next_pair(&list, &each);) {
        const char *rest = name + strlen(each.ours);
        if (strcmp(name, each.ours) == 0) return reference("%s.%s", self->stage, each.theirs);
        if (strncmp(name, each.ours, strlen(each.ours)) != 0 || *rest != '.') continue;
        if (rest == kind) return reference("%s.%s%s", self->stage, each.theirs, kind);
        const int layer = strncmp(rest, ".hidden.", 8) == 0 ? 2 * (rest[8] - '0') : 4;
        return reference("%s.%s.%d%s", self->stage, each.theirs, layer, kind);
    }
    fail_test("%s has no counterpart", name);
}

static rlcore_status match(rlc_visitor *visitor, const char *name, const rlc_array *array)
{
    const matcher *self = (const matcher *)visitor;
    const reference_array *want = counterpart(self, name);
    float got[256];
    assert_in_range(want->count, 1, RLC_COUNT_OF(got));
    assert_int_equal(rlc_array_count(array), want->count);
    if (visitor->loading) rlc_array_write(array, 0, want->count, want->floats);
    rlc_array_read(array, 0, want->count, got);
    if (strcmp(self->stage, "grad") == 0)
        assert_matches(got, want);
    else
        assert_matches_part(got, want, 0, want->count, 2e-5, 0);
    return RLCORE_OK;
}

static void match_weights(const rlcore_agent *agent, const update_case *test, const char *stage)
{
    matcher self = {{.visit = match, .loading = strcmp(stage, "init") == 0}, test->weights, stage};
    rlc_learner_visit_weights(agent->learner, &self.visitor);
}

/* Compares each model's gradient the first time that it is whole and about to be applied. */
static void match_gradients(const rlcore_agent *agent, const update_case *test, bool *checked)
{
    const rlc_learner *learner = agent->learner;
    const rlc_phase *phase = learner->algorithm->phases[learner->driver.phase];
    if (!phase->loss || learner->driver.row < phase->rows(learner)) return;
    for (int32_t i = 0; i < RLC_MAX_OPTIMIZERS; i++)
        if (phase->optimizers >> i & 1 && learner->optimizers[i])
            rlc_optimizer_gather(learner->optimizers[i], &(int64_t){INT64_MAX});
    for (int32_t i = 0; i < learner->model_count; i++) {
        const rlc_parameters *parameters = rlc_network_parameters(learner->models[i].online);
        if (checked[i] || !parameters->tensors[0].has_gradient) continue;
        matcher self = {{.visit = match}, test->weights, "grad"};
        rlc_visit_enter(&self.visitor, learner->models[i].name);
        assert_ok(rlc_resident_fetch(parameters->resident_gradients));
        rlc_network_visit(learner->models[i].online, parameters->gradients, &self.visitor);
        checked[i] = true;
    }
}

static void match_logs(const rlcore_agent *agent, const update_case *test, int32_t step)
{
    const char *list = test->logs;
    for (pair each; next_pair(&list, &each);) {
        const bool negated = each.theirs[0] == '-';
        const reference_array *want = reference("%s", each.theirs + negated);
        /* A delayed loss has one value, from the second step. */
        if (want->count == 1 && step == 0) continue;
        const float got = (float)(negated ? -metric(agent, each.ours) : metric(agent, each.ours));
        assert_matches_part(&got, want, want->count == 1 ? 0 : step, 1, 1e-5, 1e-4);
    }
}

static rlcore_agent *agent_for(rlcore_context *context, const update_case *test, const char *cuts)
{
    char pairs[1024] = "";
    rlc_text text = {.buffer = pairs, .capacity = sizeof pairs};
    const char *list = test->settings;
    for (pair each; next_pair(&list, &each);) {
        /* SAC's target entropy is per dimension here. */
        const double divisor = strcmp(each.ours, "target_entropy") == 0 ? 3 : 1;
        rlc_text_append(&text, " %s=%s", each.ours, rlc_number_text(reference_scalar(each.theirs) / divisor).text);
    }
    rlcore_config *config = make_config(context, test->algorithm, "observation_shape=5 hidden=13,7 %s", cuts);
    set_known(config, AS_PUBLISHED);
    assert_ok(rlcore_config_set_many(config, test->fixed));
    assert_ok(rlcore_config_set_many(config, pairs));
    rlcore_agent *agent = create_agent(context, config);
    rlcore_config_destroy(config);
    return agent;
}

void check_update_case(rlcore_context *context, const update_case *test, const char *cuts)
{
    reference_select("updates", test->name);
    rlcore_agent *agent = agent_for(context, test, cuts);
    match_weights(agent, test, "init");
    bool checked[RLC_MAX_MODELS] = {false};
    for (int32_t step = 0; step < 3; step++) {
        test->feed(agent, step);
        assert_true(agent->learner->driver.updating);
        while (agent->learner->driver.updating) {
            match_gradients(agent, test, checked);
            run_one_piece(agent);
        }
        assert_int_equal(metric(agent, "updates"), step + 1);
        match_logs(agent, test, step);
    }
    for (int32_t i = 0; i < agent->learner->model_count; i++) assert_true(checked[i]);
    match_weights(agent, test, "final");
    rlcore_agent_destroy(agent);
}
