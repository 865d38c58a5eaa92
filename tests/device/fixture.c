/* The fixture's queues and memory. */
#include "device/fixture.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* Polls that find a queue busy before its work runs. */
enum { BUSY_POLLS = 2 };

struct rlc_queue {
    command *commands;
    int32_t count, capacity, polls;
};

typedef struct block {
    char *address, *real; /* the first can be neither read nor written */
    int64_t bytes;
    struct block *next;
} block;

static block *blocks;
static pthread_mutex_t blocks_lock = PTHREAD_MUTEX_INITIALIZER;

/* CMocka's failures only work on the main thread. */
static void insist(bool holds, const char *otherwise)
{
    if (holds) return;
    (void)fprintf(stderr, "fixture: %s\n", otherwise);
    abort();
}

void *reach(const void *address, int64_t bytes)
{
    if (!address) return NULL;
    const uintptr_t start = (uintptr_t)address;
    char *real = NULL;
    pthread_mutex_lock(&blocks_lock);
    for (const block *each = blocks; each && !real; each = each->next)
        if (start >= (uintptr_t)each->address && start + bytes <= (uintptr_t)each->address + each->bytes)
            real = each->real + (start - (uintptr_t)each->address);
    pthread_mutex_unlock(&blocks_lock);
    insist(real, "an array is not in the device's memory");
    return real;
}

static rlcore_status allocate(rlc_queue *queue, int64_t bytes, bool staging, void **out, char *text)
{
    (void)queue, (void)text;
    *out = malloc((size_t)bytes);
    insist(*out, "out of memory");
    memset(*out, 0xFF, (size_t)bytes);
    if (staging) return RLCORE_OK;
    block *made = malloc(sizeof *made);
    char *address = mmap(NULL, (size_t)bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    insist(made && address != MAP_FAILED, "out of memory");
    pthread_mutex_lock(&blocks_lock);
    *made = (block){address, *out, bytes, blocks};
    blocks = made;
    pthread_mutex_unlock(&blocks_lock);
    *out = address;
    return RLCORE_OK;
}

static void release(rlc_queue *queue, void *address, bool staging)
{
    insist(!queue->count, "memory is released under a busy queue");
    if (staging) {
        free(address);
        return;
    }
    pthread_mutex_lock(&blocks_lock);
    block **link = &blocks;
    while ((*link)->address != address) link = &(*link)->next;
    block *gone = *link;
    *link = gone->next;
    pthread_mutex_unlock(&blocks_lock);
    munmap(gone->address, (size_t)gone->bytes);
    free(gone->real);
    free(gone);
}

static rlcore_status open_queue(bool urgent, rlc_queue **out, char *text)
{
    (void)urgent;
    *out = calloc(1, sizeof **out);
    insist(*out, "out of memory");
    (void)snprintf(text, RLC_DEVICE_TEXT, FIXTURE_NAME);
    return RLCORE_OK;
}

static void close_queue(rlc_queue *queue)
{
    free(queue->commands);
    free(queue);
}

void enqueue(rlc_queue *queue, command next)
{
    if (queue->count == queue->capacity) {
        queue->capacity = 2 * queue->capacity + 16;
        queue->commands = realloc(queue->commands, (size_t)queue->capacity * sizeof next);
        insist(queue->commands, "out of memory");
    }
    queue->commands[queue->count++] = next;
}

static void run_upload(const command *self)
{
    memcpy(reach(self->out, self->size.columns), self->a, (size_t)self->size.columns);
}

static void run_download(const command *self)
{
    memcpy(self->out, reach(self->a, self->size.columns), (size_t)self->size.columns);
}

static void upload(rlc_queue *queue, void *to, const void *host, int64_t bytes)
{
    enqueue(queue, (command){run_upload, .size.columns = bytes, .a = host, .out = to});
}

static void download(rlc_queue *queue, void *host, const void *from, int64_t bytes)
{
    enqueue(queue, (command){run_download, .size.columns = bytes, .a = from, .out = host});
}

static rlcore_status wait_for(rlc_queue *queue, char *text)
{
    (void)text;
    for (int32_t uploads = 1; uploads >= 0; uploads--)
        for (int32_t i = 0; i < queue->count; i++)
            if ((queue->commands[i].run == run_upload) == uploads) queue->commands[i].run(&queue->commands[i]);
    queue->count = queue->polls = 0;
    return RLCORE_OK;
}

static bool is_busy(rlc_queue *queue)
{
    return queue->count && queue->polls++ < BUSY_POLLS;
}

static double sum_of_squares(rlc_queue *queue, int32_t count, const float *address)
{
    wait_for(queue, NULL);
    const float *values = reach_floats(address, count);
    double sum = 0;
    for (int32_t i = 0; i < count; i++) sum += values[i] * values[i];
    return sum;
}

rlc_device_table fixture_table(void)
{
    rlc_device_table table = {open_queue, close_queue, allocate,
                              release,    is_busy,     wait_for,
                              upload,     download,    .sum_of_squares = sum_of_squares};
    add_fixture_rows(&table);
    add_fixture_images(&table);
    return table;
}
