/* What the program needs from the operating system. */
#ifndef TOOLS_CLI_SYSTEM_H
#define TOOLS_CLI_SYSTEM_H

#include <stdbool.h>

/* The width of the terminal that the output goes to, or 0 if it goes elsewhere or the terminal cannot redraw. */
int terminal_columns(void);

/* From now on, the first Ctrl-C or SIGTERM is only noted. A later one ends the program. */
void catch_interrupts(void);
/* The number of the signal that was noted, or 0. */
int interrupting_signal(void);

bool path_exists(const char *path);
bool is_folder(const char *path);
bool same_path(const char *a, const char *b);

void keep_blas_to_one_thread(void);

#endif
