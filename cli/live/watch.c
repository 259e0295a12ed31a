/* A live dashboard in the terminal. */
#include <math.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "cli/core/output.h"
#include "cli/live/steering.h"
#include "common/base/clock.h"
#include "common/stats/samples.h"

enum { HISTORY = 512, GRAPH_ROWS = 2, AXIS_COLUMNS = 10, MOST_JSON_FRAMES = 100000 };
#define REDRAW_S 0.2

struct dashboard {
    struct reply latest;
    double ms[MEASURE_COUNT][HISTORY];        /* NAN where unknown */
    uint64_t frames, frames_until_last_bound; /* up to the latest whose GPU time is only an upper bound */
    int64_t heard_ns, drawn_ns;
};

/* Copies the latest values, oldest first, and returns how many there are. */
static int recent(const struct dashboard *board, enum measure measure, int most, double *values)
{
    int count = (int)MIN(board->frames, (uint64_t)most);
    for (int i = 0; i < count; i++)
        values[i] = board->ms[measure][(board->frames - count + i) % HISTORY];
    return count;
}

static void print_graph(const struct dashboard *board, enum measure measure, int columns, double top)
{
    static const char *const eighths[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    double values[HISTORY], known[HISTORY];
    int count = recent(board, measure, columns, values), known_count = 0;
    for (int i = 0; i < count; i++)
        if (!isnan(values[i]))
            known[known_count++] = values[i];
    double median = median_of(known, known_count);
    bool is_gpu = measure == MEASURE_GPU, has_bounds = is_gpu && board->frames - count < board->frames_until_last_bound;
    enum gpu_note note = is_gpu ? board->latest.gpu_note % GPU_NOTE_COUNT : GPU_NOTE_NONE;
    if (known_count)
        printf("%-5s median %.2f ms, slowest %.2f ms%s\033[K\n", measure_names[measure], median, known[known_count - 1],
               has_bounds ? " (upper bounds)" : "");
    else
        printf("%-5s unknown%s%s\033[K\n", measure_names[measure], note ? ": " : "", gpu_notes[note].text);
    for (int row = GRAPH_ROWS - 1; row >= 0; row--) {
        printf(row == GRAPH_ROWS - 1 ? "%8.2f ┤" : "         │", top);
        for (int i = 0; i < count; i++) {
            double level = isnan(values[i]) ? 0 : ceil(values[i] / top * GRAPH_ROWS * 8) - row * 8;
            fputs(eighths[(int)fmax(0, fmin(8, level))], stdout);
        }
        printf("\033[K\n");
    }
}

static void draw(struct dashboard *board, pid_t pid)
{
    const struct reply *latest = &board->latest;
    struct winsize size = {0};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
    int columns = (int)fmax(1, fmin(HISTORY, (size.ws_col ?: 80) - AXIS_COLUMNS - 1));
    double values[HISTORY], top = 0.01, silent_s = seconds_since(board->heard_ns);
    for (int i = recent(board, MEASURE_FRAME, columns, values); i-- > 0;)
        top = fmax(top, values[i]);

    AUTO_JSON cJSON *status = control_describe_status(pid, latest);
    print_from(status, "\033[H%.*s\033[K\nframe {frame}", columns, printable(json_string(status, "command")));
    if (silent_s > 1)
        printf(" (no frame for %.0f s)", silent_s);
    else if (latest->fps > 0)
        printf(", %.1f fps", latest->fps);
    printf(", overrides: ");
    print_overrides(status);
    print_from(status,
               "\033[K\n{draws} draws, {primitives} primitives, {state_changes} state changes, %.1f KiB "
               "uploaded\033[K\n\033[K\n",
               (double)latest->upload_bytes / 1024);
    for (enum measure measure = MEASURE_FRAME; measure < MEASURE_COUNT; measure++)
        print_graph(board, measure, columns, top);
    printf("\033[K\nCtrl-C stops watching; the program keeps running.\033[J");
    fflush(stdout);
    board->drawn_ns = clock_now_ns();
}

static void print_row(const struct reply *reply)
{
    printf("frame %llu", (unsigned long long)reply->frame);
    for (int i = 0; i < MEASURE_COUNT; i++)
        if (reply->ns[i] >= 0)
            printf("  %s %.3f", measure_keys[i], ns_to_ms(reply->ns[i]));
    if (reply->gpu_note)
        printf("  gpu_note %s", gpu_notes[reply->gpu_note % GPU_NOTE_COUNT].name);
    printf("  draws %llu\n", (unsigned long long)reply->draws);
    fflush(stdout);
}

/* Draws the dashboard, or without a terminal prints a line for each frame, or with --json adds each to `rows`.
 * Returns false if the program stopped answering. */
static bool follow(struct control *control, struct dashboard *board, uint64_t wanted, cJSON *rows, struct error *error)
{
    bool on_screen = !rows && isatty(STDOUT_FILENO), heard = true;
    if (on_screen) {
        control->timeout_s = REDRAW_S;
        printf("\033[?1049h\033[?25l");
    }
    while (board->frames < wanted && !interrupted) {
        struct reply reply;
        if ((heard = control_receive(control, &reply, error))) {
            for (int i = 0; i < MEASURE_COUNT; i++)
                board->ms[i][board->frames % HISTORY] = reply.ns[i] < 0 ? NAN : ns_to_ms(reply.ns[i]);
            board->latest = reply;
            board->frames++;
            if (reply.gpu_note == GPU_NOTE_UPPER_BOUND)
                board->frames_until_last_bound = board->frames;
            board->heard_ns = clock_now_ns();
        } else if (!on_screen || !control->timed_out) {
            break;
        }
        if (rows)
            cJSON_AddItemToArray(rows, control_describe_frame(&reply));
        else if (!on_screen)
            print_row(&reply);
        else if (seconds_since(board->drawn_ns) >= REDRAW_S)
            draw(board, control->pid);
    }
    if (on_screen)
        printf("\033[?25h\033[?1049l");
    fflush(stdout);
    if (control->ended)
        message("%s", error->text);
    return heard || interrupted || control->ended;
}

static int watch(const struct arguments *arguments)
{
    static struct dashboard board;
    AUTO(control_close) struct control control = {.fd = -1};
    struct error error;
    uint64_t wanted = arguments->json ? MOST_JSON_FRAMES : UINT64_MAX;
    bool done = option_count(arguments, "frames", &wanted, &error) && connect_to_pid(arguments, &control, &error) &&
                control_ask(&control, (struct request){.type = REQUEST_WATCH}, &board.latest, &error);
    AUTO_JSON cJSON *status = done ? control_describe_status(control.pid, &board.latest) : NULL;
    if (done) {
        catch_interrupt(SIGINT);
        catch_interrupt(SIGTERM);
        board.heard_ns = clock_now_ns();
        done =
            follow(&control, &board, wanted, arguments->json ? cJSON_AddArrayToObject(status, "frames") : NULL, &error);
    }
    if (done && arguments->json)
        print_json(status);
    return done ? EXIT_DONE : print_failure(arguments->json, &error);
}

const struct command watch_command = {
    .name = "watch",
    .summary = "Show a running program's frame times as they come",
    .operands = TAKES_NOTHING,
    .run = watch,
    .options = {PID_OPTIONS, {"frames", 0, "N", "stop watching after N frames"}},
};
