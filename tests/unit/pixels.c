#include "tests/unit/unit.h"

#include <math.h>

#include "common/base/memory.h"
#include "common/gl/image/formats.h"
#include "common/gl/image/pixels.h"

TEST(every_16_bit_pixel_survives_a_trip_through_floats)
{
    static const GLenum kinds[][2] = {{GL_RED, GL_HALF_FLOAT},           {GL_ALPHA, GL_UNSIGNED_SHORT},
                                      {GL_RGB, GL_UNSIGNED_SHORT_5_6_5}, {GL_RGBA, GL_UNSIGNED_SHORT_4_4_4_4},
                                      {GL_RG_INTEGER, GL_BYTE},          {GL_LUMINANCE_ALPHA, GL_UNSIGNED_BYTE}};
    static uint16_t all[1 << 16], back[1 << 16];
    static float floats[1 << 16][4];
    for (size_t i = 0; i < LENGTH(all); i++)
        all[i] = i;
    for (size_t k = 0; k < LENGTH(kinds); k++) {
        struct pixels narrow = {256, 256, kinds[k][0], kinds[k][1], all}, wide = {256, 256, GL_RGBA, GL_FLOAT, floats};
        pixels_convert(&narrow, wide.format, wide.type, floats);
        pixels_convert(&wide, narrow.format, narrow.type, back);
        for (size_t i = 0; i < LENGTH(all); i++)
            if (!isnan(floats[i][0]))
                assert_int_equal(back[i], i);
    }
}

TEST(depth_of_24_bits_survives_a_trip_through_floats)
{
    uint64_t seed = 1;
    for (int i = 0; i < 200000; i++) {
        uint32_t level = (uint32_t)random_next(&seed) >> 8, wide = level << 8 | level >> 16, packed;
        float depth;
        pixels_convert_depth(&(struct pixels){1, 1, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT, &wide}, 24, NULL, GL_FLOAT,
                             &depth);
        pixels_convert_depth(&(struct pixels){1, 1, GL_DEPTH_COMPONENT, GL_FLOAT, &depth}, 24,
                             &(struct pixels){.data = &(uint8_t){7}}, GL_UNSIGNED_INT_24_8, &packed);
        assert_int_equal(packed, level << 8 | 7);
    }
}

TEST(sampled_srgb_gives_back_its_bytes)
{
    for (int code = 0; code < 256; code++) {
        double encoded = code / 255.0;
        float texel[4] = {(float)(encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4)), 0, 0,
                          0.25f};
        pixels_encode_srgb(&(struct pixels){1, 1, GL_RGBA, GL_FLOAT, texel});
        assert_int_equal(lround(texel[0] * 255.0), code);
        assert_true(texel[3] == 0.25f);
    }
}

TEST(compressed_levels_round_up_to_whole_blocks)
{
    struct gl_format astc = gl_format_describe(GL_COMPRESSED_SRGB8_ALPHA8_ASTC_10x6, 0, 0);
    struct gl_format etc = gl_format_describe(GL_COMPRESSED_RGB8_ETC2, 0, 0);
    assert_int_equal(compressed_size(&astc, 11, 6, 3), 2 * 1 * 3 * 16);
    assert_int_equal(compressed_size(&etc, 1, 5, 1), 2 * 8);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_16_bit_pixel_survives_a_trip_through_floats),
        cmocka_unit_test(depth_of_24_bits_survives_a_trip_through_floats),
        cmocka_unit_test(sampled_srgb_gives_back_its_bytes),
        cmocka_unit_test(compressed_levels_round_up_to_whole_blocks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
