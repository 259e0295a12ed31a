/* Needs EGL's types; see egl_dispatch.h. */
#pragma once

#define EGL_FUNCTIONS(X)                          \
    X(BindAPI, BINDAPI)                           \
    X(ChooseConfig, CHOOSECONFIG)                 \
    X(ClientWaitSyncKHR, CLIENTWAITSYNCKHR)       \
    X(CreateContext, CREATECONTEXT)               \
    X(CreateImageKHR, CREATEIMAGEKHR)             \
    X(CreatePbufferSurface, CREATEPBUFFERSURFACE) \
    X(CreateSyncKHR, CREATESYNCKHR)               \
    X(DestroyContext, DESTROYCONTEXT)             \
    X(DestroyImageKHR, DESTROYIMAGEKHR)           \
    X(DestroySurface, DESTROYSURFACE)             \
    X(DestroySyncKHR, DESTROYSYNCKHR)             \
    X(GetConfigAttrib, GETCONFIGATTRIB)           \
    X(GetConfigs, GETCONFIGS)                     \
    X(GetCurrentContext, GETCURRENTCONTEXT)       \
    X(GetCurrentDisplay, GETCURRENTDISPLAY)       \
    X(GetCurrentSurface, GETCURRENTSURFACE)       \
    X(GetError, GETERROR)                         \
    X(GetProcAddress, GETPROCADDRESS)             \
    X(MakeCurrent, MAKECURRENT)                   \
    X(QueryAPI, QUERYAPI)                         \
    X(QueryContext, QUERYCONTEXT)                 \
    X(QueryString, QUERYSTRING)                   \
    X(QuerySurface, QUERYSURFACE)                 \
    X(SwapBuffers, SWAPBUFFERS)                   \
    X(SwapInterval, SWAPINTERVAL)

struct egl_dispatch {
#define EGL_MEMBER(name, type) PFNEGL##type##PROC name; // NOLINT(bugprone-macro-parentheses): a declaration
    EGL_FUNCTIONS(EGL_MEMBER)
#undef EGL_MEMBER
};
