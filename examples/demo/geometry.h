/* Vectors and column-major matrices. */
#pragma once

#define TAU 6.2831853f

struct vec3 {
    float x, y, z;
};

struct mat4 {
    float m[16];
};

static inline struct vec3 vec3(float x, float y, float z)
{
    return (struct vec3){x, y, z};
}

static inline struct vec3 vec3_add(struct vec3 a, struct vec3 b)
{
    return vec3(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline struct vec3 vec3_subtract(struct vec3 a, struct vec3 b)
{
    return vec3(a.x - b.x, a.y - b.y, a.z - b.z);
}

static inline struct vec3 vec3_scale(struct vec3 v, float factor)
{
    return vec3(v.x * factor, v.y * factor, v.z * factor);
}

static inline float vec3_dot(struct vec3 a, struct vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

struct vec3 vec3_mix(struct vec3 from, struct vec3 to, float amount);
struct vec3 vec3_cross(struct vec3 a, struct vec3 b);
struct vec3 vec3_normalize(struct vec3 v);

/* A point on a level circle around the y axis. */
struct vec3 vec3_on_circle(float angle, float radius, float height);

struct mat4 mat4_multiply(struct mat4 a, struct mat4 b);

/* Scales, turns around the y axis, then moves. */
struct mat4 mat4_place(struct vec3 position, float angle, float scale);

struct mat4 mat4_look_at(struct vec3 eye, struct vec3 target);
struct mat4 mat4_perspective(float half_width, float half_height, float near, float far); /* sizes at distance 1 */
struct mat4 mat4_orthographic(float half_width, float half_height, float far);
