/* Working memory for the host's side of a stage. While a device keeps its work it keeps this too,
 * so that a steady frame allocates nothing. */
#ifndef WK_DEVICE_LOANS_H
#define WK_DEVICE_LOANS_H

#include "device/device.h"

/* As malloc and calloc. At most WK_MOST_LOANS may be out at once. */
void *wk_device_borrow(wk_device *device, size_t bytes);
void *wk_device_borrow_zeros(wk_device *device, size_t bytes);

/* Accepts NULL. */
void wk_device_give_back(wk_device *device, const void *loan);

#endif
