/* descriptors HOW [FRAMES]: after frame 5, takes over the descriptor table in that way, opens six save files and draws
 * on. Each must end up holding exactly "SAVE\nEND\n". It prints the number that its first open() gave. */
#include "drawing.h"

#include <fcntl.h>
#include <sys/syscall.h>

enum { SAVES = 6, HIGHEST = 1100 };

static int open_save(int number)
{
    char name[16];
    snprintf(name, sizeof name, "save%d.dat", number);
    int fd = open(name, O_RDWR | O_CREAT | O_TRUNC, 0644);
    dprintf(fd, "SAVE\n");
    return fd;
}

int main(int argc, char **argv)
{
    const char *how = argv[1];
    int saves[SAVES], frames = argc > 2 ? atoi(argv[2]) : 12;
    start_drawing();
    for (int frame = 0; frame < 6; frame++)
        draw_frame();
    printf("%d\n", open("/dev/null", O_RDONLY));
    fflush(stdout);

    if (strcmp(how, "close_range") == 0)
        syscall(SYS_close_range, 3, ~0u, 0);
    else if (strcmp(how, "standard") == 0)
        closefrom(0);
    else if (strcmp(how, "closefrom") == 0 || strcmp(how, "late") == 0)
        closefrom(3);
    if (strcmp(how, "late") == 0)
        getchar();
    for (int i = 0; i < SAVES; i++)
        saves[i] = open_save(i);
    for (int fd = saves[SAVES - 1] + 1; strcmp(how, "dup2") == 0 && fd < HIGHEST; fd++)
        if (fcntl(fd, F_GETFD) >= 0)
            dup2(saves[fd % SAVES], fd);
    while (strcmp(how, "fill") == 0 && dup(saves[0]) >= 0)
        continue;

    for (int frame = 6; frame < frames; frame++) {
        draw_frame();
        usleep(frames > 12 ? 5000 : 0);
    }
    for (int i = 0; i < SAVES; i++)
        if (dprintf(saves[i], "END\n") != 4)
            return 1;
    return 0;
}
