/* The file reader. An input is a file. Its checksum is repaired, so that the checks on the state are reached, and
 * whatever loads is then used. */
#include "fuzz/fuzz.h"

#include "agent/agent.h"
#include "agent/checkpoint.h"
#include "base/maths.h"
#include "host/scenarios.h"
#include "io/safetensors.h"
#include "policy/file.h"

#include <stdlib.h>
#include <string.h>

enum { CHECKSUM_DIGITS = 16 };

static size_t make_recording(fake_host *h, const rlcore_agent *agent, uint8_t *data)
{
    rlcore_recording *recording;
    int64_t size;
    expect(!rlcore_recording_create(NULL, rlcore_agent_config(agent), &recording));
    for (int32_t steps = 1; steps <= 3; steps++) {
        float rows[4 * HOST_ROW_FLOATS], actions[3 * HOST_ROW_FLOATS];
        host_observations(h, rlcore_agent_config(agent), agent->selector.encoder->spaces.row_bytes, steps + 1, rows);
        host_actions(h, agent, steps, rows, actions);
        expect(!rlcore_recording_add_episode(recording, steps, rows, actions, rows, (uint8_t)(1 + steps % 2)));
    }
    expect(!rlcore_recording_save_memory(recording, data, LONGEST_INPUT, &size));
    rlcore_recording_destroy(recording);
    return (size_t)size;
}

size_t make_seed(rlc_random *random, uint8_t *data)
{
    rlcore_agent *agent;
    while (scenario_create(NULL, rlc_random_below(random, scenario_count()), &agent)) continue;
    fake_host h = host_start(rlc_random_next(random));
    expect(!host_play(&h, agent, rlc_random_below(random, 800)));
    rlcore_policy *policy;
    int64_t size;
    expect(!rlcore_policy_create(NULL, agent, &policy));
    const int32_t kind = rlc_random_below(random, 9);
    if (kind == 8)
        size = (int64_t)make_recording(&h, agent, data);
    else if (kind)
        expect(
            !rlcore_agent_save_memory(agent, kind == 1 ? RLCORE_SAVE_WITHOUT_REPLAY : 0, data, LONGEST_INPUT, &size));
    else
        expect(!rlcore_policy_save_memory(policy, data, LONGEST_INPUT, &size));
    rlcore_policy_destroy(policy);
    rlcore_agent_destroy(agent);
    return (size_t)size;
}

/* Takes the right checksum from the message about the wrong one. */
static rlcore_file *open_repaired(rlcore_context *context, uint8_t *data, size_t size)
{
    static const char in_message[] = "its checksum is ", in_header[] = "\"checksum\":\"";
    rlcore_file *file;
    if (!rlcore_file_open_memory(context, data, (int64_t)size, &file)) return file;
    const char *right = strstr(rlcore_last_error(), in_message);
    if (!right || strlen(right) < strlen(in_message) + CHECKSUM_DIGITS) return NULL;
    for (size_t at = 0; at + strlen(in_header) + CHECKSUM_DIGITS <= size; at++) {
        if (memcmp(data + at, in_header, strlen(in_header)) != 0) continue;
        memcpy(data + at + strlen(in_header), right + strlen(in_message), CHECKSUM_DIGITS);
        break;
    }
    (void)rlcore_file_open_memory(context, data, (int64_t)size, &file);
    return file;
}

/* Weights fill most of a file, but the faults hide behind its counts and indices. */
static void mutate_element(rlc_random *random, const rlcore_file *file, uint8_t *data)
{
    const rlc_file_entry *entry = &file->entries[rlc_random_below(random, file->count)];
    for (int tries = 0; tries < 3 && (strstr(entry->name, "weight") || strstr(entry->name, "bias")); tries++)
        entry = &file->entries[rlc_random_below(random, file->count)];
    const size_t type_size = (size_t)rlc_file_type_size(entry->type);
    const size_t size = type_size == 1 && entry->end - entry->begin >= 4 ? 4 : type_size;
    const int32_t count = (int32_t)((size_t)(entry->end - entry->begin) / size);
    if (!count) return;
    uint8_t *start = data + file->data_start + entry->begin, *element = start + rlc_random_below(random, count) * size;
    uint64_t value = 0;
    memcpy(&value, element, size);
    switch (rlc_random_below(random, 6)) {
    case 0: value += (uint64_t)(rlc_random_below(random, 5) - 2); break;
    case 1: value = (uint64_t)(rlc_random_below(random, 50) - 3); break;
    case 2: value = ((uint64_t)1 << rlc_random_below(random, 8 * (int32_t)size)) - rlc_random_below(random, 2); break;
    case 3: value = rlc_random_next(random); break;
    case 4: memcpy(&value, start + rlc_random_below(random, count) * size, size); break;
    default: (void)LLVMFuzzerMutate((uint8_t *)&value, size, size);
    }
    memcpy(element, &value, size);
}

/* Changes a digit of the header, which is most often in a setting or a shape. */
static void mutate_digit(rlc_random *random, const rlcore_file *file, uint8_t *data)
{
    int64_t at = rlc_random_below(random, (int32_t)file->data_start / (1 + 3 * rlc_random_below(random, 2)));
    while (at < file->data_start && (data[at] < '0' || data[at] > '9')) at++;
    if (at < file->data_start) data[at] = (uint8_t)('0' + rlc_random_below(random, 10));
}

size_t mutate(rlc_random *random, uint8_t *data, size_t size)
{
    const int32_t way = rlc_random_below(random, 8);
    rlcore_file *file = way ? open_repaired(NULL, data, size) : NULL;
    if (!file || !file->count)
        size = LLVMFuzzerMutate(data, size, LONGEST_INPUT);
    else if (way == 1)
        (void)LLVMFuzzerMutate(data + rlc_random_below(random, (int32_t)file->data_start - 8), 8, 8);
    else if (way == 2)
        mutate_digit(random, file, data);
    else
        mutate_element(random, file, data);
    rlcore_file_destroy(file);
    return size;
}

static void read_every_array(const rlcore_file *file)
{
    const char *name, *type;
    for (int32_t i = 0; (name = rlcore_file_metadata_key(file, i)); i++) expect(rlcore_file_metadata(file, name));
    for (int32_t i = 0; (name = rlcore_file_array_name(file, i)); i++) {
        static float values[LONGEST_INPUT];
        int32_t rank;
        int64_t shape[RLCORE_FILE_MAX_RANK], count = 1;
        expect(!rlcore_file_array_shape(file, name, &type, &rank, shape));
        for (int32_t axis = 0; axis < rank; axis++) count *= shape[axis];
        expect(count <= RLC_COUNT_OF(values));
        (void)rlcore_file_read(file, name, count, values);
    }
}

static void use_as_agent(rlcore_context *context, const rlcore_file *file)
{
    rlcore_agent *agent;
    if (rlc_agent_from_file(context, file, &agent)) return;
    fake_host h = host_join((uint64_t)file->size, agent);
    /* Odd values can make calls fail, but nothing worse. */
    for (int i = 0; i < 15; i++) (void)host_play(&h, agent, 20);
    const char *name;
    for (int32_t i = 0; (name = rlcore_agent_metric_name(agent, i)); i++)
        expect(!rlcore_agent_metric(agent, name, &(double){0}));
    rlcore_agent_destroy(agent);
}

static void use_as_policy(rlcore_context *context, const rlcore_file *file)
{
    rlcore_policy *policy;
    if (rlc_policy_from_file(context, file, &policy)) return;
    fake_host h = host_start((uint64_t)file->size);
    float action[HOST_ROW_FLOATS];
    (void)host_play_policy(&h, policy, 4, action);
    (void)rlcore_policy_import(policy, file, NULL);
    rlcore_policy_destroy(policy);
}

static void use_as_recording(rlcore_context *context, const uint8_t *data, size_t size)
{
    rlcore_recording *recording;
    if (rlcore_recording_load_memory(context, data, (int64_t)size, &recording)) return;
    (void)rlcore_recording_save_memory(recording, NULL, 0, &(int64_t){0});
    rlcore_recording_destroy(recording);
}

void run_input(rlcore_context *context, const uint8_t *data, size_t size)
{
    uint8_t *copy = malloc(size + !size);
    expect(copy);
    memcpy(copy, data, size);
    rlcore_file *file = open_repaired(context, copy, size);
    if (file) {
        read_every_array(file);
        use_as_agent(context, file);
        use_as_policy(context, file);
        use_as_recording(context, copy, size);
    }
    rlcore_file_destroy(file);
    free(copy);
}
