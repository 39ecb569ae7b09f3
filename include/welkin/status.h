/* How calls fail. The library never prints and never exits. */
#ifndef WELKIN_STATUS_H
#define WELKIN_STATUS_H

#ifdef __cplusplus
#define WK_API extern "C" __attribute__((visibility("default")))
#else
#define WK_API __attribute__((visibility("default")))
#endif

typedef enum wk_status {
    WK_OK = 0,
    WK_ERR_ARGUMENT, /* an unknown option, or a value that it cannot take */
    WK_ERR_INPUT,    /* data that cannot be read, or that does not fit the scene */
    WK_ERR_OUTPUT,   /* a file that cannot be written */
    WK_ERR_MEMORY,
    WK_ERR_DEVICE,
} wk_status;

/* Caller-owned; written only on failure. Every call accepts NULL for it. */
typedef struct wk_error {
    char message[512]; /* one line: "fov is 200; expected 0.1 to 170 degrees" */
} wk_error;

#endif
