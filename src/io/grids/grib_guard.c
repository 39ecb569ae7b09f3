/* Using ecCodes without its printing or its aborts. */
#include "base/error.h"
#include "base/numbers.h"
#include "io/grids/grib.h"

#include <limits.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdio.h>
#include <string.h>

/* ecCodes reads its tables as keys need them, and threads race for them even where it is built
 * with locks. Only unpacking, which takes the time, goes on side by side. */
static pthread_mutex_t tables = PTHREAD_MUTEX_INITIALIZER;

static _Thread_local struct {
    jmp_buf *escape; /* NULL outside the guard */
    bool holds_tables;
    codes_handle *handle;
} guard;

/* What ecCodes had allocated is lost. Outside the guard, another user of it gets its usual end. */
static void escape(const char *message)
{
    (void)message;
    if (guard.escape)
        longjmp(*guard.escape, 1);
    abort();
}

static void hush(const codes_context *context, int level, const char *message)
{
    (void)context;
    if ((level & 0xff) == CODES_LOG_FATAL)
        escape(message);
}

static void install(void)
{
    codes_context_set_logging_proc(codes_context_get_default(), hush);
    codes_set_codes_assertion_failed_proc(escape);
}

static void hold_tables(bool holds)
{
    if (holds != guard.holds_tables)
        (holds ? pthread_mutex_lock : pthread_mutex_unlock)(&tables);
    guard.holds_tables = holds;
}

static wk_status use_message(const wk_grib_bytes *message, wk_grib_use *use, void *user,
                             wk_error *err)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install);
    volatile wk_status status = WK_FAIL(err, WK_ERR_INPUT, "a GRIB message " WK_GRIB_DAMAGED);
    jmp_buf landing;
    guard.escape = &landing;
    if (setjmp(landing) == 0) {
        hold_tables(true);
        guard.handle = codes_handle_new_from_message(NULL, message->bytes, message->size);
        if (guard.handle)
            status = use(user, guard.handle, err);
    }
    guard.escape = NULL;
    hold_tables(true);
    codes_handle_delete(guard.handle);
    guard.handle = NULL;
    hold_tables(false);
    return status;
}

wk_status wk_grib_use_field(const wk_grib_source *source,
                            const int64_t address[WK_GRID_ADDRESS_WORDS], wk_grib_use *use,
                            void *user, wk_error *err)
{
    wk_grib_bytes message;
    wk_status status = wk_grib_assemble(source, address, true, &message, err);
    if (status == WK_OK)
        status = use_message(&message, use, user, err);
    free(message.bytes);
    return status;
}

/* Unpacking reads these keys, each of which loads a code table on first use. They are all those
 * with a table in the templates of GRIB 2's sections 5 to 7; a message has only a few of them. */
static void load_packing_tables(const codes_handle *handle)
{
    static const char *const keys[] = {"typeOfOriginalFieldValues",
                                       "groupSplittingMethodUsed",
                                       "groupSplitting",
                                       "missingValueManagementUsed",
                                       "missingValueManagement",
                                       "orderOfSpatialDifferencing",
                                       "typeOfCompressionUsed",
                                       "typeOfPreProcessing",
                                       "precision",
                                       "unpackedSubsetPrecision",
                                       "biFourierPackingModeForAxes",
                                       "biFourierSubTruncationType",
                                       "bitMapIndicator"};
    for (int i = 0; i < WK_COUNT(keys); i++)
        wk_grib_integer(handle, keys[i]);
}

/* With a landing of its own, so that the caller may free the values. */
int wk_grib_unpack(const codes_handle *handle, double *values, size_t *count)
{
    jmp_buf landing, *const outer = guard.escape;
    volatile int fault = CODES_DECODING_ERROR;
    guard.escape = &landing;
    if (setjmp(landing) == 0) {
        load_packing_tables(handle);
        hold_tables(false);
        fault = codes_get_double_array(handle, "values", values, count);
    }
    guard.escape = outer;
    hold_tables(true);
    return fault;
}

double wk_grib_number(const codes_handle *handle, const char *key)
{
    double value;
    int fault = 0;
    return codes_get_double(handle, key, &value) || value == CODES_MISSING_DOUBLE ||
                   codes_is_missing(handle, key, &fault) == 1
               ? NAN
               : value;
}

int wk_grib_integer(const codes_handle *handle, const char *key)
{
    long value;
    return codes_get_long(handle, key, &value) || value < 0 || value >= INT_MAX ? -1 : (int)value;
}
