#include "device/agents.h"

#include "agent/agent.h"
#include "learner/state.h"

rlcore_status play_step(fake_host *h, rlcore_agent *agent)
{
    static const int32_t slots[HOST_MOST_SLOTS] = {0, 1, 2, 3};
    float rows[HOST_MOST_SLOTS * HOST_ROW_FLOATS], actions[HOST_MOST_SLOTS * HOST_ROW_FLOATS];
    RLC_TRY(host_act(h, agent, HOST_MOST_SLOTS, slots, rows, actions));
    return host_observe(h, agent, HOST_MOST_SLOTS, slots);
}

void play_until_due(fake_host *h, rlcore_agent *agent)
{
    while (metric(agent, "due_updates") == 0) assert_ok(play_step(h, agent));
}

void train(fake_host *h, rlcore_agent *agent, int32_t updates)
{
    for (int32_t ran; updates > 0; updates -= ran) {
        play_until_due(h, agent);
        assert_ok(rlcore_agent_learn(agent, updates, RLCORE_NO_LIMIT, &ran));
    }
}

blob checkpoint_of(const rlcore_agent *agent)
{
    blob file = {0};
    assert_ok(rlcore_agent_save_memory(agent, 0, NULL, 0, &file.size));
    file.bytes = malloc((size_t)file.size);
    assert_ok(rlcore_agent_save_memory(agent, 0, file.bytes, file.size, &file.size));
    return file;
}

rlcore_agent *moved_to(rlcore_context *context, const rlcore_agent *agent)
{
    const blob file = checkpoint_of(agent);
    rlcore_agent *loaded;
    assert_ok(rlcore_agent_load_memory(context, file.bytes, file.size, &loaded));
    free(file.bytes);
    return loaded;
}

typedef struct collector {
    rlc_visitor visitor;
    blob weights;
} collector;

static rlcore_status collect(rlc_visitor *visitor, const char *name, const rlc_array *array)
{
    (void)name;
    blob *weights = &((collector *)visitor)->weights;
    const int64_t bytes = rlc_array_count(array) * (int64_t)sizeof(float);
    weights->bytes = realloc(weights->bytes, (size_t)(weights->size + bytes));
    rlc_array_read(array, 0, rlc_array_count(array), weights->bytes + weights->size);
    weights->size += bytes;
    return RLCORE_OK;
}

blob weights_of(const rlcore_agent *agent)
{
    collector self = {.visitor.visit = collect};
    rlc_learner_visit_weights(agent->learner, &self.visitor);
    assert_ok(self.visitor.status);
    return self.weights;
}

static double distance(blob a, blob b)
{
    const float *x = (const float *)a.bytes, *y = (const float *)b.bytes;
    double squares = 0;
    for (int64_t i = 0; i < a.size / (int64_t)sizeof(float); i++) squares += (double)(x[i] - y[i]) * (x[i] - y[i]);
    return sqrt(squares);
}

void assert_learned_alike(const rlcore_agent *got, const rlcore_agent *want, blob start)
{
    const blob ours = weights_of(got), theirs = weights_of(want);
    const double apart = distance(ours, theirs), moved = distance(theirs, start);
    free(ours.bytes);
    free(theirs.bytes);
    /* Adam makes a whole step of a gradient that is nothing but rounding. */
    if (!(apart < 0.01 * moved)) fail_test("the weights are %g apart, after moving %g", apart, moved);
    assert_near(metric(got, "gradient_norm"), metric(want, "gradient_norm"), 0.01 * metric(want, "gradient_norm"));
    assert_near(metric(got, "weight_norm"), metric(want, "weight_norm"), apart + 1e-5);
}
