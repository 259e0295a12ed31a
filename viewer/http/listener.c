#include "viewer/http/listener.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

#include "common/base/memory.h"
#include "common/options/settings.h"

#define LOOPBACK "127.0.0.1"

/* Splits HOST, HOST:PORT or [IPV6]:PORT. Returns the port's text, or NULL. */
static const char *split_host(const char *text, char host[NI_MAXHOST])
{
    const char *bracket = *text == '[' ? strchr(text, ']') : NULL, *colon = strchr(bracket ?: text, ':');
    if (colon && strchr(colon + 1, ':'))
        colon = NULL;
    const char *start = text + (bracket != NULL), *end = bracket ?: colon ?: text + strlen(text);
    snprintf(host, NI_MAXHOST, "%.*s", (int)(end - start), start);
    return colon ? colon + 1 : NULL;
}

static bool local_name(int socket, char host[NI_MAXHOST], char port[NI_MAXSERV])
{
    struct sockaddr_storage address;
    socklen_t size = sizeof address;
    return getsockname(socket, (struct sockaddr *)&address, &size) == 0 &&
           getnameinfo((struct sockaddr *)&address, size, host, NI_MAXHOST, port, NI_MAXSERV,
                       NI_NUMERICHOST | NI_NUMERICSERV) == 0;
}

static bool bind_to(struct listener *listener, uint64_t port, struct error *error)
{
    char service[NI_MAXSERV];
    struct addrinfo *found;
    snprintf(service, sizeof service, "%d", (int)port);
    int cause = getaddrinfo(listener->name, service, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found);
    if (cause)
        return fail(error, "--listen: %s: %s; give an address of this machine", listener->name, gai_strerror(cause));
    listener->socket = socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    setsockopt(listener->socket, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    bool listens =
        (bind(listener->socket, found->ai_addr, found->ai_addrlen) == 0 && listen(listener->socket, SOMAXCONN) == 0) ||
        fail(error, "cannot listen on %s, port %s: %s; choose another with --listen", listener->name, service,
             strerror(errno));
    freeaddrinfo(found);
    return listens;
}

static bool make_token(char token[TOKEN_LENGTH + 1], struct error *error)
{
    uint8_t random[TOKEN_LENGTH / 2];
    if (getrandom(random, sizeof random, 0) != sizeof random)
        return fail(error, "cannot make a token: %s", strerror(errno));
    for (size_t i = 0; i < sizeof random; i++)
        snprintf(token + 2 * i, 3, "%02x", random[i]);
    return true;
}

bool listener_open(struct listener *listener, const char *address, struct error *error)
{
    *listener = (struct listener){.socket = -1};
    uint64_t port = 0;
    if (address && !parse_count(address, &port, error)) {
        const char *port_text = split_host(address + strspn(address, " "), listener->name);
        listener->name[strcspn(listener->name, " ")] = '\0';
        if (port_text && !parse_count(port_text, &port, error))
            return fail(error, "--listen: '%s' is not a port; write HOST:PORT, such as 0.0.0.0:8080", port_text);
    }
    if (port > UINT16_MAX)
        return fail(error, "--listen: a port is at most %d", UINT16_MAX);
    if (!listener->name[0])
        snprintf(listener->name, sizeof listener->name, LOOPBACK);
    char bound[NI_MAXHOST] = "", service[NI_MAXSERV] = "";
    if (!bind_to(listener, port, error) || !make_token(listener->token, error) || !make_token(listener->ticket, error))
        return false;
    local_name(listener->socket, bound, service);
    listener->is_loopback = strncmp(bound, "127.", strlen("127.")) == 0 || strcmp(bound, "::1") == 0;
    if (strcmp(bound, "0.0.0.0") == 0 || strcmp(bound, "::") == 0)
        gethostname(listener->name, sizeof listener->name);
    AUTO_FREE char *origin =
        text_format(strchr(listener->name, ':') ? "http://[%s]:%s" : "http://%s:%s", listener->name, service);
    listener->url = text_format("%s/%s/", origin, listener->token);
    listener->ticket_url = text_format("%s/%s", origin, listener->ticket);
    return true;
}

void listener_close(struct listener *listener)
{
    if (listener->socket >= 0)
        close(listener->socket);
    free(listener->url);
    free(listener->ticket_url);
}

const char *listener_strip_token(const struct listener *listener, const char *path)
{
    if (*path++ != '/' || strlen(path) < TOKEN_LENGTH)
        return NULL;
    /* In constant time, so that the answer's delay tells nothing of the token. */
    int difference = 0;
    for (int i = 0; i < TOKEN_LENGTH; i++)
        difference |= path[i] ^ listener->token[i];
    return difference ? NULL : path + TOKEN_LENGTH;
}

/* Finds the connection's other end in the kernel's tables of this machine's sockets. */
static bool comes_from_own_user(int connection)
{
    struct sockaddr_in6 ours = {0}, theirs = {0};
    if (getsockname(connection, (struct sockaddr *)&ours, &(socklen_t){sizeof ours}) != 0 ||
        getpeername(connection, (struct sockaddr *)&theirs, &(socklen_t){sizeof theirs}) != 0)
        return false;
    /* The port lies at the same place in an IPv4 address. State 01 is "established". */
    char ports[32], found[32], line[256], local[8], remote[8], state[4], user[16], own_user[16];
    snprintf(ports, sizeof ports, "%04X %04X 01", ntohs(theirs.sin6_port), ntohs(ours.sin6_port));
    snprintf(own_user, sizeof own_user, "%u", geteuid());
    int own = 0, foreign = 0;
    for (int version = 0; version < 2; version++) {
        FILE *table = fopen(version ? "/proc/net/tcp6" : "/proc/net/tcp", "re");
        while (table && fgets(line, sizeof line, table)) {
            if (sscanf(line, "%*s %*[^:]:%7s %*[^:]:%7s %3s %*s %*s %*s %15s", local, remote, state, user) != 4)
                continue;
            snprintf(found, sizeof found, "%s %s %s", local, remote, state);
            if (strcmp(found, ports) == 0)
                ++*(strcmp(user, own_user) == 0 ? &own : &foreign);
        }
        if (table)
            fclose(table);
    }
    return own == 1 && foreign == 0;
}

bool listener_takes_ticket(const struct listener *listener, int connection, const char *path)
{
    return *path == '/' && strcmp(path + 1, listener->ticket) == 0 && comes_from_own_user(connection);
}

bool listener_is_own_host(const struct listener *listener, int connection, const char *host)
{
    char asked[NI_MAXHOST], reached[NI_MAXHOST] = "", port[NI_MAXSERV], on_link[NI_MAXHOST + sizeof ".local"];
    split_host(host, asked);
    local_name(connection, reached, port);
    snprintf(on_link, sizeof on_link, listener->is_loopback ? "%s" : "%s.local", listener->name);
    /* An IPv6 socket names an IPv4 address as ::ffff:1.2.3.4. */
    const char *plain = strchr(reached, '.') && strchr(reached, ':') ? strrchr(reached, ':') + 1 : reached;
    const char *names[] = {"localhost", LOOPBACK, "::1", listener->name, on_link, plain};
    for (size_t i = 0; i < LENGTH(names); i++)
        if (asked[0] && strcasecmp(asked, names[i]) == 0)
            return true;
    return false;
}
