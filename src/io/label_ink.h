/* How a label looks: its name over a short stem. */
#ifndef WK_IO_LABEL_INK_H
#define WK_IO_LABEL_INK_H

#include <welkin/lettering.h>
#include <welkin/map.h>

void wk_label_measure(wk_lettering *lettering, const wk_label *label, double size_px[2]);

wk_status wk_label_draw(wk_lettering *lettering, const wk_canvas *canvas, const wk_label *label,
                        wk_error *err);

#endif
