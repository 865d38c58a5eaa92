/* All that a device has to supply. C++ reads it too.
 *
 * A call that returns nothing only adds work to a queue. The queue runs it in order, and skips all of it after a
 * failure, which the next wait reports. Pointers are to the device's memory unless they say otherwise, and any queue
 * can use any block. No array has more than INT32_MAX values. */
#ifndef RLC_TENSOR_DEVICE_TABLE_H
#define RLC_TENSOR_DEVICE_TABLE_H

#include "base/system/device_choice.h"
#include "tensor/operands.h"

typedef struct rlc_queue rlc_queue;

typedef struct rlc_device_rows {
    float *values;
    int32_t stride;
} rlc_device_rows;

/* C = A B, or C += A B. */
typedef struct rlc_device_product {
    int32_t rows, columns, depth;
    rlc_device_rows a, b, c;
    bool a_transposed, b_transposed, adds;
} rlc_device_product;

/* Forward, to = activation(from + bias). Backward, to = from times the derivative where the result was `results`. */
typedef struct rlc_device_map {
    int32_t rows, columns;
    rlc_device_rows from, to; /* they can be the same */
    rlc_activation activation;
    float slope;
    const float *bias;    /* can be NULL */
    const float *results; /* unpadded; NULL for RLC_IDENTITY */
} rlc_device_map;

/* Layer normalisation of unpadded rows. */
typedef struct rlc_device_norm {
    int32_t rows, columns;
    float *x;                  /* the forward pass standardises it in place */
    float *inverse_deviations; /* [rows] */
    const float *weight, *bias;
    float eps;
} rlc_device_norm;

/* Images have their channels first, and lie back to back. */
typedef struct rlc_device_convolution {
    rlc_window window;
    int32_t images, filters;
    bool rectify_input;
    const float *x;
    rlc_device_rows weight; /* [kernel, kernel, channels] rows of `filters` */
} rlc_device_convolution;

/* A max-pool whose window is 3 and stride 2, as the deep torso's is. The first of equal values wins. */
typedef struct rlc_device_pool {
    rlc_window window;
    int32_t images;
    uint8_t *winners; /* for each output, its place in its window */
} rlc_device_pool;

struct rlc_device_table {
    /* `text` receives the device's name. Work on an `urgent` queue overtakes that of the others. */
    rlcore_status (*open)(bool urgent, rlc_queue **out, char *text);
    void (*close)(rlc_queue *queue);
    /* `staging` is the host's memory, of a kind that the device copies to and from in the background. */
    rlcore_status (*allocate)(rlc_queue *queue, int64_t bytes, bool staging, void **out, char *text);
    void (*release)(rlc_queue *queue, void *block, bool staging);
    bool (*is_busy)(rlc_queue *queue);
    rlcore_status (*wait)(rlc_queue *queue, char *text);

    /* The host's side belongs to the queue until the next wait. An upload can overtake earlier work. */
    void (*upload)(rlc_queue *queue, void *to, const void *host, int64_t bytes);
    void (*download)(rlc_queue *queue, void *host, const void *from, int64_t bytes);
    /* Bytes, as the floats from 0 to 1 that they stand for. */
    void (*widen)(rlc_queue *queue, int32_t count, const uint8_t *bytes, float *to);

    void (*multiply)(rlc_queue *queue, const rlc_device_product *product);
    void (*activate)(rlc_queue *queue, const rlc_device_map *map);
    void (*activate_back)(rlc_queue *queue, const rlc_device_map *map);
    /* Writes or adds the sum of each column of `a`, or of `a` times `b` unless that is NULL. Both are unpadded. */
    void (*sum_columns)(rlc_queue *queue, int32_t rows, int32_t columns, const float *a, const float *b, float *sums,
                        bool adds);
    void (*normalise)(rlc_queue *queue, const rlc_device_norm *norm, float *y);
    /* Turns the gradient of y into that of x. */
    void (*normalise_back)(rlc_queue *queue, const rlc_device_norm *norm, float *gradient);

    /* In these two, `addend` is NULL or is laid out like the result, and is added to it last. */
    void (*convolve)(rlc_queue *queue, const rlc_device_convolution *layer, const float *bias, const float *addend,
                     float *y);
    void (*convolve_back_to_x)(rlc_queue *queue, const rlc_device_convolution *layer, const float *dy,
                               const float *addend, float *dx);
    void (*convolve_back_to_weight)(rlc_queue *queue, const rlc_device_convolution *layer, const float *dy,
                                    float *weight_gradient, float *bias_gradient, bool adds);
    void (*max_pool)(rlc_queue *queue, const rlc_device_pool *pool, const float *x, float *y);
    void (*max_pool_back)(rlc_queue *queue, const rlc_device_pool *pool, const float *dy, float *dx);

    /* It waits for the queue. */
    double (*sum_of_squares)(rlc_queue *queue, int32_t count, const float *values);
    /* With a tau of 1, the target becomes an exact copy. */
    void (*step)(rlc_queue *queue, const rlc_step *step);
};

#endif
