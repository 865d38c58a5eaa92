/* The encoder's part for lists of entities. */
#include "policy/encoder.h"
#include "tensor/op.h"

#include <stdio.h>
#include <string.h>

/* The network sees each float of an entry three times: standardised; magnified near zero; and as its nearness to zero.
 * What is close by matters most in a game, and lies within a small part of the deviation of all offsets. */
enum { STANDARD, MAGNIFIED, NEARNESS, VIEWS };

/* In deviations: where the magnified value is half of its greatest. */
#define MAGNIFIED_HALF 0.25F

/* For sizing chunks and shards. A large room is usually there for a rare crowd. */
static int32_t usual_entries(int32_t room)
{
    return rlc_max(rlc_min(room, 16), room / 12);
}

rlcore_status rlc_entries_init(rlc_encoder *encoder)
{
    const rlc_spaces *spaces = &encoder->spaces;
    const rlc_behaviour_settings *settings = encoder->settings;
    encoder->normal_size = rlc_entries_normal_at(encoder, spaces->lists.count);
    if (settings->entity_attention && settings->entity_width % settings->entity_attention)
        return rlc_fail(RLCORE_ERROR_ARGUMENT, "entity_attention is %d heads, but must divide entity_width, %d",
                        settings->entity_attention, settings->entity_width);
    if (settings->dueling && spaces->entity_choices)
        return rlc_fail(RLCORE_ERROR_ARGUMENT,
                        "dueling is true, but entity_choices already gives the entries a shared value");
    return RLCORE_OK;
}

rlc_lists_spec rlc_entries_spec(const rlc_encoder *encoder)
{
    const rlc_lists *lists = &encoder->spaces.lists;
    rlc_lists_spec spec = {.count = lists->count,
                           .width = encoder->settings->entity_width,
                           .attention_heads = encoder->settings->entity_attention};
    for (int32_t i = 0; i < lists->count; i++) {
        spec.inputs[i] = VIEWS * lists->at[i].floats;
        spec.usual_entries[i] = usual_entries(lists->at[i].room);
        spec.most_entries[i] = lists->at[i].room;
    }
    return spec;
}

int32_t rlc_first_entry_input(const rlc_encoder *encoder, int32_t list)
{
    int32_t floats = encoder->float_count;
    for (int32_t i = 0; i < list; i++) floats += encoder->spaces.lists.at[i].floats;
    return floats;
}

int32_t rlc_list_of_input(const rlc_encoder *encoder, int32_t input)
{
    int32_t list = -1;
    while (input >= rlc_first_entry_input(encoder, list + 1)) list++;
    return list;
}

int32_t rlc_entries_normal_at(const rlc_encoder *encoder, int32_t list)
{
    return 2 * rlc_first_entry_input(encoder, list);
}

int32_t rlc_entries_write(const rlc_encoder *encoder, int32_t list, const void *row, float *out, int64_t stride)
{
    const rlc_list *layout = &encoder->spaces.lists.at[list];
    const int64_t floats = layout->floats, count = rlc_list_count(layout, row);
    const bool normalises = encoder->settings->normalise_observations;
    const float *means = normalises ? encoder->normal + rlc_entries_normal_at(encoder, list) : NULL;
    for (int64_t i = 0; i < floats; i++) {
        const float mean = means ? means[i] : 0, scale = means ? means[floats + i] : 1;
        const float limit = means ? RLC_NORMAL_LIMIT : INFINITY, *values = rlc_list_entries(layout, row) + i;
        for (int64_t entry = 0; entry < count; entry++) {
            float *views = out + entry * stride + i;
            const float value = values[entry * floats], size = rlc_clamp(value * scale, -1e30F, 1e30F);
            const float share = 2 / (fabsf(size) + MAGNIFIED_HALF);
            views[STANDARD * floats] = rlc_clamp((value - mean) * scale, -limit, limit);
            views[MAGNIFIED * floats] = size * share;
            views[NEARNESS * floats] = MAGNIFIED_HALF * share;
        }
    }
    return (int32_t)count;
}

void rlc_entries_add_blanks(const rlc_encoder *encoder, rlcore_tape *tape, int32_t rows, rlc_observations *batch)
{
    const rlc_lists *lists = &encoder->spaces.lists;
    rlc_entries *blanks = batch->input.lists = rlc_tape_note(tape, lists->count * (int64_t)sizeof *blanks);
    batch->newest = (const void **)rlc_tape_scratch(tape, rows * (int64_t)sizeof(void *));
    for (int32_t i = 0; blanks && i < lists->count; i++) {
        const rlc_list *list = &lists->at[i];
        blanks[i].runs = (rlc_runs){rlc_tape_scratch(tape, (rows + 1) * (int64_t)sizeof(int32_t)), rows, list->room};
        blanks[i].values =
            rlc_tape_blank(tape, rlc_min(rows, INT32_MAX / list->room) * list->room, VIEWS * list->floats);
    }
}

void rlc_entries_pack(const rlc_encoder *encoder, const rlc_observations *batch)
{
    for (int32_t list = 0; list < encoder->spaces.lists.count; list++) {
        const rlc_runs runs = batch->input.lists[list].runs;
        rlcore_tensor *values = batch->input.lists[list].values;
        memset(values->data, 0, sizeof(float) * (size_t)values->columns);
        runs.starts[0] = 0;
        for (int32_t row = 0; row < runs.rows; row++)
            runs.starts[row + 1] =
                runs.starts[row] + rlc_entries_write(encoder, list, batch->newest[row],
                                                     rlc_tensor_row(values, runs.starts[row]), values->stride);
        values->rows = rlc_max(runs.starts[runs.rows], 1);
    }
}

void rlc_entries_visit(const rlc_encoder *encoder, rlc_visitor *visitor)
{
    for (int32_t list = 0; list < encoder->spaces.lists.count; list++) {
        char name[32];
        (void)snprintf(name, sizeof name, "normaliser.entities.%d", list);
        const int32_t floats = encoder->spaces.lists.at[list].floats;
        float *means = encoder->normal + rlc_entries_normal_at(encoder, list);
        const size_t entered = rlc_visit_enter(visitor, name);
        rlc_visit(visitor, "mean", RLC_F32, means, floats);
        rlc_visit(visitor, "scale", RLC_F32, means + floats, floats);
        rlc_visit_leave(visitor, entered);
    }
}
