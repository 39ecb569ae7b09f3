/* Solves the diffuse light; kernels/light/solve.h has the method. */
#ifndef WK_LIGHT_DIFFUSE_H
#define WK_LIGHT_DIFFUSE_H

#include "light/field.h"

/* Fills the diffuse field that wk_light_lay_out has laid out. */
void wk_diffuse_solve(wk_device *device, wk_params *params, wk_light_turn turn);

#endif
