/* Reads the reference vectors, from RLCORE_REFERENCE_DIR if it is set. Whatever is missing fails the test.
 * It does not use rlcore's own reader, which is under test. */
#ifndef TESTS_SUPPORT_REFERENCE_H
#define TESTS_SUPPORT_REFERENCE_H

#include "support/checks.h"

typedef struct reference_array {
    char name[160];
    int32_t rank, shape[4], count;
    double *values; /* converted from whatever type the file has */
    float *floats;
    uint8_t *bytes;
} reference_array;

/* The path of a topic's file, such as "ops". Valid until the next call. */
const char *reference_path(const char *topic);

/* Selects the case that the calls below read. Arrays stay valid until another topic is selected. */
void reference_select(const char *topic, const char *case_name);

/* The name of the topic's case number `index`, or NULL past the last. Valid until the next call. */
const char *reference_case_name(const char *topic, int32_t index);

/* `field` is a printf format. */
__attribute__((format(RLC_PRINTF, 1, 2))) const reference_array *reference(const char *field, ...);
__attribute__((format(RLC_PRINTF, 1, 2))) bool reference_has(const char *field, ...);
double reference_scalar(const char *field);

/* Compares `count` values with those of `want` from `first` on: |got - want| <= absolute + relative |want|. */
void assert_matches_part(const float *got, const reference_array *want, int32_t first, int32_t count, double absolute,
                         double relative);

/* Compares a whole array, at the tolerance for ops, returns, losses and gradients. */
void assert_matches(const float *got, const reference_array *want);

#endif
