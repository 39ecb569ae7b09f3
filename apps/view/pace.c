#include "pace.h"

#define SLOW 1.2   /* budgets; a step is left above this */
#define ROOMY 0.92 /* and entered below this */
#define LONGEST_LOOK_S 0.7
#define FIRST_PATIENCE_S 1.0
#define TRIAL_S 4.0
#define SETTLING_FRAMES 2
#define FIRST_STEP 3

static const fineness steps[] = {{1.0, 8.0}, {1.0, 4.0}, {1.0, 2.0}, {1.0, 1.0}, {0.85, 1.0},
                                 {0.7, 1.0}, {0.6, 0.9}, {0.5, 0.8}, {0.4, 0.6}, {0.33, 0.5}};

pace pace_for(double fps)
{
    return (pace){.budget_s = 1.0 / fps,
                  .step = FIRST_STEP,
                  .settling_frames = SETTLING_FRAMES,
                  .patience_s = FIRST_PATIENCE_S};
}

fineness pace_fineness(const pace *p)
{
    return steps[p->step];
}

void pace_disturb(pace *p)
{
    p->settling_frames = SETTLING_FRAMES;
    p->count = 0;
}

/* Some of a frame's work is the same at any size, and some at any effort. */
static double work_of(int step)
{
    const fineness f = steps[step];
    return (0.2 + 0.8 * f.scale * f.scale) * (0.5 + 0.5 * f.effort);
}

static int compare(const void *a, const void *b)
{
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

double median_of(double *values, int count)
{
    qsort(values, (size_t)count, sizeof *values, compare);
    return values[count / 2];
}

static void take_step(pace *p, int step)
{
    if (step > p->step && p->trial_s > 0.0)
        p->patience_s = fmin(4.0 * p->patience_s, 60.0);
    p->trial_s = step < p->step ? TRIAL_S : 0.0;
    p->step = step;
    p->spare_s = 0.0;
    pace_disturb(p);
}

static void judge(pace *p, double median_s, double span_s)
{
    const double budgets_per_work = median_s / p->budget_s / work_of(p->step);
    int step = p->step;
    if (median_s > SLOW * p->budget_s) {
        while (step < COUNT(steps) - 1 && budgets_per_work * work_of(step) > 1.05)
            step++;
    } else {
        while (step > 0 && budgets_per_work * work_of(step - 1) < ROOMY)
            step--;
    }
    p->spare_s = step < p->step ? p->spare_s + span_s : 0.0;
    if (step > p->step || p->spare_s >= p->patience_s) {
        take_step(p, step);
    } else if (p->trial_s > 0.0 && (p->trial_s -= span_s) <= 0.0) {
        p->patience_s = FIRST_PATIENCE_S;
    }
}

void pace_note(pace *p, double cost_s)
{
    if (p->settling_frames > 0) {
        p->settling_frames--;
        return;
    }
    p->costs_s[p->count++] = cost_s;
    double span_s = 0.0;
    for (int i = 0; i < p->count; i++)
        span_s += fmax(p->costs_s[i], p->budget_s);
    if (p->count < 3 || (p->count < PACE_FRAMES && span_s < LONGEST_LOOK_S))
        return;
    const double median_s = median_of(p->costs_s, p->count);
    p->count = 0;
    judge(p, median_s, span_s);
}
