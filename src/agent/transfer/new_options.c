#include "agent/transfer/new_options.h"

#include "base/workers.h"
#include "nn/transfer.h"

enum { MOST_ROWS = 2048 };

/* A choice's first place among the options, and among the head's outputs. */
typedef struct choice_place {
    int32_t number, option, output;
} choice_place;

/* The least by which the best entry beats the choice's first option, on the observations in a source's pool. */
static float least_lead(rlcore_agent *agent, const rlc_teaching *teaching, const rlc_pool *pool, choice_place choice)
{
    const rlc_spaces *spaces = &teaching->maps->to->spaces;
    const int32_t rows = rlc_min(pool->touched, MOST_ROWS), plain = rlc_spaces_plain_options(spaces, choice.number);
    float least = INFINITY;
    for (int32_t i = 0; i < rows; i++) {
        rlc_map_observation(teaching->maps, rlc_pool_observation(pool, rlc_part_start(pool->touched, i, rows)),
                            teaching->row);
        const int32_t present = rlc_spaces_options_present(spaces, teaching->row, choice.number);
        if (present == plain) continue;
        const float *scores = rlc_selector_peek(&agent->selector, teaching->row) + choice.option;
        const float lead = scores[plain + rlc_best_option(scores + plain, NULL, present - plain)] - scores[0];
        if (lead < least) least = lead;
    }
    return least;
}

/* No fixed weights give the mean of the entries' scores, so the place below the best is measured. */
static void lower_beneath_entries(rlcore_agent *agent, const rlc_teaching *teaching, choice_place choice)
{
    const rlc_learner *source = teaching->source->learner;
    const float taught = least_lead(agent, teaching, &source->cloning.store.replay.pool, choice);
    const float played =
        source->experience ? least_lead(agent, teaching, source->algorithm->source->pool(source), choice) : INFINITY;
    const float shift = (taught < played ? taught : played) - RLC_NEW_OUTPUT_MARGIN;
    if (!isfinite(shift)) return;
    const rlc_model *model = &agent->learner->models[0];
    const int32_t count = rlc_spaces_plain_options(&teaching->maps->to->spaces, choice.number);
    rlc_network_shift_outputs(model->online, choice.output, count, shift);
    if (model->target) rlc_network_shift_outputs(model->target, choice.output, count, shift);
}

static void start_choice(rlcore_agent *agent, const rlc_teaching *teaching, choice_place choice)
{
    const rlc_spaces *spaces = &teaching->maps->to->spaces;
    const rlc_model *model = &agent->learner->models[0];
    const int32_t *map = teaching->maps->head, plain = rlc_spaces_plain_options(spaces, choice.number);
    bool knows_a_plain_one = false;
    for (int32_t i = 0; i < plain; i++) knows_a_plain_one |= map[choice.output + i] >= 0;
    const int32_t count = knows_a_plain_one ? plain : rlc_head_outputs_of(spaces, choice.number);
    rlc_network_average_new_outputs(model->online, map, choice.output, count);
    if (model->target) rlc_network_average_new_outputs(model->target, map, choice.output, count);
    if (plain && count > plain && map[choice.output + plain] >= 0) lower_beneath_entries(agent, teaching, choice);
}

void rlc_start_new_options(rlcore_agent *agent, const rlc_teaching *teaching)
{
    const rlc_spaces *spaces = &teaching->maps->to->spaces;
    for (choice_place choice = {0}; choice.number < spaces->choices; choice.number++) {
        start_choice(agent, teaching, choice);
        choice.option += spaces->settings->discrete_actions.at[choice.number];
        choice.output += rlc_head_outputs_of(spaces, choice.number);
    }
}
