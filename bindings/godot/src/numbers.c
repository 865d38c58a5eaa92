#include "numbers.h"

#include <float.h>
#include <math.h>

/* An array can hold itself. */
enum { DEEPEST = 16 };

typedef struct reader {
    float *numbers;
    int64_t room, count;
} reader;

bool numbers_is_list(const gd_value *value)
{
    return gd_type(value) >= GD_TYPE(ARRAY);
}

static bool has_components(const gd_value *value)
{
    switch (gd_type(value)) {
    case GD_TYPE(VECTOR2):
    case GD_TYPE(VECTOR2I):
    case GD_TYPE(VECTOR3):
    case GD_TYPE(VECTOR3I):
    case GD_TYPE(VECTOR4):
    case GD_TYPE(VECTOR4I):
    case GD_TYPE(QUATERNION):
    case GD_TYPE(COLOR):
    case GD_TYPE(TRANSFORM2D):
    case GD_TYPE(BASIS): return true;
    default: return numbers_is_list(value);
    }
}

/* Returns NULL, or the name of what it stopped at. */
static const char *read_value(reader *self, const gd_value *value, int32_t depth)
{
    const GDExtensionVariantType type = gd_type(value);
    if (type == GD_TYPE(FLOAT) || type == GD_TYPE(INT) || type == GD_TYPE(BOOL)) {
        const double number = gd_to_float(value);
        if (!(fabs(number) <= FLT_MAX)) return isnan(number) ? "NAN" : "INF";
        if (self->count < self->room) self->numbers[self->count] = (float)number;
        self->count++;
        return NULL;
    }
    if (!has_components(value)) return gd_type_name(value);
    if (depth == DEEPEST) return "arrays that are nested too deeply";
    const char *fault = NULL;
    const gd_value *element;
    for (int64_t i = 0; !fault && (element = gd_element(value, i)); i++) fault = read_value(self, element, depth + 1);
    return fault;
}

const char *numbers_flatten(const gd_value *value, float *numbers, int64_t room, int64_t *count)
{
    reader self = {numbers, room, 0};
    const char *fault = read_value(&self, value, 0);
    *count = self.count;
    return fault && has_components(value) ? gd_format("%s at index %lld", fault, (long long)self.count) : fault;
}
