/* Runs kernels. A device owns one buffer for each name in kernels/catalog.h.
 *
 * The first failure sticks and turns later calls into no-ops, so a stage may issue its work and ask
 * once, with wk_device_finish, how it went. */
#ifndef WK_DEVICE_DEVICE_H
#define WK_DEVICE_DEVICE_H

#include "base/room.h"

#include <stddef.h>
#include <welkin/render.h>

#define STRUCT(name)                                                                               \
    typedef struct name name;                                                                      \
    struct name
#include "kernels/catalog.h"
#include "kernels/params.h"

#define WK_MOST_VIEWS 8

#define WK_BUFFER_ENUM(slot, name) WK_BUFFER_##name = (slot),
typedef enum wk_buffer {
    WK_BUFFERS(WK_BUFFER_ENUM) WK_BUFFER_COUNT,
    /* No kernel sees these until they are swapped in: a spare for each of those, and the history
     * of each live view. */
    WK_BUFFER_SPARES = WK_BUFFER_COUNT,
    WK_BUFFER_HISTORIES = 2 * WK_BUFFER_COUNT,
    /* What a film keeps: where its rays met the ground, and both fields of light at two times. */
    WK_BUFFER_HITS = WK_BUFFER_HISTORIES + WK_MOST_VIEWS,
    WK_BUFFER_LIGHT_KEYS,
    WK_STORE_COUNT = WK_BUFFER_LIGHT_KEYS + 4,
} wk_buffer;

#define WK_KERNEL_ENUM(name, shape) WK_KERNEL_##name,
typedef enum wk_kernel {
    WK_KERNELS(WK_KERNEL_ENUM) WK_KERNEL_COUNT
} wk_kernel;

/* OpenGL guarantees no larger storage block. */
#define WK_BUFFER_MAX_WORDS (1 << 25)

#define WK_RUN_ROWS 8

typedef struct wk_device wk_device;

/* What a buffer was last filled from, and what else came of that. */
typedef struct wk_memo {
    uint64_t key;
    bool is_known;
    wk_room results;
} wk_memo;

/* Of loans.h. */
#define WK_MOST_LOANS 8
typedef struct wk_loan {
    void *memory;
    size_t bytes;
    bool is_out;
} wk_loan;

/* What a live frame needs to know from its device, and can take from the frame before. */
typedef enum wk_news {
    WK_NEWS_GROUND_SOUTH, /* of the cell under the eye */
    WK_NEWS_GROUND_NORTH,
    WK_NEWS_AIR_AT_EYE,
    WK_NEWS_COUNT
} wk_news;

/* What a back end provides; its own struct begins with this one. Sizes are in 32-bit words. A
 * run covers the rows from top, a multiple of WK_RUN_ROWS, up to end. */
struct wk_device {
    wk_status (*allocate)(wk_device *, wk_buffer, size_t words);
    void (*write)(wk_device *, wk_buffer, size_t offset, size_t words, const void *from);
    void (*read)(wk_device *, wk_buffer, size_t offset, size_t words, void *to);
    /* NULL but in a host's context. */
    void (*read_news)(wk_device *, wk_news, wk_buffer, size_t offset, size_t words, void *to);
    void (*swap)(wk_device *, wk_buffer, wk_buffer);
    wk_status (*run)(wk_device *, wk_kernel, const wk_params *, int width, int top, int end);
    wk_status (*finish)(wk_device *);
    void (*wait)(wk_device *); /* NULL if finish does that, as it does but in a host's context */
    void (*destroy)(wk_device *);

    const char *kind, *isa;
    char name[128];
    int threads;
    size_t most_words; /* in one buffer; at least WK_BUFFER_MAX_WORDS */
    size_t words[WK_STORE_COUNT];
    bool keeps_work;
    int live_view, live_frame; /* while one is drawn that follows another; else the frame is 0 */
    wk_memo memos[WK_STORE_COUNT];
    wk_loan loans[WK_MOST_LOANS];
    wk_status status;
    wk_error error;
};

wk_status wk_device_create(const wk_renderer_desc *desc, wk_device **out, wk_error *err);
void wk_device_destroy(wk_device *device);

/* The part of that which frees its memos and loans. */
void wk_device_free_records(wk_device *device);

/* Makes room for at least this many words. The contents are then undefined. */
void wk_device_reserve(wk_device *device, wk_buffer buffer, size_t words);
void wk_device_write(wk_device *device, wk_buffer buffer, size_t offset, size_t words,
                     const void *from);
/* Gives zeros after a failure. */
void wk_device_read(wk_device *device, wk_buffer buffer, size_t offset, size_t words, void *to);

/* The same, but a live frame in a host's context gets what the view's last frame asked for, and so
 * does not wait for the GPU. Each kind of news has one size. */
void wk_device_read_news(wk_device *device, wk_news news, wk_buffer buffer, size_t offset,
                         size_t words, void *to);

/* Lets two buffers change places, so that kernels which work in one leave it as it was. */
void wk_device_swap(wk_device *device, wk_buffer a, wk_buffer b);

/* Only their sizes and memos, for a device that stands in for another. */
void wk_device_swap_records(wk_device *device, wk_buffer a, wk_device *other, wk_buffer b);

/* Calls kernel(x, y) for each point of a rectangle, in no set order, and maybe twice at once for
 * points on its edge. Later calls see the results. */
void wk_device_run(wk_device *device, wk_kernel kernel, const wk_params *params, int width,
                   int height);

/* Waits for all work, and reports and clears the first failure. */
wk_status wk_device_finish(wk_device *device, wk_error *err);

/* Work is kept from frame to frame only while this is on. Each call forgets all of it. */
void wk_device_keep_work(wk_device *device, bool keeps);

/* Turns that on for another scene, and forgets all but the tables that hold for any. */
void wk_device_keep_tables(wk_device *device);

/* Whether a buffer still holds what was made from a key: a hash of all that it depends on. If so,
 * restores the results that the work also gave. If not, the caller does the work, and then calls
 * wk_device_remember with the same arguments. A size may be 0. */
bool wk_device_recall(wk_device *device, wk_buffer buffer, uint64_t key, void *results,
                      size_t size);
void wk_device_remember(wk_device *device, wk_buffer buffer, uint64_t key, const void *results,
                        size_t size);

wk_status wk_cpu_device_create(int threads, wk_device **out, wk_error *err);
wk_status wk_gl_device_create(bool allow_software, wk_device **out, wk_error *err);

#endif
