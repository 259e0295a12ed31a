/* A plug-in of an ES program that supplies a function of desktop OpenGL itself, as ported code does. */
#include <stdio.h>

void glClearDepth(double depth)
{
    printf("the plug-in's glClearDepth(%g)\n", depth);
}

void plug_in_draw(void)
{
    glClearDepth(0.5);
}
