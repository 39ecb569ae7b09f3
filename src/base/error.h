/* Reporting failures. */
#ifndef WK_BASE_ERROR_H
#define WK_BASE_ERROR_H

#include <welkin/status.h>

/* Writes the message, as one line, if err is not NULL. */
void wk_error_format(wk_error *err, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* return WK_FAIL(err, WK_ERR_INPUT, "..."); a macro, so that static analysis sees the status. */
#define WK_FAIL(err, status, ...) (wk_error_format(err, __VA_ARGS__), (status))
#define WK_FAIL_MEMORY(err) WK_FAIL(err, WK_ERR_MEMORY, "out of memory")

/* Passes a failure on to the caller. */
#define WK_TRY(call)                                                                               \
    do {                                                                                           \
        const wk_status tried = (call);                                                            \
        if (tried != WK_OK)                                                                        \
            return tried;                                                                          \
    } while (0)

#endif
