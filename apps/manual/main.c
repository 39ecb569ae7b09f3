#include "manual.h"

#include <string.h>

static const struct {
    const char *name;
    void (*print)(void);
} texts[] = {
    {"man", print_manual_page},
    {"bash", print_bash_completion},
    {"zsh", print_zsh_completion},
    {"fish", print_fish_completion},
};

int main(int argc, char **argv)
{
    for (size_t i = 0; argc == 3 && i < sizeof texts / sizeof *texts; i++) {
        if (strcmp(argv[1], texts[i].name) != 0)
            continue;
        if (freopen(argv[2], "w", stdout)) {
            texts[i].print();
            if (fclose(stdout) == 0)
                return 0;
        }
        perror(argv[2]);
        return 1;
    }
    fputs("usage: make-manual man|bash|zsh|fish FILE\n", stderr);
    return 2;
}
