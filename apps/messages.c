/* What every command tells its user, and the clock that it times by. */
#include "cli.h"

double ms_since(struct timespec start)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)(now.tv_sec - start.tv_sec) * 1e3 + (double)(now.tv_nsec - start.tv_nsec) * 1e-6;
}

/* Arguments that a message quotes must neither break its line nor drive the terminal. */
void print_failure(wk_error *err)
{
    for (char *c = err->message; *c; c++)
        if ((unsigned char)*c < ' ')
            *c = ' ';
    fprintf(stderr, "welkin: %s\n", err->message);
}

void print_warnings(const wk_scene *scene)
{
    for (int i = 0; wk_scene_warning(scene, i); i++)
        fprintf(stderr, "welkin: warning: %s\n", wk_scene_warning(scene, i));
    for (int i = 0; wk_scene_credit(scene, i); i++)
        fprintf(stderr, "welkin: credit: %s\n", wk_scene_credit(scene, i));
}
