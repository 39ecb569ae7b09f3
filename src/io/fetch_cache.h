/* Replies kept on disk. A cache that cannot be read or written is no fault, only slower. */
#ifndef WK_IO_FETCH_CACHE_H
#define WK_IO_FETCH_CACHE_H

#include "io/fetch.h"

/* Finds a fresh reply to this very request, or cuts its range from one to the whole address. */
bool wk_cache_find(const wk_request *request, wk_reply *reply);

void wk_cache_keep(const wk_request *request, const wk_reply *reply);

/* Removes the oldest replies until the rest take no more than this. */
void wk_cache_trim(double most_bytes);

#endif
