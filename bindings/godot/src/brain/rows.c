#include "brain/rows.h"

#include "brain/brain.h"
#include "numbers.h"

#include <stdlib.h>
#include <string.h>

/* Reads the next whole number of a setting such as "20x3,8x2", or 0 at its end. */
static int32_t next_number(const char **text)
{
    char *end;
    *text += strcspn(*text, "0123456789");
    const int32_t number = (int32_t)strtol(*text, &end, 10);
    *text = end;
    return number;
}

static void read_sizes(rows *self, const rlcore_config *config)
{
    const char *shape = settings_text(config, "observation_shape");
    for (self->observation_size = *shape != 0; *shape;) self->observation_size *= next_number(&shape);
    self->observation_size += settings_count(config, "extra_features");

    for (const char *text = settings_text(config, "discrete_actions"); *text; self->choice_count++)
        self->mask_size += next_number(&text);
    if (!settings_count(config, "action_mask")) self->mask_size = 0;
    const char *bounds = settings_text(config, "action_low");
    self->action_size = self->choice_count + (*bounds != 0);
    for (; *bounds; bounds++) self->action_size += *bounds == ',';

    self->row_size = self->observation_size + self->mask_size;
    for (const char *text = settings_text(config, "entities"); *text && self->list_count < MAX_LISTS;) {
        const int32_t room = next_number(&text), width = next_number(&text);
        self->lists[self->list_count].room = room;
        self->lists[self->list_count++].width = width;
        self->row_size += 1 + room * width;
    }
}

const char *rows_open(rows *self, const rlcore_config *config, int32_t slot_count, const char *origin)
{
    if (strcmp(settings_text(config, "observation_type"), "float") != 0) return "it takes bytes, and not numbers";
    *self = (rows){.origin = origin};
    read_sizes(self, config);
    const size_t slots = (size_t)slot_count;
    self->observations = gd_allocate(slots * (size_t)self->row_size * sizeof(float));
    self->batch_observations = gd_allocate(slots * (size_t)self->row_size * sizeof(float));
    self->actions = gd_allocate(slots * (size_t)self->action_size * sizeof(float));
    self->batch_actions = gd_allocate(slots * (size_t)self->action_size * sizeof(float));
    self->batch_slots = gd_allocate(slots * sizeof(int32_t));
    if (self->observations && self->batch_observations && self->actions && self->batch_actions && self->batch_slots)
        return NULL;
    rows_close(self);
    return "there is no memory for its characters";
}

void rows_close(rows *self)
{
    gd_free(self->observations);
    gd_free(self->batch_observations);
    gd_free(self->actions);
    gd_free(self->batch_actions);
    gd_free(self->batch_slots);
    *self = (rows){0};
}

float *rows_observation(const rows *self, int32_t slot)
{
    return self->observations + (int64_t)slot * self->row_size;
}

float *rows_action(const rows *self, int32_t slot)
{
    return self->actions + (int64_t)slot * self->action_size;
}

/* Returns NULL, or what is wrong with the value. */
static const char *fill(const gd_value *value, float *numbers, int32_t wanted, const char *origin)
{
    int64_t count;
    const char *fault = numbers_flatten(value, numbers, wanted, &count);
    if (fault) return gd_format("%s, where a finite number should be", fault);
    if (count == wanted) return NULL;
    return gd_format("%lld number%s, but %s %d", (long long)count, count == 1 ? "" : "s", origin, wanted);
}

static const gd_value *ask(character *const *seated, const char *method, mistake kind)
{
    const gd_value *answer = character_call(*seated, method, NULL, kind);
    return *seated ? answer : NULL;
}

static bool ask_for_numbers(character *const *seated, const char *method, mistake kind, float *numbers, int32_t wanted,
                            const char *origin)
{
    const gd_value *answer = ask(seated, method, kind);
    if (!answer) return false;
    const char *fault = fill(answer, numbers, wanted, origin);
    return !fault || character_complain(*seated, kind, gd_format("%s() returned %s.", method, fault));
}

static bool has_method(character *const *seated, const char *method)
{
    return gd_script_has((*seated)->instance.object, method);
}

bool rows_measure(character *const *seated, int64_t *count)
{
    const bool has_lists = has_method(seated, "_get_entities");
    *count = 0;
    if (has_lists && !has_method(seated, "_observe")) return true;
    const gd_value *answer = ask(seated, "_observe", MISTAKE_OBSERVATION);
    if (!answer) return false;
    const char *fault = numbers_flatten(answer, NULL, 0, count);
    if (!fault && (*count || has_lists)) return true;
    return character_complain(
        *seated, MISTAKE_OBSERVATION,
        gd_format("_observe() returned %s, where a finite number should be.", fault ? fault : "an empty array"));
}

static bool refuse_entities(character *owner, const char *fault)
{
    return character_complain(owner, MISTAKE_ENTITIES, gd_format("_get_entities() returned %s.", fault));
}

static bool read_list(const rows *self, character *owner, const gd_value *list, int32_t index, float *numbers)
{
    const int32_t room = self->lists[index].room, width = self->lists[index].width;
    if (!numbers_is_list(list))
        return refuse_entities(owner, gd_format("%s as list %d, which must be an array", gd_type_name(list), index));
    int32_t count = 0;
    for (const gd_value *entry; count < room && (entry = gd_element(list, count)); count++) {
        const char *fault = fill(entry, numbers + 1 + count * width, width, "the brain's entities asks for");
        if (fault) return refuse_entities(owner, gd_format("in entry %d of list %d %s", count, index, fault));
    }
    numbers[0] = (float)count;
    if (count == room && gd_element(list, room))
        brain_warn_once(owner->brain,
                        gd_format("List %d of _get_entities() is too long: its entries past %d are left out. Raise the "
                                  "%d of %dx%d in entities, or sort the list and slice it.",
                                  index, room, room, room, width));
    return true;
}

static bool read_lists(const rows *self, character *const *seated, float *numbers)
{
    if (!self->list_count && has_method(seated, "_get_entities"))
        return character_complain(*seated, MISTAKE_ENTITIES, "It has _get_entities(), but its brain has no entities.");
    if (!self->list_count) return true;
    const gd_value *lists = ask(seated, "_get_entities", MISTAKE_ENTITIES);
    if (!lists) return false;
    if (!numbers_is_list(lists) || gd_to_int(gd_call(lists, "size", NULL)) != self->list_count)
        return refuse_entities(*seated, gd_format("something other than an array of %d list%s, as in [enemies]",
                                                  self->list_count, self->list_count == 1 ? "" : "s"));
    for (int32_t i = 0; i < self->list_count; i++) {
        if (!read_list(self, *seated, gd_element(lists, i), i, numbers)) return false;
        numbers += 1 + self->lists[i].room * self->lists[i].width;
    }
    return true;
}

static bool read_mask(const rows *self, character *const *seated, float *mask)
{
    for (int32_t i = 0; i < self->mask_size; i++) mask[i] = 1;
    if (!has_method(seated, "_get_action_mask")) return true;
    if (!self->mask_size)
        return character_complain(*seated, MISTAKE_MASK, "It has _get_action_mask(), but its brain began without one.");
    return ask_for_numbers(seated, "_get_action_mask", MISTAKE_MASK, mask, self->mask_size, "the options come to");
}

static bool read_observation(const rows *self, character *const *seated, float *numbers)
{
    if (!self->observation_size && !has_method(seated, "_observe")) return true;
    return ask_for_numbers(seated, "_observe", MISTAKE_OBSERVATION, numbers, self->observation_size, self->origin);
}

bool rows_observe(rows *self, character *const *seated)
{
    /* The batch is not in use while scripts run. */
    float *row = self->batch_observations;
    if (!read_observation(self, seated, row) || !read_lists(self, seated, row + self->observation_size) ||
        !read_mask(self, seated, row + self->row_size - self->mask_size))
        return false;
    memcpy(rows_observation(self, (*seated)->slot), row, (size_t)self->row_size * sizeof *row);
    return true;
}

bool rows_read_action(const rows *self, character *owner, const gd_value *value, mistake kind, const char *source,
                      float *action)
{
    const char *fault = fill(value, action, self->action_size, "an action has");
    return !fault || character_complain(owner, kind, gd_format("%s %s.", source, fault));
}

gd_value *rows_action_array(const rows *self, int32_t slot)
{
    const float *action = rows_action(self, slot);
    gd_value *array = gd_construct(GD_TYPE(ARRAY), NULL);
    for (int32_t i = 0; i < self->action_size; i++)
        gd_call(array, "append", GD_ARGS(i < self->choice_count ? gd_int((int64_t)action[i]) : gd_float(action[i])));
    return array;
}
