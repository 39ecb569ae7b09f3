/* The user's fields of probability, moved onto the automaton's grid. */
#ifndef WK_MODELS_AUTOMATON_FIELDS_H
#define WK_MODELS_AUTOMATON_FIELDS_H

#include "base/numbers.h"
#include "models/automaton/layout.h"

/* Gives a point along axes that are turned clockwise by this much more. */
static inline void wk_turn_axes(double turn_deg, double point[2])
{
    const double c = cos(turn_deg * WK_RAD_PER_DEG), s = sin(turn_deg * WK_RAD_PER_DEG);
    const double x = point[0] * c - point[1] * s;
    point[1] = point[0] * s + point[1] * c;
    point[0] = x;
}

/* Sets the fields that there are, in arrays to free even after a failure. With no ellipsoids, a
 * field of humidity steers the rules that have none, as an ellipsoid's depth would. */
wk_status wk_automaton_sample_fields(const wk_automaton_params *params,
                                     const wk_automaton_layout *layout,
                                     float *fields[WK_RULE_COUNT], wk_error *err);

#endif
