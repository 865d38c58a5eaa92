/* A device on the CPU, for tests alone. It is as awkward as the table allows: the host crashes if it touches the
 * device's memory, new memory is all NaN, nothing runs before a wait, and uploads then overtake everything. */
#ifndef TESTS_DEVICE_FIXTURE_H
#define TESTS_DEVICE_FIXTURE_H

#include "tensor/device/table.h"

#define FIXTURE_NAME "the fixture"

rlc_device_table fixture_table(void);

/* The rest joins its two halves. */

/* A call that waits in a queue, with its arguments. */
typedef struct command {
    void (*run)(const struct command *self);
    union {
        rlc_device_product product;
        rlc_device_map map;
        rlc_device_norm norm;
        rlc_device_convolution layer;
        rlc_device_pool pool;
        rlc_step step;
        struct {
            int64_t rows, columns;
        } size;
    };
    const void *a, *b;
    void *out, *second_out;
    bool adds;
} command;

void enqueue(rlc_queue *queue, command next);

/* Where some of the device's memory really is, or NULL for NULL. It aborts unless all of it lies in one block. */
void *reach(const void *address, int64_t bytes);

void add_fixture_rows(rlc_device_table *table);
void add_fixture_images(rlc_device_table *table);

static inline float *reach_floats(const void *address, int64_t count)
{
    return reach(address, count * (int64_t)sizeof(float));
}

static inline float *reach_rows(rlc_device_rows matrix, int32_t rows, int32_t columns)
{
    return reach_floats(matrix.values, (int64_t)(rows - 1) * matrix.stride + columns);
}

#endif
