#include "ray_sensor.h"

#include "engine/log.h"
#include "engine/members.h"

#include <math.h>

typedef struct ray_sensor {
    gd_instance instance;
    int64_t ray_count, collision_mask;
    double spread_degrees, length;
    bool collide_with_areas;
    /* Kept from one sense() to the next, since making them takes longer than casting the rays. */
    gd_value local_ends, query;
} ray_sensor;

static bool is_2d(const ray_sensor *self)
{
    return self->instance.class == &ray_sensor_2d_class;
}

/* In local space, from left to right. Forward is +X in 2D and -Z in 3D. */
static gd_value *ray_at(const ray_sensor *self, int64_t index)
{
    const double radians_per_degree = 0.017453292519943295;
    /* In a whole circle, the last ray would repeat the first. */
    const int64_t gaps = self->spread_degrees < 360 ? self->ray_count - 1 : self->ray_count;
    const double angle = gaps ? ((double)index / (double)gaps - 0.5) * self->spread_degrees * radians_per_degree : 0;
    const double ahead = cos(angle) * self->length, right = sin(angle) * self->length;
    return is_2d(self) ? gd_construct(GD_TYPE(VECTOR2), GD_ARGS(gd_float(ahead), gd_float(right)))
                       : gd_construct(GD_TYPE(VECTOR3), GD_ARGS(gd_float(right), gd_float(0), gd_float(-ahead)));
}

/* A packed array of vectors. */
static const gd_value *local_ends(ray_sensor *self)
{
    if (gd_is_true(&self->local_ends)) return &self->local_ends;
    gd_value *ends = gd_construct(is_2d(self) ? GD_TYPE(PACKED_VECTOR2_ARRAY) : GD_TYPE(PACKED_VECTOR3_ARRAY), NULL);
    for (int64_t i = 0; i < self->ray_count; i++) gd_call(ends, "append", GD_ARGS(ray_at(self, i)));
    gd_assign(&self->local_ends, ends);
    return &self->local_ends;
}

static const gd_value *get_rays(void *self, const gd_value *nothing)
{
    (void)nothing;
    return gd_convert(local_ends(self), GD_TYPE(ARRAY));
}

/* The nearest body or area above the sensor, in an array; or an empty one. */
static gd_value *find_carrier(const ray_sensor *self)
{
    const gd_value *kind = gd_string(is_2d(self) ? "CollisionObject2D" : "CollisionObject3D");
    gd_value *found = gd_construct(GD_TYPE(ARRAY), NULL), *node = gd_call(gd_self(self), "get_parent", NULL);
    while (gd_is_true(node) && !gd_is_true(gd_call(node, "is_class", GD_ARGS(kind))))
        node = gd_call(node, "get_parent", NULL);
    if (gd_is_true(node)) gd_call(found, "append", GD_ARGS(gd_call(node, "get_rid", NULL)));
    return found;
}

static const gd_value *query_of(ray_sensor *self)
{
    if (gd_is_true(&self->query)) return &self->query;
    const gd_value *kind = gd_name(is_2d(self) ? "PhysicsRayQueryParameters2D" : "PhysicsRayQueryParameters3D");
    gd_assign(&self->query, gd_call(gd_singleton("ClassDB"), "instantiate", GD_ARGS(kind)));
    gd_call(&self->query, "set_exclude", GD_ARGS(find_carrier(self)));
    gd_call(&self->query, "set_collision_mask", GD_ARGS(gd_int(self->collision_mask)));
    gd_call(&self->query, "set_collide_with_areas", GD_ARGS(gd_bool(self->collide_with_areas)));
    return &self->query;
}

static void forget(ray_sensor *self)
{
    gd_assign(&self->local_ends, NULL);
    gd_assign(&self->query, NULL);
}

static gd_value *cast(ray_sensor *self, const gd_value *space)
{
    const gd_value *set_to = gd_name("set_to"), *intersect_ray = gd_name("intersect_ray");
    const gd_value *distance_to = gd_name("distance_to"), *position = gd_name("position");
    const gd_value *transform = gd_call(gd_self(self), "get_global_transform", NULL), *query = query_of(self);
    const gd_value *origin = gd_get(transform, gd_name("origin"));
    const gd_value *ends = gd_evaluate(transform, GDEXTENSION_VARIANT_OP_MULTIPLY, local_ends(self));
    gd_call(query, "set_from", GD_ARGS(origin));
    gd_value *result = gd_construct(GD_TYPE(PACKED_FLOAT32_ARRAY), NULL);
    gd_call(result, "resize", GD_ARGS(gd_int(self->ray_count)));
    float *shares = gd.packed_float32_array_operator_index(gd_data(result), 0);
    for (int64_t i = 0; i < self->ray_count; i++) {
        gd_scope scope = gd_enter();
        const gd_value *end = gd_element(ends, i);
        gd_call_named(query, set_to, GD_ARGS(end));
        const gd_value *hit = gd_get(gd_call_named(space, intersect_ray, GD_ARGS(query)), position);
        shares[i] = !hit ? 1
                         : (float)(gd_to_float(gd_call_named(origin, distance_to, GD_ARGS(hit))) /
                                   gd_to_float(gd_call_named(origin, distance_to, GD_ARGS(end))));
        gd_leave(scope);
    }
    return result;
}

static const gd_value *sense(void *self, const gd_value *nothing)
{
    (void)nothing;
    const gd_value *node = gd_self(self), *space = gd_null();
    if (gd_is_true(gd_call(node, "is_inside_tree", NULL)))
        space =
            gd_call(gd_call(node, is_2d(self) ? "get_world_2d" : "get_world_3d", NULL), "get_direct_space_state", NULL);
    if (gd_is_true(space)) return cast(self, space);
    gd_error(self, "sense() needs the sensor to be in the scene tree, and the physics to be between steps.");
    return NULL;
}

static void draw(const ray_sensor *self)
{
    const gd_value *origin = gd_construct(GD_TYPE(VECTOR2), NULL);
    const gd_value *colour = gd_construct(GD_TYPE(COLOR), GD_ARGS(gd_string("#0099b3aa")));
    for (int64_t i = 0; i < self->ray_count; i++)
        gd_call(gd_self(self), "draw_line", GD_ARGS(origin, ray_at(self, i), colour));
}

static void notify(void *self, int32_t what)
{
    /* It may come back on another carrier. */
    if (what == GD_EXIT_TREE) forget(self);
    if (what == GD_DRAW && is_2d(self) && gd_is_editor()) draw(self);
}

static void adjust(void *self, const gd_property *property, const gd_value *value)
{
    gd_write_field(self, property, value);
    forget(self);
    if (is_2d(self)) gd_call(gd_self(self), "queue_redraw", NULL);
}

static void destroy(void *self)
{
    forget(self);
    gd_free(self);
}

static void init(void *instance)
{
    ray_sensor *self = instance;
    self->ray_count = 9;
    self->spread_degrees = 180;
    self->length = is_2d(self) ? 300 : 10;
    self->collision_mask = 1;
}

static const gd_method methods[] = {
    {"sense", sense, .result = {.type = GD_TYPE(PACKED_FLOAT32_ARRAY)},
     .help = "Casts the rays now. For each, from left to right, gives the share of its length at which it hit "
             "something, or 1 if it hit nothing. Put the result in [method RLCharacter._observe]'s array."},
    {"get_rays", get_rays, .result = {.type = GD_TYPE(ARRAY)},
     .help = "The end of each ray in local space, to draw them."},
    {0},
};

/* clang-format off */
#define PROPERTIES(layers) { \
    {.value = {"ray_count", GD_TYPE(INT)}, .low = 1, .high = 1024, .offset = offsetof(ray_sensor, ray_count), \
     .set = adjust, .help = "How many rays there are, and so how many numbers [method sense] gives."}, \
    {.value = {"spread_degrees", GD_TYPE(FLOAT)}, .high = 360, .offset = offsetof(ray_sensor, spread_degrees), \
     .set = adjust, .help = "The angle from the first ray to the last. At 360 they go evenly all round."}, \
    {.value = {"length", GD_TYPE(FLOAT)}, .high = 1e6, .hint_text = ",0.01,exp", \
     .offset = offsetof(ray_sensor, length), .set = adjust, .help = "How far the rays reach."}, \
    {.value = {"collision_mask", GD_TYPE(INT)}, .hint = (layers), .offset = offsetof(ray_sensor, collision_mask), \
     .set = adjust, .help = "The physics layers that the rays hit. To tell things apart, use a sensor for each."}, \
    {.value = {"collide_with_areas", GD_TYPE(BOOL)}, .offset = offsetof(ray_sensor, collide_with_areas), \
     .set = adjust, .help = "Whether the rays hit areas as well as bodies."}, \
    {.value = {0}}}
/* clang-format on */

static const gd_property properties_2d[] = PROPERTIES(GD_HINT_2D_LAYERS);
static const gd_property properties_3d[] = PROPERTIES(GD_HINT_3D_LAYERS);

const gd_class ray_sensor_2d_class = {
    .name = "RLRaySensor2D",
    .parent = "Node2D",
    .brief = "A fan of rays that tells a character how far away things are.",
    .help = "The fan is centred on the node's +X axis. It ignores the body or area that carries it.",
    .size = sizeof(ray_sensor),
    .init = init,
    .destroy = destroy,
    .notify = notify,
    .methods = methods,
    .properties = properties_2d,
};

const gd_class ray_sensor_3d_class = {
    .name = "RLRaySensor3D",
    .parent = "Node3D",
    .brief = "A fan of rays that tells a character how far away things are.",
    .help = "The fan is level, and centred on the node's -Z axis. It ignores the body or area that carries it.",
    .size = sizeof(ray_sensor),
    .init = init,
    .destroy = destroy,
    .notify = notify,
    .methods = methods,
    .properties = properties_3d,
};
