/* All pack and unpack parameters set once, applied to client memory of the exact size and to pack and unpack buffers.
 */
#define SCENE_ES 30
#include "scene_show.h"

/* Unpacking: rows of 7 RGB texels padded to 24 bytes, 6 rows an image, skipping 1 image, 2 rows and 3 texels. */
enum { ROW = 24, IMAGE = 6 * ROW, SKIP_2D = 2 * ROW + 3 * 3, SPAN = 2 * ROW + 4 * 3 };
/* Packing: rows of 9 RGBA pixels padded to 40 bytes, skipping 1 row and 2 pixels. */
enum { PACK_ROW = 40, PACK_SKIP = PACK_ROW + 2 * 4, PACK_SIZE = PACK_SKIP + 3 * PACK_ROW + 5 * 4 };
static GLuint flat, volume, from_buffer, transfer;

static void setup(void)
{
    static const GLint parameters[][2] = {
        {GL_UNPACK_ALIGNMENT, 8}, {GL_UNPACK_ROW_LENGTH, 7},  {GL_UNPACK_IMAGE_HEIGHT, 6}, {GL_UNPACK_SKIP_IMAGES, 1},
        {GL_UNPACK_SKIP_ROWS, 2}, {GL_UNPACK_SKIP_PIXELS, 3}, {GL_PACK_ALIGNMENT, 8},      {GL_PACK_ROW_LENGTH, 9},
        {GL_PACK_SKIP_ROWS, 1},   {GL_PACK_SKIP_PIXELS, 2},
    };
    new_quad();
    flat = new_texture(GL_TEXTURE_2D);
    noise_level(GL_TEXTURE_2D, 0, GL_RGB, 8, 1);
    from_buffer = new_texture(GL_TEXTURE_2D);
    noise_level(GL_TEXTURE_2D, 0, GL_RGBA, 8, 2);
    volume = new_texture(GL_TEXTURE_3D);
    transfer = new_buffer(GL_PIXEL_PACK_BUFFER, 512, exact_noise(512, 3));
    for (int i = 0; i < COUNT(parameters); i++)
        glPixelStorei(parameters[i][0], parameters[i][1]);
}

static void frame(int n)
{
    clear();
    glBindTexture(GL_TEXTURE_2D, flat);
    glTexSubImage2D(GL_TEXTURE_2D, 0, n % 4, n, 4, 3, GL_RGB, GL_UNSIGNED_BYTE, exact_noise(SKIP_2D + SPAN, 10 + n));
    show_tile(GL_TEXTURE_2D, flat, SHOW_COLOUR, 1, 0);
    glTexImage3D(GL_TEXTURE_3D, 0, GL_RGB8, 4, 3, 2, 0, GL_RGB, GL_UNSIGNED_BYTE,
                 exact_noise(2 * IMAGE + SKIP_2D + SPAN, 20 + n));
    show_tile(GL_TEXTURE_3D, volume, SHOW_COLOUR, 2, 1);

    /* The pack buffer is still bound from the frame before, and holds what that frame read. */
    glReadPixels(2 * n, 2, 5, 2, GL_RGBA, GL_UNSIGNED_BYTE, OFFSET(32 + n % 2 * 2 * PACK_ROW));
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, transfer);
    glBindTexture(GL_TEXTURE_2D, from_buffer);
    glTexSubImage2D(GL_TEXTURE_2D, 0, n % 2 * 4, 1, 4, 6, GL_RGBA, GL_UNSIGNED_BYTE, OFFSET(4));
    glTexSubImage3D(GL_TEXTURE_3D, 0, 0, 0, 1, 4, 3, 1, GL_RGB, GL_UNSIGNED_BYTE, OFFSET(n));
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    show_tile(GL_TEXTURE_2D, from_buffer, SHOW_COLOUR, 1, 2);
    show_tile(GL_TEXTURE_3D, volume, SHOW_COLOUR, 2, 3);

    /* Reading into memory leaves the skipped bytes alone. */
    GLubyte *pixels = exact_memory(PACK_SIZE);
    memset(pixels, 0x5a, PACK_SIZE);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    glReadPixels(1, 1, 5, 4, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    EXPECT(pixels[PACK_SKIP - 1] == 0x5a && pixels[PACK_SKIP + 3] == 255 && pixels[PACK_SKIP + 5 * 4] == 0x5a);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, transfer);
}
