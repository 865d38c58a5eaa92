#include "agent/transfer/maps.h"

#include "policy/head.h"

#include <string.h>

static int32_t input_count(const rlc_spaces *spaces)
{
    return spaces->observation_count + spaces->settings->extra_features;
}

/* Maps `count` entries to the `there` that start at `first`, in order. */
static int32_t *in_order(int32_t *map, int32_t count, int32_t first, int32_t there)
{
    for (int32_t i = 0; i < count; i++) map[i] = i < there ? first + i : -1;
    return map + count;
}

static void keep_orders(rlc_space_maps *self)
{
    const rlc_spaces *to = &self->to->spaces, *from = &self->from->spaces;
    const int32_t ours = to->settings->critic_features, theirs = from->settings->critic_features;
    int32_t *inputs = in_order(self->inputs, to->observation_count, 0, from->observation_count);
    inputs = in_order(inputs, to->settings->extra_features - ours, from->observation_count,
                      from->settings->extra_features - theirs);
    in_order(inputs, ours, input_count(from) - theirs, theirs);
    int32_t *outputs = self->outputs;
    for (int32_t choice = 0, first = 0; choice < to->choices; choice++) {
        const int32_t there = choice < from->choices ? from->settings->discrete_actions.at[choice] : 0;
        const int32_t plain = rlc_spaces_plain_options(to, choice),
                      plain_there = there ? rlc_spaces_plain_options(from, choice) : 0;
        outputs = in_order(outputs, plain, first, plain_there);
        outputs = in_order(outputs, to->settings->discrete_actions.at[choice] - plain, first + plain_there,
                           there - plain_there);
        first += there;
    }
    in_order(outputs, to->continuous, from->options, from->continuous);
}

/* A map's entries are in two sections, and `border` is where the second starts. */
typedef struct sections {
    int32_t border, count;
} sections;

static rlcore_status check_entries(const char *name, const int32_t *map, sections to, sections from, const char *mixing,
                                   bool *used)
{
    for (int32_t i = 0; i < to.count; i++) {
        if (map[i] < -1 || map[i] >= from.count)
            return rlc_fail(RLCORE_ERROR_ARGUMENT, "%s[%d] is %d, but must be from -1 to %d", name, i, map[i],
                            from.count - 1);
        if (map[i] < 0) continue;
        if (used[map[i]])
            return rlc_fail(RLCORE_ERROR_ARGUMENT, "%s[%d] is %d, as an earlier entry is; use -1 for a new one", name,
                            i, map[i]);
        used[map[i]] = true;
        if (mixing && (i < to.border) != (map[i] < from.border))
            return rlc_fail(RLCORE_ERROR_ARGUMENT, "%s[%d] is %d, but %s", name, i, map[i], mixing);
    }
    return RLCORE_OK;
}

/* `mixing` says why an entry cannot change sections, or is NULL if it can. */
static rlcore_status check_map(const rlcore_context *context, const char *name, const int32_t *map, sections to,
                               sections from, const char *mixing)
{
    bool *used;
    RLC_NEW(context, used, from.count);
    const rlcore_status status = check_entries(name, map, to, from, mixing, used);
    rlc_free(context, used);
    return status;
}

static rlcore_status check_image(const rlc_space_maps *self)
{
    const rlc_encoder *to = self->to, *from = self->from;
    if (!to->channels || !from->channels) return RLCORE_OK;
    if (to->height != from->height || to->width != from->width)
        return rlc_fail(RLCORE_ERROR_ARGUMENT,
                        "the image is %d x %d in the source, but %d x %d in the agent; only its channels can change",
                        from->height, from->width, to->height, to->width);
    const int32_t plane = to->height * to->width;
    for (int32_t i = 0; i < to->spaces.observation_count; i++) {
        const int32_t first = self->inputs[i - i % plane];
        if (first < 0 ? self->inputs[i] >= 0 : first % plane || self->inputs[i] != first + i % plane)
            return rlc_fail(RLCORE_ERROR_ARGUMENT, "observation_map[%d] is %d, but must keep its channel whole", i,
                            self->inputs[i]);
    }
    return RLCORE_OK;
}

/* The policy's lists keep their order and so do the critic's, each with new ones last. */
static rlcore_status map_lists(rlc_space_maps *self)
{
    const rlc_spaces *to = &self->to->spaces, *from = &self->from->spaces;
    const int32_t secret = to->settings->critic_lists, secret_there = from->settings->critic_lists;
    const int32_t seen_there = from->lists.count - secret_there;
    in_order(in_order(self->lists, to->lists.count - secret, 0, seen_there), secret, seen_there, secret_there);
    for (int32_t i = 0; i < to->lists.count; i++) {
        if (self->lists[i] < 0) continue;
        const rlc_list *ours = &to->lists.at[i], *theirs = &from->lists.at[self->lists[i]];
        if (ours->floats != theirs->floats || ours->room < theirs->room)
            return rlc_fail(RLCORE_ERROR_ARGUMENT,
                            "list %d of entities is %dx%d, but was %dx%d in the source; only its room can grow", i,
                            ours->room, ours->floats, theirs->room, theirs->floats);
    }
    for (int32_t i = 0; i < rlc_min(to->choices, from->choices); i++)
        if (rlc_spaces_list_of(to, i) != rlc_spaces_list_of(from, i))
            return rlc_fail(RLCORE_ERROR_ARGUMENT, "entity_choices[%d] is %d in the source, but %d in the agent", i,
                            rlc_spaces_list_of(from, i), rlc_spaces_list_of(to, i));
    return RLCORE_OK;
}

/* An option, or a continuous value after them. */
typedef struct output_place {
    int32_t choice, entry; /* the latter is its place in a list, or below 0 */
    int32_t in_head;
} output_place;

static output_place place_of(const rlc_spaces *spaces, int32_t output)
{
    output_place place = {0};
    for (; place.choice < spaces->choices && output >= spaces->settings->discrete_actions.at[place.choice];
         place.choice++) {
        output -= spaces->settings->discrete_actions.at[place.choice];
        place.in_head += rlc_head_outputs_of(spaces, place.choice);
    }
    place.entry = place.choice < spaces->choices ? output - rlc_spaces_plain_options(spaces, place.choice) : -1;
    place.in_head += output - rlc_max(place.entry, 0);
    return place;
}

static rlcore_status map_head(rlc_space_maps *self)
{
    const rlc_spaces *to = &self->to->spaces, *from = &self->from->spaces;
    for (int32_t i = 0; i < to->options + to->continuous; i++) {
        const output_place ours = place_of(to, i),
                           theirs = self->outputs[i] < 0 ? (output_place){0, -1, -1} : place_of(from, self->outputs[i]);
        const bool had_place = ours.entry >= 0 && ours.choice < from->choices &&
                               ours.entry < from->lists.at[rlc_spaces_list_of(to, ours.choice)].room;
        if (had_place ? theirs.choice != ours.choice || theirs.entry != ours.entry
                      : theirs.entry >= 0 || (ours.entry >= 0 && self->outputs[i] >= 0))
            return rlc_fail(RLCORE_ERROR_ARGUMENT,
                            "action_map[%d] is %d, but the entries of a list keep their choice and their order", i,
                            self->outputs[i]);
        if (ours.entry <= 0) self->head[ours.in_head] = theirs.in_head;
    }
    return RLCORE_OK;
}

static rlcore_status check_maps(const rlc_space_maps *self, const rlcore_context *context)
{
    const rlc_spaces *to = &self->to->spaces, *from = &self->from->spaces;
    if (to->bytes != from->bytes)
        return rlc_fail(RLCORE_ERROR_ARGUMENT, "observation_type is \"%s\" in the source, but \"%s\" in the agent",
                        from->bytes ? "byte" : "float", to->bytes ? "byte" : "float");
    const bool alike = !to->bytes && !self->to->channels && self->to->settings->frame_stack == 1;
    RLC_TRY(check_map(context, "observation_map", self->inputs, (sections){to->observation_count, input_count(to)},
                      (sections){from->observation_count, input_count(from)},
                      alike ? NULL : "bytes, images and stacked frames cannot change places with extra features"));
    RLC_TRY(check_map(context, "action_map", self->outputs, (sections){to->options, to->options + to->continuous},
                      (sections){from->options, from->options + from->continuous},
                      "an option cannot change places with a continuous value"));
    return check_image(self);
}

static int32_t shifted(int32_t index, int32_t by)
{
    return index < 0 ? -1 : index + by;
}

/* They have a meaning only where both networks have the same body and frame_stack. */
static void derive_network_maps(rlc_space_maps *self)
{
    const rlc_spaces *to = &self->to->spaces, *from = &self->from->spaces;
    const int32_t stack = self->to->settings->frame_stack, plane = self->to->height * self->to->width;
    int32_t *features = self->features, *channels = self->channels;
    for (int32_t frame = 0; frame < stack; frame++) {
        for (int32_t i = 0; i < to->observation_count; i += rlc_max(plane, 1)) {
            const int32_t there = shifted(self->inputs[i], frame * from->observation_count);
            if (plane)
                *channels++ = there < 0 ? -1 : there / plane;
            else
                *features++ = there;
        }
    }
    const int32_t extras_at = self->from->features - from->settings->extra_features;
    for (int32_t i = to->observation_count; i < input_count(to); i++)
        *features++ = shifted(self->inputs[i], extras_at - from->observation_count);
    for (int32_t i = 0; i < to->continuous; i++) *features++ = shifted(self->values[i], self->from->features);
}

static bool is_identity(const int32_t *map, int32_t count, int32_t there)
{
    for (int32_t i = 0; i < count; i++)
        if (map[i] != i) return false;
    return count == there;
}

static void compare_rows(rlc_space_maps *self)
{
    const rlc_spaces *to = &self->to->spaces, *from = &self->from->spaces;
    const rlc_space_settings *ours = to->settings, *theirs = from->settings;
    self->same_bounds = true;
    for (int32_t i = 0; i < to->continuous; i++) {
        const int32_t there = self->values[i] = shifted(self->outputs[to->options + i], -from->options);
        self->same_bounds &= there < 0 || (ours->action_low.at[i] == theirs->action_low.at[there] &&
                                           ours->action_high.at[i] == theirs->action_high.at[there]);
    }
    self->same_rows = self->same_bounds && is_identity(self->inputs, input_count(to), input_count(from)) &&
                      is_identity(self->outputs, to->options + to->continuous, from->options + from->continuous) &&
                      to->choices == from->choices && ours->action_mask == theirs->action_mask &&
                      is_identity(self->lists, to->lists.count, from->lists.count);
}

rlcore_status rlc_space_maps_init(rlc_space_maps *self, const rlcore_context *context, const rlc_encoder *to,
                                  const rlc_encoder *from, const int32_t *inputs, const int32_t *outputs)
{
    *self = (rlc_space_maps){.to = to, .from = from};
    const int32_t output_count = to->spaces.options + to->spaces.continuous;
    RLC_NEW(context, self->inputs, input_count(&to->spaces));
    RLC_NEW(context, self->outputs, output_count);
    RLC_NEW(context, self->head, output_count);
    RLC_NEW(context, self->values, to->spaces.continuous);
    RLC_NEW(context, self->channels, to->channels);
    RLC_NEW(context, self->features, to->features + to->spaces.continuous);
    RLC_TRY(map_lists(self));
    keep_orders(self);
    if (inputs) memcpy(self->inputs, inputs, sizeof *inputs * (size_t)input_count(&to->spaces));
    if (outputs) memcpy(self->outputs, outputs, sizeof *outputs * (size_t)output_count);
    RLC_TRY(check_maps(self, context));
    RLC_TRY(map_head(self));
    compare_rows(self);
    derive_network_maps(self);
    return RLCORE_OK;
}

void rlc_space_maps_free(const rlc_space_maps *self, const rlcore_context *context)
{
    void *blocks[] = {self->inputs, self->outputs, self->head, self->values, self->channels, self->features};
    for (int32_t i = 0; i < RLC_COUNT_OF(blocks); i++) rlc_free(context, blocks[i]);
}

int32_t rlc_map_normalised(const rlc_space_maps *self, int32_t index)
{
    const rlc_spaces *to = &self->to->spaces, *from = &self->from->spaces;
    return to->bytes ? shifted(self->inputs[to->observation_count + index], -from->observation_count)
                     : self->inputs[index];
}

void rlc_map_observation(const rlc_space_maps *self, const void *row, void *mapped)
{
    const rlc_spaces *to = &self->to->spaces, *from = &self->from->spaces;
    for (int32_t i = 0; to->bytes && i < to->observation_count; i++)
        ((uint8_t *)mapped)[i] = self->inputs[i] < 0 ? 0 : ((const uint8_t *)row)[self->inputs[i]];
    float *floats = (float *)mapped + self->to->float_offset;
    for (int32_t i = 0; i < self->to->float_count; i++) {
        const int32_t there = rlc_map_normalised(self, i);
        floats[i] = there < 0 ? 0 : ((const float *)row)[self->from->float_offset + there];
    }
    for (int32_t i = 0; i < to->lists.count; i++) {
        if (self->lists[i] < 0) continue;
        rlc_list_copy(&to->lists.at[i], mapped, &from->lists.at[self->lists[i]], row);
        rlc_list_clear_rest(&to->lists.at[i], mapped);
    }
    const float *mask = rlc_spaces_host_mask(from, row);
    for (int32_t i = 0; to->settings->action_mask && i < to->options; i++)
        ((float *)mapped)[to->mask_offset / 4 + i] = self->outputs[i] < 0 ? 0 : mask ? mask[self->outputs[i]] : 1;
}

static bool was_taken(const rlc_spaces *from, const float *action, int32_t option)
{
    for (int32_t choice = 0, first = 0; choice < from->choices; first += from->settings->discrete_actions.at[choice++])
        if (first + (int32_t)action[choice] == option) return true;
    return false;
}

bool rlc_map_action(const rlc_space_maps *self, const float *action, rlc_random *random, float *mapped)
{
    const rlc_spaces *to = &self->to->spaces, *from = &self->from->spaces;
    const int32_t *options = self->outputs;
    for (int32_t choice = 0; choice < to->choices; options += to->settings->discrete_actions.at[choice++]) {
        const int32_t count = to->settings->discrete_actions.at[choice];
        int32_t option = 0, known = 0;
        for (; option < count && !was_taken(from, action, options[option]); option++) known += options[option] >= 0;
        if (option == count && known) return false;
        /* A list can be short, so nothing is drawn from one. */
        mapped[choice] =
            (float)(option < count ? option
                                   : rlc_random_below(random, rlc_max(rlc_spaces_plain_options(to, choice), 1)));
    }
    float theirs[RLC_MAX_ACTION_SIZE];
    rlc_spaces_scale_action(from, action, theirs);
    for (int32_t i = 0; i < to->continuous; i++)
        mapped[to->choices + i] = self->values[i] < 0
                                      ? 0.5F * (to->settings->action_low.at[i] + to->settings->action_high.at[i])
                                      : theirs[from->choices + self->values[i]];
    rlc_spaces_unscale_action(to, mapped, mapped);
    return true;
}
