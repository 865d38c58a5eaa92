/* Reads whatever a script returns as a row of floats. */
#ifndef NUMBERS_H
#define NUMBERS_H

#include "engine/value.h"

/* Flattens numbers, bools, vectors, colours, bases and arrays of them into `numbers` [room].
 *
 * `count` receives how many there are, which can exceed `room`. Returns NULL, or words for the first thing that is not
 * a finite number, such as "String at index 2". */
const char *numbers_flatten(const gd_value *value, float *numbers, int64_t room, int64_t *count);

/* Whether it is an Array or a packed array. */
bool numbers_is_list(const gd_value *value);

#endif
