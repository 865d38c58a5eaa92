/* Text, numbers and files as HTML. A failed write shows when the page is closed. */
#ifndef TOOLS_REPORT_HTML_H
#define TOOLS_REPORT_HTML_H

#include <stdio.h>

/* Writes markup. Text from outside this program goes through html_text instead. */
__attribute__((format(printf, 2, 3))) void html(FILE *page, const char *format, ...);

/* Writes `text` so that it stays text, in an element or a quoted attribute, between two pieces of markup. */
void html_text(FILE *page, const char *before, const char *text, const char *after);

/* Writes the rest of `source`. */
void html_base64(FILE *page, FILE *source);

/* Four significant digits or all the whole ones, with commas between thousands. */
void html_number(FILE *page, double value);

/* The page's style sheet. */
void html_style(FILE *page);

#endif
