#include <welkin/welkin.h>

const char *wk_version(void)
{
    return WK_VERSION;
}
