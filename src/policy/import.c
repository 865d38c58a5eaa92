/* Weights that were trained elsewhere. All are read and checked before the first is put in place. */
#include "policy/policy.h"

#include "io/safetensors.h"

#include <stdio.h>
#include <string.h>

enum { MOST_PAIRS = 512 };

typedef struct pair {
    const char *ours, *theirs;
    bool used;
} pair;

typedef struct importer {
    rlc_visitor visitor;
    const rlcore_file *file;
    pair pairs[MOST_PAIRS];
    int32_t pair_count;
    char *text;    /* that the pairs point into */
    float *values; /* every array, back to back */
    int64_t at;
    char listing[RLC_MESSAGE_CAPACITY / 2]; /* of our names, for messages */
    rlc_text listed;
    bool has_normaliser, has_units; /* weights that come without them work on the host's own numbers */
} importer;

static rlcore_status split_pairs(importer *self)
{
    static const char blanks[] = " \t\r\n";
    for (char *word = self->text, *rest; *(word += strspn(word, blanks)); word = rest) {
        rest = word + strcspn(word, blanks);
        if (*rest) *rest++ = '\0';
        char *equals = strchr(word, '=');
        if (!equals || equals == word || !equals[1])
            return rlc_fail(RLCORE_ERROR_ARGUMENT, "\"%.80s\" is not of the form our_name=their_name", word);
        RLC_TRY(rlc_check_integer("the number of pairs", self->pair_count + 1, 0, MOST_PAIRS));
        *equals = '\0';
        self->pairs[self->pair_count++] = (pair){word, equals + 1, false};
    }
    return RLCORE_OK;
}

static bool covers(const char *start, const char *name)
{
    char part[2 * RLC_NAME_CAPACITY];
    const int length = snprintf(part, sizeof part, "%.*s", (int)strlen(start), name);
    return rlc_same_name(part, start) && (!name[length] || name[length] == '.');
}

static pair *pair_for(importer *self, const char *name)
{
    pair *best = NULL;
    for (pair *each = self->pairs; each < self->pairs + self->pair_count; each++)
        if (covers(each->ours, name) && (!best || strlen(each->ours) > strlen(best->ours))) best = each;
    return best;
}

static rlcore_status survey_array(rlc_visitor *visitor, const char *name, const rlc_array *array)
{
    importer *self = (importer *)visitor;
    pair *found = pair_for(self, name);
    if (found) found->used = true;
    self->at += rlc_array_count(array);
    const char *weight = strstr(name, ".weight");
    if (!strstr(name, ".bias"))
        rlc_text_append(&self->listed, " %.*s", (int)(weight && !weight[7] ? weight - name : 255), name);
    return RLCORE_OK;
}

static rlcore_status fetch_array(rlc_visitor *visitor, const char *name, const rlc_array *array)
{
    importer *self = (importer *)visitor;
    const pair *found = pair_for(self, name);
    char theirs[1024];
    (void)snprintf(theirs, sizeof theirs, "%s%s", found ? found->theirs : "", name + (found ? strlen(found->ours) : 0));
    const rlc_file_entry *entry = rlc_file_find(self->file, theirs);
    if (!entry)
        return rlc_fail(RLCORE_ERROR_ARGUMENT, "%s has no array \"%.80s\" for %s; give a pair for each of:%s",
                        self->file->label, theirs, name, self->listing);
    RLC_TRY(rlc_file_check_shape(self->file, entry, array, RLCORE_ERROR_ARGUMENT));
    float *values = self->values + self->at;
    self->at += rlc_array_count(array);
    RLC_TRY(rlcore_file_read(self->file, theirs, rlc_array_count(array), values));
    return rlc_check_finite(theirs, values, rlc_array_count(array));
}

static rlcore_status store_array(rlc_visitor *visitor, const char *name, const rlc_array *array)
{
    (void)name;
    importer *self = (importer *)visitor;
    rlc_array_write(array, 0, rlc_array_count(array), self->values + self->at);
    self->at += rlc_array_count(array);
    return RLCORE_OK;
}

static rlcore_status walk(importer *self, rlcore_policy *policy, rlc_visitor visitor)
{
    self->visitor = visitor;
    self->at = 0;
    rlc_visit_network(policy->network, "policy", &self->visitor);
    if (self->has_normaliser) rlc_encoder_visit(&policy->encoder, &self->visitor);
    if (self->has_units) rlc_visit(&self->visitor, RLC_UNITS_ARRAY, RLC_F32, &policy->units, 2);
    return self->visitor.status;
}

static bool offers(importer *self, const char *name)
{
    return pair_for(self, name) || rlc_file_find(self->file, name);
}

static rlcore_status import(importer *self, rlcore_policy *policy, const char *names)
{
    RLC_NEW(policy->context, self->text, (int64_t)strlen(names) + 1);
    memcpy(self->text, names, strlen(names) + 1);
    RLC_TRY(split_pairs(self));
    self->has_normaliser = offers(self, "normaliser.mean") || offers(self, "normaliser.scale") ||
                           offers(self, "normaliser.entities.0.mean") || offers(self, "normaliser.entities.0.scale");
    self->has_units = policy->selector.head == RLC_HEAD_Q && offers(self, RLC_UNITS_ARRAY);
    policy->settings->behaviour.normalise_observations = self->has_normaliser;
    RLC_TRY(walk(self, policy, (rlc_visitor){.visit = survey_array}));
    for (const pair *each = self->pairs; each < self->pairs + self->pair_count; each++)
        if (!each->used)
            return rlc_fail(RLCORE_ERROR_ARGUMENT, "\"%.80s\" is repeated or names nothing in the policy, which has:%s",
                            each->ours, self->listing);
    RLC_NEW(policy->context, self->values, self->at);
    RLC_TRY(walk(self, policy, (rlc_visitor){.visit = fetch_array}));
    if (self->has_units && !(self->values[self->at - 1] > 0))
        return rlc_fail(RLCORE_ERROR_ARGUMENT, "the second number of " RLC_UNITS_ARRAY " must be above 0");
    policy->units = (rlc_value_units){0, 1};
    return walk(self, policy, (rlc_visitor){.visit = store_array, .loading = true});
}

rlcore_status rlcore_policy_import(rlcore_policy *policy, const rlcore_file *file, const char *names)
{
    RLC_REQUIRE(policy);
    RLC_REQUIRE(file);
    importer *self;
    RLC_NEW(policy->context, self, 1);
    self->file = file;
    self->listed = (rlc_text){self->listing, sizeof self->listing, 0};
    const bool normalised = policy->settings->behaviour.normalise_observations;
    const rlcore_status status = import(self, policy, names ? names : "");
    if (status) policy->settings->behaviour.normalise_observations = normalised;
    rlc_free(policy->context, self->text);
    rlc_free(policy->context, self->values);
    rlc_free(policy->context, self);
    return status;
}
