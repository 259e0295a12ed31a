#include "geometry.h"

#include <math.h>

struct vec3 vec3_mix(struct vec3 from, struct vec3 to, float amount)
{
    return vec3_add(from, vec3_scale(vec3_subtract(to, from), amount));
}

struct vec3 vec3_cross(struct vec3 a, struct vec3 b)
{
    return vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

struct vec3 vec3_normalize(struct vec3 v)
{
    float length = sqrtf(vec3_dot(v, v));
    return length > 0 ? vec3_scale(v, 1 / length) : vec3(0, 1, 0);
}

struct vec3 vec3_on_circle(float angle, float radius, float height)
{
    return vec3(radius * sinf(angle), height, radius * cosf(angle));
}

struct mat4 mat4_multiply(struct mat4 a, struct mat4 b)
{
    struct mat4 product = {{0}};
    for (int column = 0; column < 4; column++)
        for (int row = 0; row < 4; row++)
            for (int i = 0; i < 4; i++)
                product.m[column * 4 + row] += a.m[i * 4 + row] * b.m[column * 4 + i];
    return product;
}

struct mat4 mat4_place(struct vec3 position, float angle, float scale)
{
    float cosine = cosf(angle) * scale, sine = sinf(angle) * scale;
    return (struct mat4){
        {cosine, 0, -sine, 0, 0, scale, 0, 0, sine, 0, cosine, 0, position.x, position.y, position.z, 1}};
}

struct mat4 mat4_look_at(struct vec3 eye, struct vec3 target)
{
    struct vec3 back = vec3_normalize(vec3_subtract(eye, target));
    struct vec3 right = vec3_normalize(vec3_cross(vec3(0, 1, 0), back));
    struct vec3 up = vec3_cross(back, right);
    return (struct mat4){{right.x, up.x, back.x, 0, right.y, up.y, back.y, 0, right.z, up.z, back.z, 0,
                          -vec3_dot(right, eye), -vec3_dot(up, eye), -vec3_dot(back, eye), 1}};
}

struct mat4 mat4_perspective(float half_width, float half_height, float near, float far)
{
    return (struct mat4){{[0] = 1 / half_width,
                          [5] = 1 / half_height,
                          [10] = (far + near) / (near - far),
                          [11] = -1,
                          [14] = 2 * far * near / (near - far)}};
}

struct mat4 mat4_orthographic(float half_width, float half_height, float far)
{
    return (struct mat4){{[0] = 1 / half_width, [5] = 1 / half_height, [10] = -2 / far, [14] = -1, [15] = 1}};
}
