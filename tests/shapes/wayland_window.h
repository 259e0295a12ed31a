/* A top-level Wayland surface. */
#pragma once

#include "check.h"

#include <stdbool.h>
#include <string.h>
#include <wayland-client.h>
#include <wayland-egl.h>

/* The least of xdg-shell that shows a window, spelled out so that the shape builds without wayland-scanner. */
enum { BASE_GET_SURFACE = 2, BASE_PONG = 3, SURFACE_GET_TOPLEVEL = 1, SURFACE_ACK_CONFIGURE = 4 };

static const struct wl_interface *untyped[4];
static const struct wl_message base_requests[] = {
    [BASE_GET_SURFACE] = {"get_xdg_surface", "no", untyped}, [BASE_PONG] = {"pong", "u", untyped}};
static const struct wl_message base_events[] = {{"ping", "u", untyped}};
static const struct wl_message surface_requests[] = {
    [SURFACE_GET_TOPLEVEL] = {"get_toplevel", "n", untyped}, [SURFACE_ACK_CONFIGURE] = {"ack_configure", "u", untyped}};
static const struct wl_message surface_events[] = {{"configure", "u", untyped}};
static const struct wl_message toplevel_events[] = {{"configure", "iia", untyped}, {"close", "", untyped}};
static const struct wl_interface base_interface = {"xdg_wm_base", 1, 4, base_requests, 1, base_events};
static const struct wl_interface surface_interface = {"xdg_surface", 1, 5, surface_requests, 1, surface_events};
static const struct wl_interface toplevel_interface = {"xdg_toplevel", 1, 0, NULL, 2, toplevel_events};

static struct wl_compositor *compositor;
static struct wl_proxy *base;
static bool configured;

static void on_ping(void *data, struct wl_proxy *proxy, uint32_t serial)
{
    (void)data;
    wl_proxy_marshal(proxy, BASE_PONG, serial);
}

static void on_configure(void *data, struct wl_proxy *proxy, uint32_t serial)
{
    (void)data;
    wl_proxy_marshal(proxy, SURFACE_ACK_CONFIGURE, serial);
    configured = true;
}

static void on_global(void *data, struct wl_registry *registry, uint32_t name, const char *interface, uint32_t version)
{
    (void)data;
    (void)version;
    if (strcmp(interface, wl_compositor_interface.name) == 0)
        compositor = wl_registry_bind(registry, name, &wl_compositor_interface, 1);
    if (strcmp(interface, base_interface.name) == 0)
        base = wl_registry_bind(registry, name, &base_interface, 1);
}

static void on_global_remove(void *data, struct wl_registry *registry, uint32_t name)
{
    (void)data;
    (void)registry;
    (void)name;
}

static inline struct wl_surface *create_toplevel(struct wl_display *server)
{
    static const struct wl_registry_listener registry_listener = {on_global, on_global_remove};
    static void (*base_listener)(void) = (void (*)(void))on_ping;
    static void (*surface_listener)(void) = (void (*)(void))on_configure;

    wl_registry_add_listener(wl_display_get_registry(server), &registry_listener, NULL);
    wl_display_roundtrip(server);
    NEED(compositor && base, "a compositor with xdg-shell");
    wl_proxy_add_listener(base, &base_listener, NULL);

    struct wl_surface *surface = wl_compositor_create_surface(compositor);
    struct wl_proxy *role = wl_proxy_marshal_constructor(base, BASE_GET_SURFACE, &surface_interface, NULL, surface);
    wl_proxy_add_listener(role, &surface_listener, NULL);
    wl_proxy_marshal_constructor(role, SURFACE_GET_TOPLEVEL, &toplevel_interface, NULL);
    wl_surface_commit(surface);
    while (!configured)
        CHECK(wl_display_dispatch(server) >= 0, "the compositor hung up");
    return surface;
}
