/* A device's convolutions and pools against PyTorch's values and gradients. */
#include "device/tested.h"
#include "support/reference.h"
#include "tensor/layers/image.h"

#include <string.h>

typedef struct bench {
    rlc_device *device;
    void *blocks[8];
    int32_t block_count;
} bench;

/* With NULL for `values`, it holds anything. */
static float *put(bench *b, int32_t count, const float *values)
{
    void **block = &b->blocks[b->block_count++];
    assert_ok(rlc_device_allocate(b->device, count * (int64_t)sizeof(float), false, block));
    if (values) RLC_QUEUE(b->device, upload, *block, values, count * (int64_t)sizeof(float));
    assert_ok(rlc_device_wait(b->device));
    return *block;
}

static float *put_reference(bench *b, const char *name)
{
    return put(b, reference("%s", name)->count, reference("%s", name)->floats);
}

/* The caller frees it. */
static float *get(const bench *b, int32_t count, const float *there)
{
    float *values = calloc((size_t)count, sizeof *values);
    RLC_QUEUE(b->device, download, values, there, count * (int64_t)sizeof(float));
    assert_ok(rlc_device_wait(b->device));
    return values;
}

static void assert_holds(const bench *b, const float *there, const char *name)
{
    float *values = get(b, reference("%s", name)->count, there);
    assert_matches(values, reference("%s", name));
    free(values);
}

static rlc_window window_of(const char *name, int32_t kernel)
{
    const int32_t *shape = reference("x")->shape;
    rlc_window window = {
        shape[1], shape[2], shape[3], kernel, (int32_t)reference_scalar("stride"), .same = !strstr(name, "valid")};
    assert_ok(rlc_window_fit(&window, reference("y")->shape[1]));
    return window;
}

/* A weight in the device's order, with the axes of PyTorch's. */
static rlc_array in_pytorchs_order(float *values)
{
    const int32_t *shape = reference("weight")->shape;
    const int64_t filters = shape[0], pixel = shape[1] * filters;
    return (rlc_array){
        RLC_F32, values, 4, {filters, shape[1], shape[2], shape[3]}, {1, filters, shape[3] * pixel, pixel}};
}

static void check_convolution(bench *b, const char *name)
{
    const reference_array *weight = reference("weight");
    const int32_t filters = weight->shape[0];
    float *ordered = calloc((size_t)weight->count, sizeof *ordered);
    rlc_array view = in_pytorchs_order(ordered);
    rlc_array_write(&view, 0, weight->count, weight->floats);
    const rlc_device_convolution layer = {
        window_of(name, weight->shape[2]),        reference("x")->shape[0], filters, false, put_reference(b, "x"),
        {put(b, weight->count, ordered), filters}};
    const float *bias = put_reference(b, "bias"), *dy = put_reference(b, "up_y");
    float *y = put(b, reference("y")->count, NULL), *dx = put(b, reference("x")->count, NULL);
    float *weight_gradient = put(b, weight->count, NULL), *bias_gradient = put(b, filters, NULL);
    RLC_QUEUE(b->device, convolve, &layer, bias, NULL, y);
    RLC_QUEUE(b->device, convolve_back_to_x, &layer, dy, NULL, dx);
    RLC_QUEUE(b->device, convolve_back_to_weight, &layer, dy, weight_gradient, bias_gradient, false);
    assert_holds(b, y, "y");
    assert_holds(b, dx, "grad_x");
    assert_holds(b, bias_gradient, "grad_bias");
    view.data = get(b, weight->count, weight_gradient);
    rlc_array_read(&view, 0, weight->count, ordered);
    assert_matches(ordered, reference("grad_weight"));
    free(view.data);
    free(ordered);
}

static void check_pool(bench *b, const char *name)
{
    const int32_t outputs = reference("y")->count;
    const rlc_device_pool pool = {window_of(name, (int32_t)reference_scalar("kernel")), reference("x")->shape[0],
                                  (uint8_t *)put(b, outputs, NULL)};
    const float *x = put_reference(b, "x"), *dy = put_reference(b, "up_y");
    float *y = put(b, outputs, NULL), *dx = put(b, reference("x")->count, NULL);
    RLC_QUEUE(b->device, max_pool, &pool, x, y);
    RLC_QUEUE(b->device, max_pool_back, &pool, dy, dx);
    assert_holds(b, y, "y");
    assert_holds(b, dx, "grad_x");
}

static void convolutions_and_pools_match_the_reference(void **state)
{
    (void)state;
    static const char *const names[] = {"conv_valid_k8s4", "conv_valid_k4s2", "conv_valid_k3s1",
                                        "conv_same_k3s1",  "conv_same_k3s2",  "maxpool_odd",
                                        "maxpool_even",    "maxpool_mixed",   "maxpool_ties"};
    bench b = {0};
    assert_ok(rlc_device_open(NULL, tested_table(), false, &b.device));
    for (int32_t i = 0; i < RLC_COUNT_OF(names); i++) {
        reference_select("ops", names[i]);
        (strstr(names[i], "conv") ? check_convolution : check_pool)(&b, names[i]);
        while (b.block_count) rlc_device_release(b.device, b.blocks[--b.block_count], false);
    }
    rlc_device_close(b.device);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(convolutions_and_pools_match_the_reference)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
