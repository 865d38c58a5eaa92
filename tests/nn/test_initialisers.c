#include "nn/fixtures.h"

enum { INPUTS = 100, HIDDEN = 300, OUTPUTS = 50 };

static float values[INPUTS * HIDDEN];

static rlcore_network *initialised(const char *initialiser)
{
    return make_network(NULL, "input_shape=%d hidden=%d outputs=%d layer_norm=true initialiser=%s", INPUTS, HIDDEN,
                        OUTPUTS, initialiser);
}

static int32_t read_values(const rlcore_network *network, const char *name, int32_t *shape)
{
    int32_t count;
    assert_ok(rlcore_network_parameter_shape(network, name, shape, &count));
    assert_in_range(count, 1, RLC_COUNT_OF(values));
    assert_ok(rlcore_network_read(network, name, count, values));
    return count;
}

/* Mean and deviation must be within four standard errors, and the largest size from `reach` to `bound`. */
static void assert_spread(const rlcore_network *network, const char *name, double deviation, double reach, double bound)
{
    const int32_t count = read_values(network, name, NULL);
    double sum = 0, squares = 0, largest = 0;
    for (int32_t i = 0; i < count; i++) {
        sum += values[i];
        squares += (double)values[i] * values[i];
        if (fabsf(values[i]) > largest) largest = fabsf(values[i]);
    }
    assert_near(sum / count, 0, 4 * deviation / sqrt(count));
    assert_near(sqrt(squares / count), deviation, 4 * deviation / sqrt(2 * count));
    assert_true(largest >= reach && largest <= bound * (1 + 1e-6));
}

static void assert_uniform(const rlcore_network *network, const char *name, double bound)
{
    assert_spread(network, name, bound / sqrt(3), 0.9 * bound, bound);
}

static void assert_constant(const rlcore_network *network, const char *name, float value)
{
    for (int32_t i = read_values(network, name, NULL) - 1; i >= 0; i--) assert_true(values[i] == value);
}

static void pytorch_is_uniform_by_fan_in(void **state)
{
    (void)state;
    rlcore_network *network = initialised("pytorch");
    assert_uniform(network, "hidden.0.weight", 1 / sqrt(INPUTS));
    assert_uniform(network, "hidden.0.bias", 1 / sqrt(INPUTS));
    assert_uniform(network, "output.weight", 1 / sqrt(HIDDEN));
    assert_constant(network, "hidden.0.norm.weight", 1);
    assert_constant(network, "hidden.0.norm.bias", 0);
    rlcore_network_destroy(network);

    network = make_network(NULL, "input_shape=4,3,3 torso=100x3 hidden= lstm_size=25");
    assert_uniform(network, "torso.0.weight", 1.0 / 6);
    assert_uniform(network, "torso.0.bias", 1.0 / 6);
    assert_uniform(network, "lstm.weight_ih", 0.2);
    assert_uniform(network, "lstm.weight_hh", 0.2);
    assert_uniform(network, "lstm.bias", 0.2);
    rlcore_network_destroy(network);
}

static void he_is_normal_with_a_small_head(void **state)
{
    (void)state;
    rlcore_network *network = initialised("he");
    const double deviation = sqrt(2.0 / INPUTS);
    assert_spread(network, "hidden.0.weight", deviation, 3 * deviation, 6 * deviation);
    assert_uniform(network, "output.weight", 0.003);
    assert_constant(network, "hidden.0.bias", 0);
    assert_constant(network, "output.bias", 0);
    rlcore_network_destroy(network);
}

static void truncated_normal_is_cut_at_two_deviations(void **state)
{
    (void)state;
    const double left_by_the_cut = 0.87963;
    rlcore_network *network = initialised("truncated_normal");
    assert_spread(network, "hidden.0.weight", left_by_the_cut / sqrt(INPUTS), 1.9 / sqrt(INPUTS), 2 / sqrt(INPUTS));
    assert_spread(network, "output.weight", left_by_the_cut / sqrt(HIDDEN), 1.9 / sqrt(HIDDEN), 2 / sqrt(HIDDEN));
    assert_constant(network, "hidden.0.bias", 0);
    rlcore_network_destroy(network);
}

static void assert_orthogonal(const rlcore_network *network, const char *name, double gain)
{
    int32_t shape[4];
    const int32_t count = read_values(network, name, shape), columns = count / shape[0];
    const int32_t vectors = rlc_min(shape[0], columns);
    const int32_t apart = vectors == shape[0] ? columns : 1, along = vectors == shape[0] ? 1 : columns;
    for (int32_t i = 0; i < vectors; i++)
        for (int32_t j = 0; j <= i; j++) {
            double dot = 0;
            for (int32_t k = 0; k < count / vectors; k++)
                dot += (double)values[i * apart + k * along] * values[j * apart + k * along];
            assert_near(dot / (gain * gain), i == j, 1e-5);
        }
}

static void orthogonal_is_so_in_every_shape(void **state)
{
    (void)state;
    rlcore_network *network = make_network(
        NULL, "input_shape=3,4,4 torso=5x3 hidden=70,70,33,1,9 outputs=3 output_gain=0.01 initialiser=orthogonal");
    static const char *const names[] = {"torso.0.weight",  "hidden.0.weight", "hidden.1.weight",
                                        "hidden.2.weight", "hidden.3.weight", "hidden.4.weight"};
    for (int32_t i = 0; i < RLC_COUNT_OF(names); i++) assert_orthogonal(network, names[i], sqrt(2));
    assert_orthogonal(network, "output.weight", 0.01);
    assert_constant(network, "hidden.1.bias", 0);
    rlcore_network_destroy(network);
}

/* A QR decomposition that forgets its signs gives a diagonal of one sign. */
static void orthogonal_favours_no_direction(void **state)
{
    (void)state;
    enum { SIDE = 3, DRAWS = 400 };
    double sums[SIDE * SIDE] = {0}, squares[SIDE * SIDE] = {0};
    for (int32_t seed = 0; seed < DRAWS; seed++) {
        rlcore_network *network =
            make_network(NULL, "input_shape=3 hidden= outputs=3 initialiser=orthogonal seed=%d", seed);
        read_values(network, "output.weight", NULL);
        for (int32_t i = 0; i < SIDE * SIDE; i++) sums[i] += values[i], squares[i] += (double)values[i] * values[i];
        rlcore_network_destroy(network);
    }
    for (int32_t i = 0; i < SIDE * SIDE; i++) {
        assert_near(sums[i] / DRAWS, 0, 0.12);
        assert_near(squares[i] / DRAWS, 1.0 / SIDE, 0.06);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pytorch_is_uniform_by_fan_in),
        cmocka_unit_test(he_is_normal_with_a_small_head),
        cmocka_unit_test(truncated_normal_is_cut_at_two_deviations),
        cmocka_unit_test(orthogonal_is_so_in_every_shape),
        cmocka_unit_test(orthogonal_favours_no_direction),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
