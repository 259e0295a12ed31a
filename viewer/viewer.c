#include <sys/stat.h>

#include "common/base/clock.h"
#include "common/base/thread.h"
#include "viewer/captures/worker.h"
#include "viewer/http/server.h"
#include "viewer/parts.h"

/* How often we read the programs' frames: before a socket's buffer fills up, but seldom enough not to slow them. */
#define TICK_NS (20 * NS_PER_MS)

struct viewer *viewer_create(const struct viewer_settings *settings, struct error *error)
{
    struct viewer *viewer = NEW(struct viewer);
    *viewer = (struct viewer){.settings = *settings,
                              .open_files = {.settings = &viewer->settings, .lock = PTHREAD_MUTEX_INITIALIZER},
                              .links.lock = PTHREAD_MUTEX_INITIALIZER,
                              .started.lock = PTHREAD_MUTEX_INITIALIZER};
    bool ready = listener_open(&viewer->listener, settings->listen, error);
    for (const char *const *path = settings->paths; ready && *path; path++) {
        struct stat status;
        bool is_folder = stat(*path, &status) == 0 && S_ISDIR(status.st_mode);
        ready = is_folder ? open_files_add_folder(&viewer->open_files, *path, error)
                          : open_files_add_checked(&viewer->open_files, *path, error);
        viewer->opens_capture = !is_folder && viewer->open_files.files.count == 1;
    }
    if (ready)
        return viewer;
    viewer_destroy(viewer);
    return NULL;
}

int viewer_destroy(struct viewer *viewer)
{
    if (!viewer)
        return 0;
    listener_close(&viewer->listener);
    open_files_finish(&viewer->open_files);
    links_finish(&viewer->links);
    int status = started_finish(&viewer->started);
    free(viewer);
    return status;
}

const char *viewer_url(const struct viewer *viewer)
{
    return viewer->listener.url;
}

const char *viewer_browser_url(const struct viewer *viewer)
{
    return viewer->listener.ticket_url;
}

bool viewer_start_program(struct viewer *viewer, struct launch *launch, struct error *error)
{
    return started_launch(&viewer->started, launch, viewer->listener.socket, error);
}

bool viewer_serve(struct viewer *viewer, struct error *error)
{
    sigset_t ending = SIGNAL_SET(SIGINT, SIGTERM, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &ending, NULL);
    if (viewer->opens_capture)
        open_file_warm_up(viewer->open_files.files.items[0]);
    struct server *server = server_start(&viewer->listener, routes_answer, viewer, error);
    while (server && sigtimedwait(&ending, NULL, &(struct timespec){.tv_nsec = TICK_NS}) < 0) {
        links_listen(&viewer->links);
        open_files_stop_idle_workers(&viewer->open_files);
    }
    bool served = server != NULL;
    workers_abandon();
    links_hang_up(&viewer->links);
    server_stop(server);
    return served;
}
