/* The table of cloud models. */
#include "models/model.h"

/* Each is defined in its folder as const wk_model wk_NAME_model. */
#define MODELS(ROW)                                                                                \
    ROW(automaton)                                                                                 \
    /* stepped */                                                                                  \
    ROW(lattice)                                                                                   \
    /* static */                                                                                   \
    ROW(ellipsoids) ROW(sheet) ROW(boxes)

#define DECLARE(name) extern const wk_model wk_##name##_model;
#define POINT_TO(name) &wk_##name##_model,

MODELS(DECLARE)

const wk_model *wk_model_at(int index)
{
    static const wk_model *const models[] = {MODELS(POINT_TO) NULL};
    return models[index];
}
