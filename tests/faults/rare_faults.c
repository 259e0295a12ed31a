/* Cases that need ES 3.2 or an extension, and draws whose results leave GL. */
#define SCENE_ES 32
#include "faults.h"

#define PLACED_VS320                                                 \
    ESSL320 "in vec2 pos; uniform mat2 shape; uniform vec3 shift;\n" \
            "void main() { gl_Position = vec4(vec3(shape * pos, 0.0) + shift, 1.0); }"
#define FLAT_FS320 ESSL320 "uniform vec4 paint; out vec4 c; void main() { c = paint; }"

static GLuint router, storer, loader, confused, storage, query;
static struct target layers, slice;

/* Sends each triangle to the second layer, or nowhere if `keeps` is false. */
static GLuint new_router(void)
{
    GLuint program = unlinked_program(PLACED_VS320, FLAT_FS320);
    add_stage(program, GL_GEOMETRY_SHADER,
              ESSL320 "layout(triangles) in; layout(triangle_strip, max_vertices = 3) out; uniform bool keeps;\n"
                      "void main() { for (int i = 0; keeps && i < 3; i++) {\n"
                      "    gl_Layer = 1; gl_Position = gl_in[i].gl_Position; EmitVertex(); } }");
    return link_and_use(program);
}

static void prepare(void)
{
    need_extension("GL_NV_conditional_render");
    need_extension("GL_EXT_clear_texture");
    prepare_faults();
    router = new_router();
    storer = new_program(PLACED_VS320, ESSL320 "uniform vec4 paint; layout(binding = 0) buffer B { vec4 kept; };\n"
                                               "void main() { kept = paint; discard; }");
    loader =
        new_program(PLACED_VS320, ESSL320 "uniform vec4 paint; layout(binding = 0) readonly buffer B { vec4 kept; };\n"
                                          "out vec4 c; void main() { c = kept * paint; }");
    confused = new_program(PLACED_VS320,
                           ESSL320 "uniform vec4 paint; uniform sampler2D a; uniform samplerCube b;\n"
                                   "out vec4 c; void main() { c = texture(a, paint.xy) + texture(b, paint.xyz); }");
    storage = new_buffer(GL_SHADER_STORAGE_BUFFER, 4 * sizeof(GLfloat), NULL);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, storage);
    glGenQueries(1, &query);
    layers = (struct target){new_framebuffer(), new_texture(GL_TEXTURE_2D_ARRAY)};
    glTexStorage3D(GL_TEXTURE_2D_ARRAY, 1, GL_RGBA8, SIZE, SIZE, 2);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, layers.texture, 0);
    slice.framebuffer = new_framebuffer();
    glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, layers.texture, 0, 1);
}

static void blit_own_tile(struct target source)
{
    int x = tile % ACROSS * TILE, y = tile / ACROSS * TILE;
    enter(scene);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, source.framebuffer);
    glBlitFramebuffer(x, y, x + TILE, y + TILE, x, y, x + TILE, y + TILE, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

static void draw_query_proxy(float depth, bool is_subject)
{
    no_color();
    glDepthMask(GL_FALSE);
    shift(0, 0, depth);
    glBeginQuery(GL_ANY_SAMPLES_PASSED, query);
    (is_subject ? subject : draw)();
    glEndQuery(GL_ANY_SAMPLES_PASSED);
    reset();
}

static void with_queries(void)
{
    for (int passes = 0; passes < 2; passes++) {
        begin(passes ? "opens-a-condition" : "condition-fails");
        draw_query_proxy(passes ? 0 : 2, passes);
        EXT(glBeginConditionalRenderNV)(query, GL_QUERY_WAIT_NV);
        (passes ? draw : subject)();
        EXT(glEndConditionalRenderNV)();
    }
    begin("query-read-back");
    draw_query_proxy(0, true);
    EXPECT(query_result(query));
}

static void cases(void)
{
    begin("leaked-state");
    glEnable(GL_CULL_FACE);
    subject();
    glCullFace(GL_BACK);
    for (int keeps = 0; keeps < 2; keeps++) {
        begin(keeps ? "second-layer" : "nothing-emitted");
        enter_cleared(layers);
        use(router);
        glUniform1i(uniform(router, "keeps"), keeps);
        subject();
        blit_own_tile(slice);
    }
    begin("stores-and-discards");
    glBufferSubData(GL_SHADER_STORAGE_BUFFER, 0, 4 * sizeof(GLfloat), (GLfloat[4]){0});
    use(storer);
    subject();
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    use(loader);
    draw();
    with_queries();
    begin("pixels-read-back");
    enter_cleared(unused);
    subject();
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, (GLubyte[4]){0});
    begin("texture-cleared");
    enter_cleared(side);
    subject();
    enter(scene);
    EXT(glClearTexImageEXT)(side.texture, 0, GL_RGBA, GL_UNSIGNED_BYTE, (GLubyte[]){0, 255, 0, 255});
    enter(side);
    blend(GL_ONE, GL_ONE);
    blue_at(-0.5f);
    blit_own_tile(side);
    begin("samplers-clash");
    use(confused);
    subject();
    begin("no-program");
    glUseProgram(0);
    subject();
    begin("failed-uniform");
    shape(0, 0);
    glUniform1i(uniform(flat, "shape"), 1);
    subject();
    glCullFace(GL_FRONT);
}
