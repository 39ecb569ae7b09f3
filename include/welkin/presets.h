/* The words that the option "weather" takes. */
#ifndef WELKIN_PRESETS_H
#define WELKIN_PRESETS_H

#include <welkin/status.h>

/* NULL past the last. */
WK_API const char *wk_preset_name(int index);

#endif
