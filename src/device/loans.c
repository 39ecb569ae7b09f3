#include "device/loans.h"

#include <stdlib.h>
#include <string.h>

void *wk_device_borrow(wk_device *device, size_t bytes)
{
    for (wk_loan *loan = device->loans; loan < device->loans + WK_MOST_LOANS; loan++) {
        if (loan->is_out)
            continue;
        if (loan->bytes <= bytes) {
            free(loan->memory);
            loan->bytes = bytes + bytes / 4 + 1;
            loan->memory = malloc(loan->bytes);
        }
        loan->is_out = loan->memory != NULL;
        loan->bytes *= loan->is_out;
        return loan->memory;
    }
    return NULL;
}

void *wk_device_borrow_zeros(wk_device *device, size_t bytes)
{
    void *memory = wk_device_borrow(device, bytes);
    return memory ? memset(memory, 0, bytes) : NULL;
}

void wk_device_give_back(wk_device *device, const void *loan)
{
    for (wk_loan *each = device->loans; loan && each < device->loans + WK_MOST_LOANS; each++) {
        if (each->memory != loan)
            continue;
        each->is_out = false;
        if (!device->keeps_work) {
            free(each->memory);
            *each = (wk_loan){0};
        }
        return;
    }
}
