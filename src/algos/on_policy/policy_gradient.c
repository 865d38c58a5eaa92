#include "algos/on_policy/policy_gradient.h"

#include "policy/decision.h"
#include "policy/encoder.h"

rlcore_status rlc_add_policy(rlc_learner *learner, bool with_value_head)
{
    rlc_network_spec spec = rlc_head_network(RLC_HEAD_DISTRIBUTION, &learner->encoder);
    spec.free_value = (float)rlc_log(rlc_on_policy_settings_of(learner)->initial_deviation);
    spec.heads[1] = (rlc_head_spec){"value", with_value_head, 1};
    return rlc_learner_add_model(learner, "policy", spec, 0, rlc_on_policy_settings_of(learner)->magnet_weight > 0);
}

rlcore_status rlc_add_policy_and_critic(rlc_learner *learner, int32_t optimizer)
{
    /* A separate recurrent critic would need a memory of its own in every slot. One that is told more does without. */
    const bool shared =
        !rlc_encoder_informs_critic(&learner->encoder) &&
        (rlc_on_policy_settings_of(learner)->shared_network || rlc_encoder_memory_size(&learner->encoder));
    RLC_TRY(rlc_add_policy(learner, shared));
    return shared ? RLCORE_OK
                  : rlc_learner_add_model(learner, "critic", rlc_learner_critic(learner, 0), optimizer, false);
}

bool rlc_has_critic(const rlc_learner *learner)
{
    return learner->model_count > 1 || rlc_network_spec_of(learner->models[0].online)->heads[1].size;
}

rlc_critic rlc_critic_of(const rlc_learner *learner)
{
    const bool separate = learner->model_count > 1;
    return (rlc_critic){learner->models[separate].online, !separate};
}

rlcore_tensor *rlc_state_value(const rlc_learner *learner, rlcore_tape *tape, const rlc_observations *observations)
{
    if (!rlc_has_critic(learner)) return NULL;
    const rlc_critic critic = rlc_critic_of(learner);
    return rlc_network_forward(critic.network, tape, &observations->input, true).heads[critic.head];
}

rlc_chunk rlc_batch_chunk(const rlc_learner *learner, rlcore_tape *tape, int32_t first, int32_t count)
{
    const int32_t start = rlc_tape_live(tape) ? rlc_round_batch(learner).first : 0;
    return (rlc_chunk){rlc_on_policy_of(learner)->round.order, start + first, count};
}

static int32_t position_at(rlc_chunk chunk, int32_t index)
{
    return chunk.order ? chunk.order[chunk.first + index] : chunk.first + index;
}

static int32_t row_at(const rlc_learner *learner, rlc_chunk chunk, int32_t index)
{
    return rlc_on_policy_of(learner)->round.rows[position_at(chunk, index)];
}

/* Fills `lengths` with the chunk's sequences, and returns how many there are. */
static int32_t find_sequences(const rlc_learner *learner, rlc_chunk chunk, int32_t *lengths)
{
    const rlc_on_policy *self = learner->experience;
    int32_t sequences = 0;
    for (int32_t i = 0; i < chunk.count; i++) {
        const int32_t position = position_at(chunk, i);
        const bool follows = i > 0 && position == position_at(chunk, i - 1) + 1;
        if (!follows || rlc_closes_segment(self->round.ends[position - 1])) lengths[sequences++] = 0;
        lengths[sequences - 1]++;
    }
    return sequences;
}

rlc_observations rlc_load_observations(const rlc_learner *learner, rlc_workspace *work, rlc_chunk chunk)
{
    rlcore_tape *tape = work->tape;
    const rlc_encoder *encoder = &learner->encoder;
    const rlc_pool *pool = &rlc_on_policy_of(learner)->rollout.pool;
    const bool recurrent = rlc_encoder_memory_size(encoder);
    const int32_t sequences =
        recurrent && rlc_tape_live(tape) ? find_sequences(learner, chunk, work->lengths) : chunk.count;
    rlc_observations loaded = rlc_encoder_blank(encoder, tape, chunk.count, sequences, true);
    if (recurrent) loaded.input.lengths = work->lengths;
    if (!rlc_tape_live(tape)) return loaded;

    /* Shuffled rows miss the cache, and this way the misses overlap. */
    for (int32_t i = 0; i < chunk.count; i++) __builtin_prefetch(rlc_pool_observation(pool, row_at(learner, chunk, i)));
    for (int32_t i = 0; i < chunk.count; i++) {
        const void *frames[RLC_MAX_FRAME_STACK];
        rlc_pool_frames(pool, row_at(learner, chunk, i), frames);
        rlc_encoder_write(encoder, &loaded, i, frames);
    }
    rlc_entries_pack(encoder, &loaded);
    for (int32_t sequence = 0, i = 0; recurrent && sequence < sequences; i += loaded.input.lengths[sequence++])
        rlc_encoder_write_memory(&loaded, sequence,
                                 rlc_pool_decision(pool, row_at(learner, chunk, i)) + rlc_decision_memory_at(encoder));
    return loaded;
}

rlcore_tensor *rlc_load_column(rlcore_tape *tape, rlc_chunk chunk, const float *per_position)
{
    rlcore_tensor *column = rlc_tape_blank(tape, chunk.count, 1);
    if (!rlc_tape_live(tape)) return column;
    for (int32_t i = 0; i < chunk.count; i++) column->data[i] = per_position[position_at(chunk, i)];
    return column;
}

rlcore_tensor *rlc_load_decisions(const rlc_learner *learner, rlcore_tape *tape, rlc_chunk chunk, int32_t first,
                                  int32_t count)
{
    const rlc_pool pool = rlc_on_policy_of(learner)->rollout.pool; /* a copy, which the stores cannot alias */
    const int32_t *rows = rlc_on_policy_of(learner)->round.rows;
    rlcore_tensor *loaded = rlc_tape_blank(tape, chunk.count, count);
    if (!rlc_tape_live(tape)) return loaded;
    const rlcore_tensor to = *loaded;
    for (int32_t i = 0; i < chunk.count; i++)
        rlc_copy_words(rlc_tensor_row(&to, i), rlc_pool_decision(&pool, rows[position_at(chunk, i)]) + first, count);
    return loaded;
}

rlcore_tensor *rlc_load_advantages(const rlc_learner *learner, rlcore_tape *tape, rlc_chunk chunk)
{
    const rlc_round *round = &rlc_on_policy_of(learner)->round;
    rlcore_tensor *advantages = rlc_load_column(tape, chunk, round->advantages);
    if (!rlc_on_policy_settings_of(learner)->normalise_advantages || !rlc_tape_live(tape)) return advantages;
    const int32_t count = rlc_round_batch(learner).count - round->foreign_steps;
    if (count < 2) return advantages; /* one value has no deviation */
    const double mean = round->advantage_sums[0] / count;
    const double variance = (round->advantage_sums[1] - mean * round->advantage_sums[0]) / (count - 1);
    const double scale = 1 / (sqrt(variance > 0 ? variance : 0) + 1e-8);
    for (int32_t i = 0; i < chunk.count; i++) advantages->data[i] = (float)((advantages->data[i] - mean) * scale);
    return advantages;
}

/* An action that the policy did not choose gets a probability of 1, then and now. So it gives the policy no gradient,
 * and its reward counts in full. */
static void leave_out_foreign_actions(rlcore_tape *tape, int32_t count, rlc_action_evaluation *taken)
{
    const bool live = rlc_tape_live(tape);
    float *old = live ? taken->old_log_probability->data : NULL;
    int32_t foreign = 0;
    for (int32_t i = 0; live && i < count; i++) foreign += old[i] >= RLC_OVERRIDDEN;
    if (live && !foreign) return;
    rlcore_tensor *own = rlc_tape_blank(tape, count, 1);
    for (int32_t i = 0; live && own && i < count; i++) {
        own->data[i] = old[i] < RLC_OVERRIDDEN;
        old[i] *= own->data[i];
    }
    taken->likelihood.log_probability = rlcore_op_multiply(tape, taken->likelihood.log_probability, own);
    taken->likelihood.entropy = rlcore_op_multiply(tape, taken->likelihood.entropy, own);
    if (taken->from_magnet) taken->from_magnet = rlcore_op_multiply(tape, taken->from_magnet, own);
}

rlc_action_evaluation rlc_evaluate_actions(const rlc_learner *learner, rlc_workspace *work, rlc_chunk chunk)
{
    rlcore_tape *tape = work->tape;
    const rlc_spaces *spaces = &learner->encoder.spaces;
    const rlc_observations observations = rlc_load_observations(learner, work, chunk);
    rlcore_tensor *actions = rlc_load_decisions(learner, tape, chunk, 0, spaces->action_size);
    rlc_action_evaluation taken = {.old_log_probability = rlc_load_decisions(
                                       learner, tape, chunk, rlc_decision_log_probability_at(&learner->encoder), 1)};
    const rlc_network_output policy = rlc_network_forward(work->networks[0], tape, &observations.input, false);
    taken.likelihood =
        rlc_distribution_evaluate(tape, spaces, policy.heads[0], policy.free, observations.mask, actions);
    rlcore_network *magnet = learner->models[0].target;
    if (magnet) {
        const rlc_network_output slow = rlc_network_forward(magnet, tape, &observations.input, true);
        const rlc_likelihood there =
            rlc_distribution_evaluate(tape, spaces, slow.heads[0], slow.free, observations.mask, actions);
        taken.from_magnet = rlcore_op_subtract(tape, taken.likelihood.log_probability, there.log_probability);
    }
    leave_out_foreign_actions(tape, chunk.count, &taken);
    rlcore_network *critic = work->networks[1];
    taken.value = critic ? rlc_network_forward(critic, tape, &observations.input, false).heads[0] : policy.heads[1];
    return taken;
}

rlcore_tensor *rlc_update_mean(const rlc_learner *learner, rlcore_tape *tape, rlcore_tensor *per_row, float factor)
{
    const int32_t count = rlc_tape_live(tape) ? rlc_round_batch(learner).count : 1;
    return rlcore_op_affine(tape, rlcore_op_sum(tape, per_row), factor / (float)count, 0);
}

rlcore_tensor *rlc_add_weighted(rlcore_tape *tape, rlcore_tensor *a, double weight, rlcore_tensor *b)
{
    return rlcore_op_add(tape, a, rlcore_op_affine(tape, b, (float)weight, 0));
}
