#include "policy/selector.h"

#include "base/workers.h"
#include "nn/device/placement.h"
#include "nn/transfer.h"
#include "policy/decision.h"
#include "policy/encoder.h"

#include <float.h>
#include <string.h>

/* A pass this size already runs at full speed; a larger one would only take more memory. */
enum { CHUNK_ROWS = 48, CHUNK_WORK = 1 << 25, DEVICE_CHUNK_FLOATS = 1 << 26 };

/* Multiply-adds that are worth handing to another thread, and those that take as long as choosing an action. */
enum { LEAST_SHARE = 1 << 17, CHOOSING_WORK = 1024 };

static int64_t history_bytes(const rlc_selector *selector)
{
    return (int64_t)(selector->encoder->settings->frame_stack - 1) * selector->encoder->spaces.row_bytes;
}

static float *memory_at(const rlc_selector *selector, float *rows, int32_t index)
{
    return rows + (int64_t)index * selector->memory_size;
}

/* Until a slot has a full stack, its episode's first frame fills the rest. */
static void stack_frames(const rlc_selector *selector, int32_t slot, const void *observation, const void **frames)
{
    const int32_t newest = selector->encoder->settings->frame_stack - 1;
    frames[newest] = observation;
    for (int32_t frame = newest - 1; frame >= 0; frame--)
        frames[frame] =
            newest - frame > selector->frames_held[slot]
                ? frames[frame + 1]
                : rlc_row_at(&selector->encoder->spaces, selector->frames + slot * history_bytes(selector), frame);
}

static void encode(const rlc_selector *selector, const rlc_observations *batch, int32_t first, int32_t count,
                   const int32_t *slots, const void *observations)
{
    const rlc_encoder encoder = *selector->encoder; /* a copy, which the stores below cannot alias */
    if (count && encoder.plain && !selector->memory_size) {
        for (int32_t row = 0; row < count; row++)
            rlc_encoder_write_plain(&encoder, rlc_row_at(&encoder.spaces, observations, first + row),
                                    rlc_tensor_row(batch->input.features, row));
        return;
    }
    for (int32_t row = 0; row < count; row++) {
        const int32_t slot = rlc_slot_at(slots, first + row);
        const void *frames[RLC_MAX_FRAME_STACK];
        stack_frames(selector, slot, rlc_row_at(&selector->encoder->spaces, observations, first + row), frames);
        rlc_encoder_write(selector->encoder, batch, row, frames);
        if (selector->memory_size) rlc_encoder_write_memory(batch, row, memory_at(selector, selector->memory, slot));
    }
}

/* Lanes are a vector apart, since kernels read and spoil whole ones. */
static float *outputs_at(const rlc_selector *selector, int32_t lane, int32_t row)
{
    return selector->outputs + (int64_t)row * selector->width + (int64_t)lane * 2 * RLC_LANES;
}

static void evaluate_on_tape(const rlc_selector *selector, int32_t lane, int32_t first, int32_t count,
                             const int32_t *slots, const void *observations)
{
    rlcore_tape *tape = selector->lanes[lane].tape;
    rlcore_tape_reset(tape);
    const rlc_observations batch = rlc_encoder_blank(selector->encoder, tape, count, count, false);
    const int32_t live_rows = rlc_tape_live(tape) ? count : 0;
    encode(selector, &batch, first, live_rows, slots, observations);
    if (live_rows) rlc_entries_pack(selector->encoder, &batch);
    const rlc_network_output output = rlc_network_forward(selector->network, tape, &batch.input, true);
    rlc_head_read(selector->head, tape, output, outputs_at(selector, lane, first));
    for (int32_t row = 0; output.memory && row < live_rows; row++)
        memcpy(memory_at(selector, selector->next_memory, first + row), rlc_tensor_row(output.memory, row),
               sizeof(float) * (size_t)selector->memory_size);
}

static void evaluate_directly(const rlc_selector *selector, int32_t lane, int32_t first, int32_t count,
                              const rlc_acting *call)
{
    rlc_inference *inference = &selector->lanes[lane].inference;
    const rlc_encoder *encoder = selector->encoder;
    const rlc_lists_spec *lists = &rlc_network_spec_of(selector->network)->lists;
    encode(selector, &(rlc_observations){.input.features = &inference->features}, first, count, call->slots,
           call->observations);
    for (int32_t list = 0; list < lists->count; list++)
        for (int32_t row = 0; row < count; row++)
            rlc_inference_pool(inference, row, list,
                               rlc_entries_write(encoder, list,
                                                 rlc_row_at(&encoder->spaces, call->observations, first + row),
                                                 inference->entries, lists->inputs[list]));
    rlc_inference_run(inference, count, outputs_at(selector, lane, first));
}

static int32_t largest_room(const rlc_lists *lists)
{
    int32_t room = 0;
    for (int32_t i = 0; i < lists->count; i++) room = rlc_max(room, lists->at[i].room);
    return room;
}

static rlcore_status add_lane(rlc_selector *selector, int32_t number)
{
    rlc_selector_lane *lane = &selector->lanes[number];
    const rlcore_context *context = selector->context;
    const rlc_spaces *spaces = &selector->encoder->spaces;
    if (selector->head == RLC_HEAD_DISTRIBUTION)
        RLC_TRY(rlc_softmax_init(&lane->softmax, context, spaces, selector->chunk));
    if (spaces->entity_choices) RLC_NEW_BULK(context, lane->masks, (int64_t)selector->chunk * spaces->options);
    if (rlc_inference_suits(selector->network) && !selector->encoder->settings->dueling)
        return rlc_inference_init(&lane->inference, context, selector->network,
                                  selector->head == RLC_HEAD_SQUASHED ? 2 : 1, selector->chunk,
                                  selector->encoder->features, largest_room(&spaces->lists));
    RLC_TRY(rlc_tape_create(context, true, &lane->tape));
    rlc_tape_begin_sizing_on(lane->tape, rlc_network_device(selector->network));
    evaluate_on_tape(selector, number, 0, selector->chunk, NULL, NULL);
    return rlc_tape_end_sizing(lane->tape);
}

static int32_t rows_in_a_pass(const rlcore_network *network, int64_t work, int32_t slots)
{
    if (RLC_HAVE_DEVICES && rlc_network_device(network))
        return rlc_min((int32_t)(DEVICE_CHUNK_FLOATS / rlc_network_device_floats(network)) + 1, slots);
    /* Each pass reads all the weights, so many slots get passes of some size even on a large network. */
    const int32_t rows = rlc_min(rlc_max((int32_t)(CHUNK_WORK / work), rlc_min(rlc_max(slots, 4), 16)), CHUNK_ROWS);
    /* The memory for a row of lists grows with their room. */
    return rlc_network_spec_of(network)->lists.count ? rlc_min(rows, rlc_max(slots, 4)) : rows;
}

rlcore_status rlc_selector_init(rlc_selector *selector, const rlcore_context *context, const rlc_encoder *encoder,
                                rlcore_network *network, rlc_head head, int32_t slots, bool can_wait)
{
    const int64_t work = rlc_network_work(network) + CHOOSING_WORK;
    const int32_t chunk = rows_in_a_pass(network, work, slots);
    const int32_t least_share = (int32_t)(LEAST_SHARE / work) + 1;
    const int32_t threads =
        can_wait && !rlc_network_device(network) ? rlc_workers_threads(rlc_context_workers(context)) : 1;
    const int32_t lanes = rlc_min(threads, rlc_max(slots / least_share, 1));
    *selector = (rlc_selector){
        .context = context,
        .encoder = encoder,
        .network = network,
        .head = head,
        .least_share = least_share,
        .slots = slots,
        .capacity = rlc_max(slots, chunk),
        .chunk = chunk,
        .width = rlc_head_width(head, &encoder->spaces),
        .memory_size = rlc_encoder_memory_size(encoder),
    };
    RLC_NEW(context, selector->random, slots);
    RLC_NEW(context, selector->frames_held, slots);
    RLC_NEW(context, selector->held, slots);
    RLC_NEW(context, selector->listed, slots);
    RLC_NEW_BULK(context, selector->decisions, (int64_t)selector->capacity * rlc_decision_size(encoder));
    RLC_NEW_BULK(context, selector->frames, slots * history_bytes(selector));
    RLC_NEW_BULK(context, selector->memory, (int64_t)slots * selector->memory_size);
    RLC_NEW_BULK(context, selector->drift, (int64_t)slots * encoder->spaces.continuous);
    RLC_NEW_BULK(context, selector->outputs,
                 (int64_t)selector->capacity * selector->width + (int64_t)lanes * 2 * RLC_LANES);
    RLC_NEW_BULK(context, selector->next_memory, (int64_t)selector->capacity * selector->memory_size);
    RLC_NEW(context, selector->lanes, lanes);
    selector->lane_count = lanes;
    for (int32_t i = 0; i < lanes; i++) RLC_TRY(add_lane(selector, i));
    return RLCORE_OK;
}

void rlc_selector_free(rlc_selector *selector)
{
    for (int32_t i = 0; i < selector->lane_count; i++) {
        rlc_inference_free(&selector->lanes[i].inference, selector->context);
        rlc_softmax_free(&selector->lanes[i].softmax, selector->context);
        rlcore_tape_destroy(selector->lanes[i].tape);
        rlc_free(selector->context, selector->lanes[i].masks);
    }
    void *blocks[] = {selector->random,      selector->frames_held, selector->listed, selector->decisions,
                      selector->frames,      selector->memory,      selector->drift,  selector->outputs,
                      selector->next_memory, selector->lanes,       selector->held};
    for (int32_t i = 0; i < RLC_COUNT_OF(blocks); i++) rlc_free(selector->context, blocks[i]);
}

void rlc_selector_seed(rlc_selector *selector, uint64_t seed, uint64_t first_stream)
{
    for (int32_t slot = 0; slot < selector->slots; slot++)
        selector->random[slot] = rlc_random_seeded(seed, first_stream + (uint64_t)slot);
}

rlcore_status rlc_selector_check_slots(rlc_selector *selector, int32_t count, const int32_t *slots)
{
    if (count < 0 || count > selector->slots)
        return rlc_fail(RLCORE_ERROR_ARGUMENT, "count is %d, but must be from 0 to the setting slots, %d", count,
                        selector->slots);
    if (!slots) return RLCORE_OK;
    int32_t good = 0;
    while (good < count && slots[good] >= 0 && slots[good] < selector->slots && !selector->listed[slots[good]])
        selector->listed[slots[good++]] = true;
    for (int32_t i = 0; i < good; i++) selector->listed[slots[i]] = false;
    if (good == count) return RLCORE_OK;
    if (slots[good] >= 0 && slots[good] < selector->slots)
        return rlc_fail(RLCORE_ERROR_ARGUMENT, "slot %d is named twice in one call", slots[good]);
    return rlc_fail(RLCORE_ERROR_ARGUMENT, "slots[%d] is slot %d, but must be from 0 to %d; see the setting slots",
                    good, slots[good], selector->slots - 1);
}

static rlcore_status name_slot(rlcore_status status, int32_t slot)
{
    return status ? rlc_fail(status, "slot %d: %s", slot, rlcore_last_error()) : RLCORE_OK;
}

rlcore_status rlc_check_observations(const rlc_spaces *spaces, int32_t count, const int32_t *slots,
                                     const void *observations)
{
    RLC_REQUIRE(observations);
    /* Rows of floats alone are one array. */
    if (!spaces->bytes && !spaces->masked && !spaces->lists.count && (uintptr_t)observations % sizeof(float) == 0 &&
        rlc_find_non_finite(observations, (int64_t)count * (spaces->row_bytes / 4)) < 0)
        return RLCORE_OK;
    for (int32_t i = 0; i < count; i++)
        RLC_TRY(name_slot(rlc_spaces_check_row(spaces, rlc_row_at(spaces, observations, i), "observations", i),
                          rlc_slot_at(slots, i)));
    return RLCORE_OK;
}

rlcore_status rlc_check_final_observation(const rlc_spaces *spaces, const void *rows, int32_t row, int32_t slot)
{
    return name_slot(rlc_spaces_check_final_row(spaces, rlc_row_at(spaces, rows, row), "final_observations", row),
                     slot);
}

/* A call, shared out. */
typedef struct shared_call {
    rlc_selector *selector;
    const rlc_acting *call;
    int32_t lanes;
} shared_call;

static int32_t first_row(const shared_call *shared, int32_t lane)
{
    return shared->lanes == 1 ? lane * shared->call->count : rlc_part_start(shared->call->count, lane, shared->lanes);
}

static void evaluate(void *argument, int32_t number)
{
    const shared_call *shared = argument;
    const rlc_selector *selector = shared->selector;
    const rlc_acting *call = shared->call;
    rlc_selector_lane *lane = &selector->lanes[number];
    const int32_t start = first_row(shared, number), end = first_row(shared, number + 1);
    lane->status = RLCORE_OK;
    for (int32_t first = start; first < end && !lane->status; first += selector->chunk) {
        const int32_t rows = rlc_min(selector->chunk, end - first);
        if (lane->tape) {
            evaluate_on_tape(selector, number, first, rows, call->slots, call->observations);
            lane->status = rlcore_tape_status(lane->tape);
        } else {
            evaluate_directly(selector, number, first, rows, call);
        }
    }
    const int64_t bad =
        rlc_find_non_finite(outputs_at(selector, number, start), (int64_t)(end - start) * selector->width);
    lane->bad_row = bad < 0 ? -1 : start + (int32_t)(bad / selector->width);
}

static rlcore_status check_outputs(const shared_call *shared)
{
    const rlc_selector_lane *lanes = shared->selector->lanes;
    for (const rlc_selector_lane *lane = lanes; lane < lanes + shared->lanes; lane++) {
        if (lane->status) return rlcore_tape_status(lane->tape);
        if (lane->bad_row < 0) continue;
        return rlc_fail(RLCORE_ERROR_NUMERIC,
                        "the network's output for slot %d is not finite: the observation or the weights are too large",
                        rlc_slot_at(shared->call->slots, lane->bad_row));
    }
    return RLCORE_OK;
}

static void push_frame(rlc_selector *selector, int32_t slot, const void *observation)
{
    const size_t row_bytes = (size_t)selector->encoder->spaces.row_bytes;
    const size_t kept = (size_t)history_bytes(selector) - row_bytes;
    char *frames = selector->frames + slot * history_bytes(selector);
    memmove(frames, frames + row_bytes, kept);
    rlc_spaces_copy_row(&selector->encoder->spaces, frames + kept, observation);
    selector->frames_held[slot] =
        rlc_min(selector->frames_held[slot] + 1, selector->encoder->settings->frame_stack - 1);
}

static void remember(rlc_selector *selector, int32_t row, int32_t slot, float *decision)
{
    const size_t bytes = sizeof(float) * (size_t)selector->memory_size;
    memcpy(decision + rlc_decision_memory_at(selector->encoder), memory_at(selector, selector->memory, slot), bytes);
    memcpy(memory_at(selector, selector->memory, slot), memory_at(selector, selector->next_memory, row), bytes);
}

static void choose_chunk(const shared_call *shared, int32_t lane, int32_t first, int32_t count)
{
    rlc_selector *selector = shared->selector;
    const rlc_acting call = *shared->call; /* copies, which the stores below cannot alias */
    const rlc_spaces spaces = selector->encoder->spaces;
    const rlc_softmax *softmax = &selector->lanes[lane].softmax;
    const int64_t width = selector->width, decision_size = rlc_decision_size(selector->encoder);
    const bool stacks = history_bytes(selector), has_softmax = selector->head == RLC_HEAD_DISTRIBUTION;
    const char *observation = rlc_row_at(&spaces, call.observations, first);
    float *outputs = outputs_at(selector, lane, first);
    float *counted = selector->lanes[lane].masks;
    for (int32_t row = 0; counted && row < count; row++)
        rlc_spaces_write_mask(&spaces, rlc_row_at(&spaces, observation, row), counted + (int64_t)row * spaces.options);
    const float *masks = counted ? counted : rlc_spaces_host_mask(&spaces, observation);
    const int64_t mask_stride = counted ? spaces.options : spaces.row_bytes / 4;
    if (call.exploration.temperature > 0)
        rlc_head_temper(selector->head, &spaces, call.exploration.temperature, count, outputs);
    if (has_softmax && (call.exploration.sample || call.scores))
        rlc_softmax_run(softmax, count, outputs, width, masks, mask_stride);
    for (int32_t row = first; row < first + count; row++, outputs += width, observation += spaces.row_bytes) {
        const int32_t slot = rlc_slot_at(call.slots, row);
        const float *mask = masks ? masks + (row - first) * mask_stride : NULL;
        float *decision = selector->decisions + row * decision_size, log_probability = 0;
        rlc_choice_state state = {0};
        if (call.exploration.sample)
            state = (rlc_choice_state){&selector->random[slot], selector->drift + (int64_t)slot * spaces.continuous,
                                       &selector->held[slot]};
        if (has_softmax && call.exploration.sample)
            log_probability = rlc_distribution_sample(softmax, row - first, outputs, state.random, decision);
        else
            rlc_head_choose(selector->head, &spaces, &call.exploration, outputs, mask, state, decision);
        decision[rlc_decision_log_probability_at(selector->encoder)] = log_probability;
        if (stacks) push_frame(selector, slot, observation);
        if (selector->memory_size) remember(selector, row, slot, decision);
        rlc_spaces_scale_action(&spaces, decision, call.actions + (int64_t)row * spaces.action_size);
        for (int64_t i = 0, at = (int64_t)row * spaces.options; call.scores && i < spaces.options; i++)
            call.scores[at + i] = has_softmax ? softmax->probabilities[(int64_t)(row - first) * spaces.options + i]
                                  : mask && mask[i] == 0 ? -FLT_MAX
                                                         : outputs[i];
    }
}

static void choose(void *argument, int32_t lane)
{
    const shared_call *shared = argument;
    const int32_t chunk = shared->selector->chunk, end = first_row(shared, lane + 1);
    for (int32_t first = first_row(shared, lane); first < end; first += chunk)
        choose_chunk(shared, lane, first, rlc_min(chunk, end - first));
}

static shared_call share_out(rlc_selector *selector, const rlc_acting *call)
{
    shared_call shared = {selector, call, 1};
    if (selector->lane_count > 1)
        shared.lanes = rlc_min(rlc_max(call->count / selector->least_share, 1), selector->lane_count);
    return shared;
}

rlcore_status rlc_selector_follow(rlc_selector *selector, const rlc_acting *call, const float *actions)
{
    const rlc_spaces *spaces = &selector->encoder->spaces;
    if (selector->memory_size) {
        shared_call shared = share_out(selector, call);
        rlc_workers_run(rlc_context_workers(selector->context), shared.lanes, evaluate, &shared);
        RLC_TRY(check_outputs(&shared));
    }
    for (int32_t row = 0; row < call->count; row++) {
        const int32_t slot = rlc_slot_at(call->slots, row);
        float *decision = selector->decisions + (int64_t)row * rlc_decision_size(selector->encoder);
        rlc_spaces_unscale_action(spaces, actions + (int64_t)row * spaces->action_size, decision);
        decision[rlc_decision_log_probability_at(selector->encoder)] = RLC_DEMONSTRATED;
        if (history_bytes(selector)) push_frame(selector, slot, rlc_row_at(spaces, call->observations, row));
        if (selector->memory_size) remember(selector, row, slot, decision);
    }
    return RLCORE_OK;
}

rlcore_status rlc_selector_act(rlc_selector *selector, const rlc_acting *call)
{
    shared_call shared = share_out(selector, call);
    rlc_workers *workers = rlc_context_workers(selector->context);
    if (call->scores || !rlc_head_is_blind(selector->head, &call->exploration)) {
        rlc_workers_run(workers, shared.lanes, evaluate, &shared);
        RLC_TRY(check_outputs(&shared));
    }
    rlc_workers_run(workers, shared.lanes, choose, &shared);
    return RLCORE_OK;
}

const float *rlc_selector_peek(rlc_selector *selector, const void *observation)
{
    evaluate(&(shared_call){selector, &(rlc_acting){.count = 1, .observations = observation}, 1}, 0);
    return selector->outputs;
}

bool rlc_selector_take_best(rlc_selector *selector, const void *observation, float *action)
{
    if (selector->lanes->tape || !selector->encoder->plain || (uintptr_t)observation % sizeof(float)) return false;
    const rlc_inference *inference = &selector->lanes->inference;
    const float *values = observation;
    const rlc_encoder encoder = *selector->encoder; /* a copy, which the stores below cannot alias */
    const bool normalises = encoder.settings->normalise_observations;
    for (int32_t i = 0; i < encoder.features; i++) {
        if (!isfinite(values[i])) return false;
        inference->input.data[i] = normalises ? rlc_encoder_standardise(&encoder, i, values[i]) : values[i];
    }
    rlc_inference_run_one(inference, selector->outputs);
    for (int32_t i = 0; i < selector->width; i++)
        if (!isfinite(selector->outputs[i])) return false;
    rlc_head_best(selector->head, &selector->encoder->spaces, selector->outputs, NULL, selector->decisions);
    rlc_spaces_scale_action(&selector->encoder->spaces, selector->decisions, action);
    return true;
}

void rlc_selector_reset(rlc_selector *selector, int32_t slot)
{
    const int32_t continuous = selector->encoder->spaces.continuous;
    selector->frames_held[slot] = selector->held[slot].steps_left = 0;
    memset(memory_at(selector, selector->memory, slot), 0, sizeof(float) * (size_t)selector->memory_size);
    memset(selector->drift + (int64_t)slot * continuous, 0, sizeof(float) * (size_t)continuous);
}

void rlc_selector_visit(rlc_selector *selector, rlc_visitor *visitor)
{
    rlc_visit_random(visitor, "random", selector->random, selector->slots);
    rlc_visit_indices(visitor, "frames_held", selector->frames_held, selector->slots, 0,
                      selector->encoder->settings->frame_stack - 1);
    rlc_visit_rows(visitor, "frames", RLC_U8, selector->frames, selector->slots, history_bytes(selector));
    rlc_visit_rows(visitor, "memory", RLC_F32, selector->memory, selector->slots, selector->memory_size);
    rlc_visit_rows(visitor, "drift", RLC_F32, selector->drift, selector->slots, selector->encoder->spaces.continuous);
    if (selector->head != RLC_HEAD_Q || rlc_visit_predates(visitor, 2)) return;
    rlc_visit_rows(visitor, "held", RLC_I32, selector->held, selector->slots, 2);
    for (const rlc_held_option *held = selector->held;
         rlc_visit_loaded(visitor) && held < selector->held + selector->slots; held++)
        if (held->option < 0 || held->option >= selector->encoder->spaces.options || held->steps_left < 0)
            rlc_visit_refuse(visitor, "held");
}

void rlc_selector_copy_weights(const rlc_selector *to, const rlc_selector *from)
{
    rlc_network_copy_shared(to->network, from->network);
    if (rlc_encoder_normalises(from->encoder))
        memcpy(to->encoder->normal, from->encoder->normal,
               sizeof(float) * (size_t)rlc_encoder_normal_size(to->encoder));
}
