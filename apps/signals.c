/* The first signal lets the work in hand end and the files be tidied. A second of its kind acts at
 * once. */
#include "cli.h"

#include <signal.h>

static volatile sig_atomic_t stop_signal;

static void note_signal(int number)
{
    stop_signal = number;
}

void defer_signals(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    const struct sigaction defer = {.sa_handler = note_signal,
                                    .sa_flags = (int)(SA_RESETHAND | SA_RESTART)};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        struct sigaction before;
        if (sigaction(numbers[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(numbers[i], &defer, NULL);
    }
}

bool is_interrupted(void)
{
    return stop_signal != 0;
}

void raise_deferred_signal(void)
{
    if (stop_signal)
        raise(stop_signal);
}
