/* buffered [hang | crash | draw]: draws for ever, and writes a line for each frame to a file of each kind of buffered
 * stream. One thread blocks in reading a stream, and another works until an exit handler stops it. That handler then
 * writes handler.txt, and may go on to hang, crash or draw. */
#include <EGL/egl.h>
#include <GLES2/gl2.h>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <memory>
#include <string>
#include <thread>
#include <unistd.h>

static std::ofstream global_file("global.txt");
static std::string last_act;
static std::atomic<bool> stops;
static std::thread *worker;
static EGLDisplay display;
static EGLSurface surface;

static void draw_frame()
{
    glClear(GL_COLOR_BUFFER_BIT);
    eglSwapBuffers(display, surface);
}

static void at_exit()
{
    stops = true;
    worker->join();
    std::fputs("saved\n", std::fopen("handler.txt", "w"));
    if (last_act == "crash")
        std::abort();
    for (int frame = 0; last_act == "draw" && frame < 3; frame++)
        draw_frame();
    while (last_act == "hang")
        pause();
}

int main(int argc, char **argv)
{
    const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_ES2_BIT, EGL_NONE};
    const EGLint size[] = {EGL_WIDTH, 16, EGL_HEIGHT, 16, EGL_NONE}, es2[] = {EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE};
    EGLConfig config;
    EGLint count;
    int ends[2];
    display = eglGetDisplay(EGL_DEFAULT_DISPLAY);
    if (!eglInitialize(display, nullptr, nullptr) || !eglChooseConfig(display, wanted, &config, 1, &count) ||
        pipe(ends))
        return 2;
    surface = eglCreatePbufferSurface(display, config, size);
    eglMakeCurrent(display, surface, surface, eglCreateContext(display, config, EGL_NO_CONTEXT, es2));

    last_act = argc > 1 ? argv[1] : "";
    std::ios::sync_with_stdio(false);
    std::FILE *stdio_file = std::fopen("stdio.txt", "w"), *silent = fdopen(ends[0], "r");
    std::ofstream local_file("local.txt");
    auto heap_file = std::make_unique<std::ofstream>("heap.txt");
    std::thread([silent] { std::fgetc(silent); }).detach();
    worker = new std::thread([] {
        while (!stops)
            usleep(1000);
    });
    std::atexit(at_exit);
    for (int frame = 0;; frame++) {
        std::fprintf(stdio_file, "%d\n", frame);
        for (std::ostream *stream :
             std::initializer_list<std::ostream *>{&global_file, &local_file, &*heap_file, &std::cout})
            *stream << frame << '\n';
        draw_frame();
    }
}
