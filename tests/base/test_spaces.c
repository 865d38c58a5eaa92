#include "base/config.h"
#include "base/maths.h"
#include "base/spaces.h"
#include "support/checks.h"

static rlcore_status init(const char *pairs, rlc_spaces *spaces)
{
    static rlc_space_settings settings;
    const rlc_schema schema = {"space", sizeof settings, {{rlc_space_table, 0}}, pairs};
    rlcore_config *config;
    assert_ok(rlc_config_create(NULL, &schema, &config));
    settings = *(const rlc_space_settings *)config->values;
    rlcore_config_destroy(config);
    return rlc_spaces_init(spaces, &settings);
}

static void a_row_holds_the_observation_then_features_then_the_mask(void **unused)
{
    (void)unused;
    rlc_spaces s;
    assert_ok(init("observation_shape=2,3 action_low=0,0 action_high=1,1", &s));
    assert_true(s.row_bytes == 24 && s.action_size == 2 && s.options == 0);
    assert_null(rlc_spaces_host_mask(&s, &s));

    assert_ok(init("observation_shape=5 observation_type=byte extra_features=1 discrete_actions=2,3 action_mask=true "
                   "action_low=0 action_high=1",
                   &s));
    assert_true(s.extras_offset == 8 && s.mask_offset == 12 && s.row_bytes == 32 && s.action_size == 3);
    float row[8] = {NAN, NAN, 7, 0, 1, 0, 0, 1}; /* bytes can have any bits */
    assert_ptr_equal(rlc_spaces_host_mask(&s, row), row + 3);
    assert_ok(rlc_spaces_check_row(&s, row, "rows", 4));
    const rlcore_status bad = RLCORE_ERROR_ARGUMENT;
    row[7] = 0;
    assert_refused(rlc_spaces_check_row(&s, row, "rows", 4), bad, "rows[4] allows no option of choice 1");
    row[3] = 0.5F;
    assert_refused(rlc_spaces_check_row(&s, row, "rows", 4), bad, "has 0.5 in its action mask");
    row[2] = INFINITY;
    assert_refused(rlc_spaces_check_row(&s, row, "rows", 4), bad, "rows[4][2] is inf");
    assert_refused(rlc_spaces_check_row(&s, (char *)row + 2, "rows", 4), bad, "not aligned");
}

static void contradictions_are_refused(void **unused)
{
    (void)unused;
    static const char *const cases[][2] = {
        {"discrete_actions=2", "observation_shape is not set"},
        {"observation_shape=1", "no actions"},
        {"observation_shape=16777216,16777216,16777216 discrete_actions=2", "the product of observation_shape"},
        {"observation_shape=1 discrete_actions=1048576,1", "the sum of discrete_actions"},
        {"observation_shape=1 action_low=0,0 action_high=1", "must match"},
        {"observation_shape=1 action_low=0,3 action_high=1,2", "action_low[1] is 3"},
        {"observation_shape=1 action_low=0 action_high=1 action_mask=true", "no discrete_actions to mask"},
    };
    rlc_spaces s;
    for (int32_t i = 0; i < RLC_COUNT_OF(cases); i++)
        assert_refused(init(cases[i][0], &s), RLCORE_ERROR_ARGUMENT, cases[i][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_row_holds_the_observation_then_features_then_the_mask),
        cmocka_unit_test(contradictions_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
