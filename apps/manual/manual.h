/* Writes the manual page and shell completion from the tables of commands and options. */
#ifndef WELKIN_MANUAL_H
#define WELKIN_MANUAL_H

#include "../commands.h"

#include <stdio.h>
#include <welkin/welkin.h>

void print_manual_page(void);
void print_bash_completion(void);
void print_zsh_completion(void);
void print_fish_completion(void);

#endif
