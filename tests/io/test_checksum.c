#include "io/checksum.h"

#include "base/maths.h"
#include "support/checks.h"

/* The expected values come from libxxhash 0.8.1. */
static void xxh64_matches_the_reference_in_pieces_of_any_size(void **state)
{
    (void)state;
    static const struct {
        size_t length;
        uint64_t hash;
    } cases[] = {{0, 0xEF46DB3751D8E999U},  {3, 0xB6E6C910C2FD373AU},  {15, 0x514C6F58D37CE6F1U},
                 {32, 0x5A0756FBE9ECD3D1U}, {63, 0x10DD94885C71894AU}, {300, 0xE99D1B8A38D407DDU}};
    uint8_t bytes[300];
    for (size_t i = 0; i < sizeof bytes; i++) bytes[i] = (uint8_t)(i * 7 + 1);
    for (int32_t i = 0; i < RLC_COUNT_OF(cases); i++) {
        for (size_t piece = 1; piece <= sizeof bytes; piece++) {
            rlc_xxh64 hash = rlc_xxh64_start();
            for (size_t at = 0; at < cases[i].length; at += piece)
                rlc_xxh64_add(&hash, bytes + at, at + piece < cases[i].length ? piece : cases[i].length - at);
            assert_int_equal(rlc_xxh64_finish(&hash), cases[i].hash);
        }
    }
}

static void crc32c_gives_its_check_value(void **state)
{
    (void)state;
    assert_int_equal(rlc_crc32c("123456789", 9), 0xE3069283U);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(xxh64_matches_the_reference_in_pieces_of_any_size),
        cmocka_unit_test(crc32c_gives_its_check_value),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
