/* rlcore inspect: what a safetensors file holds. */
#include "cli.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char help[] = "Usage: rlcore inspect FILE\n"
                           "\n"
                           "Checks a policy, a checkpoint, a recording or any other safetensors file, and shows\n"
                           "its metadata, its settings and its arrays.\n"
                           "\n"
                           "Example:\n"
                           "  rlcore inspect runs/first/policy.safetensors\n";

enum { KEY_WIDTH = 26, WIDEST_NAME = 60 };

static void print_padded(const char *text, int width)
{
    printf("  ");
    print_untrusted(text);
    printf("%*s  ", strlen(text) < (size_t)width ? width - (int)strlen(text) : 0, "");
}

static void print_object(const char *heading, json_t *object)
{
    print_untrusted(heading);
    printf(":\n");
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value)
    {
        print_padded(key, KEY_WIDTH);
        if (json_is_string(value))
            print_untrusted(json_string_value(value));
        else
            (void)json_dumpf(value, stdout, JSON_ENCODE_ANY | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(12));
        putchar('\n');
    }
}

/* Settings are stored as JSON objects, and get a section each after the plain entries. */
static void print_metadata(const rlcore_file *file, bool objects)
{
    const char *key;
    for (int32_t i = 0; (key = rlcore_file_metadata_key(file, i)); i++) {
        const char *text = rlcore_file_metadata(file, key);
        json_t *parsed = json_loads(text, 0, NULL);
        if (objects && json_is_object(parsed)) print_object(key, parsed);
        if (!objects && !json_is_object(parsed)) {
            print_padded(key, KEY_WIDTH);
            print_untrusted(text);
            putchar('\n');
        }
        json_decref(parsed);
    }
}

static int print_arrays(const rlcore_file *file)
{
    const char *name;
    int32_t count = 0;
    size_t width = KEY_WIDTH;
    for (; (name = rlcore_file_array_name(file, count)); count++)
        if (strlen(name) > width && strlen(name) <= WIDEST_NAME) width = strlen(name);
    double total = 0;
    printf("arrays:\n");
    for (int32_t i = 0; i < count; i++) {
        const char *type;
        int32_t rank;
        int64_t shape[RLCORE_FILE_MAX_RANK];
        name = rlcore_file_array_name(file, i);
        CHECK(rlcore_file_array_shape(file, name, &type, &rank, shape));
        print_padded(name, (int)width);
        printf("%-4s [", type);
        double values = 1;
        for (int32_t axis = 0; axis < rank; axis++) {
            printf("%s%" PRId64, axis ? ", " : "", shape[axis]);
            values *= (double)shape[axis];
        }
        printf("]\n");
        total += values;
    }
    printf("%s values in %s arrays\n", count_text(total).text, count_text(count).text);
    return 0;
}

static int print_episodes(const rlcore_file *file, const rlcore_recording *recording)
{
    int32_t episodes, terminated = 0;
    int64_t steps;
    CHECK(rlcore_recording_size(recording, &episodes, &steps));
    if (!episodes) {
        printf("An empty recording\n");
        return 0;
    }
    printf("A recording of %s step%s in %s episode%s", count_text((double)steps).text, steps == 1 ? "" : "s",
           count_text(episodes).text, episodes == 1 ? "" : "s");
    for (int32_t i = 0; i < episodes; i++) {
        int32_t length;
        uint8_t end;
        CHECK(rlcore_recording_episode_size(recording, i, &length, &end));
        terminated += end == RLCORE_END_TERMINATED;
    }
    float *rewards = calloc((size_t)steps, sizeof *rewards);
    if (!rewards) return fail(EXIT_FAILED, "out of memory");
    const int code = check(rlcore_file_read(file, "rewards", steps, rewards));
    double sum = 0;
    for (int64_t i = 0; i < steps; i++) sum += rewards[i];
    free(rewards);
    TRY(code);
    printf(", of which %s terminated; mean return %s\n", count_text(terminated).text, return_text(sum / episodes).text);
    return 0;
}

static int print_recording(rlcore_context *context, const char *path, const rlcore_file *file)
{
    /* Another program's file can have a "kind" too. */
    const char *kind = rlcore_file_metadata(file, "kind");
    if (!kind || strcmp(kind, "recording") != 0 || !rlcore_file_metadata(file, "settings")) return 0;
    rlcore_recording *recording;
    CHECK(rlcore_recording_load(context, path, &recording));
    const int code = print_episodes(file, recording);
    rlcore_recording_destroy(recording);
    return code;
}

static int run(rlcore_context *context, const options *given)
{
    if (!given->operand_count) return fail(EXIT_USAGE, "name a file; see rlcore inspect --help");
    rlcore_file *file;
    CHECK(rlcore_file_open(context, given->operands[0], &file));
    if (rlcore_file_metadata_key(file, 0)) printf("metadata:\n");
    print_metadata(file, false);
    print_metadata(file, true);
    int code = print_arrays(file);
    if (!code) code = print_recording(context, given->operands[0], file);
    rlcore_file_destroy(file);
    return code;
}

const command inspect_command = {"inspect", "", 1, help, run};
