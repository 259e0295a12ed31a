/* Included before a scene's source, this hands what would end the process or the driver to scene_runner.c. */
#pragma once

#include <stdlib.h>

void runner_exit(int status);

#define exit runner_exit
#define eglCreateContext runner_create_context
#define eglCreatePbufferSurface runner_create_pbuffer
#define eglSwapBuffers runner_swap
#define eglTerminate runner_terminate
