/* RLRaySensor2D and RLRaySensor3D: a fan of rays. */
#ifndef RAY_SENSOR_H
#define RAY_SENSOR_H

#include "engine/class.h"

extern const gd_class ray_sensor_2d_class, ray_sensor_3d_class;

#endif
