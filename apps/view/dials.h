/* What the panel can change: each dial's range, steps and words. */
#ifndef WELKIN_VIEW_DIALS_H
#define WELKIN_VIEW_DIALS_H

#include "common.h"

typedef enum dial {
    DIAL_TIME,  /* Unix time */
    DIAL_SPEED, /* as the option */
    DIAL_WEATHER,
    DIAL_COVER,
    DIAL_WIND_SPEED,
    DIAL_WIND_FROM,
    DIAL_RAIN,
    DIAL_MODEL,
    DIAL_LIGHTING, /* a wk_lighting */
    DIAL_COUNT,
} dial;

/* A value that gives a dial back to the scene. Choice 0 of the weather and the model is that too.
 */
#define AS_GIVEN INFINITY

typedef struct readings {
    double values[DIAL_COUNT];
    bool is_edited[DIAL_COUNT];
    bool is_forecast;
    double first_s, last_s; /* of the forecast, or else of the day */
    double zone_s;          /* ahead of UTC */
    bool has_given_clouds;
} readings;

typedef struct phrase {
    char text[80];
} phrase;

const char *dial_name(const readings *r, dial d);

/* 0 for a slider. A choice's value is its index. */
int dial_choice_count(dial d);

phrase dial_phrase(const readings *r, dial d, double value);

/* Where a slider's knob is, from 0 to 1, and the reverse. */
double dial_share(const readings *r, dial d);
double dial_value_at(const readings *r, dial d, double share);

/* The value one step up or down, for a direction of 1 or -1. */
double dial_stepped(const readings *r, dial d, int direction);

typedef struct cloud_model {
    const char *name, *cloud; /* the second as the option has it */
    bool grows;
} cloud_model;

/* For a choice from 1. */
const cloud_model *cloud_model_at(int choice);

#endif
