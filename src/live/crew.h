/* Runs a long job a slice at a time. The job has a thread of its own, but whatever it asks of its
 * device, or of the user's callbacks, waits for the renderer's thread to do it within a frame. Its
 * device is a stand-in, whose buffers are the real one's spares. */
#ifndef WK_LIVE_CREW_H
#define WK_LIVE_CREW_H

#include "device/device.h"

typedef struct wk_crew wk_crew;
typedef wk_status (*wk_task)(void *context, wk_error *err);

/* The thread starts with the first job. */
wk_status wk_crew_create(wk_device *device, wk_crew **out, wk_error *err);

/* Calls off any job. Accepts NULL. */
void wk_crew_destroy(wk_crew *crew);

wk_device *wk_crew_device(wk_crew *crew);

/* There must be no other job. */
wk_status wk_crew_start(wk_crew *crew, wk_task job, void *context, wk_error *err);

/* From within the job: has the renderer's thread run a task. It fails if the job was called off. */
wk_status wk_crew_ask(wk_crew *crew, wk_task errand, void *context, wk_error *err);

/* Does what the job asks until it is done, or for about this long; INFINITY is allowed. Adds the
 * time that this takes the device to *spent_ms. Gives the job's own status once it is done. */
wk_status wk_crew_serve(wk_crew *crew, double ms, double *spent_ms, wk_error *err);

/* Lets the job fail at its next request, and waits for that. */
void wk_crew_call_off(wk_crew *crew);

#endif
