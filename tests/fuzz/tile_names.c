/* Apart from the other readers, since a mosaic's parts and an option's have the same name. */
#include "fuzz.h"

#include "io/mosaic.h"

void read_tile_name(const char *text)
{
    wk_parse_tile(text, (long[3]){0});
    wk_box_in_name(text, &(wk_box){0});
}
