#include "particles/sizes.h"

#include "base/numbers.h"
#include "particles/motion.h"

/* Each is then 9% wide, and its speed is right for any of its sizes within about half of that. */
#define CLASSES_PER_OCTAVE 8.0

void wk_size_classes_of(const wk_particle_kind *kind, wk_size_classes *sizes)
{
    const wk_particle_sizes *law = &kind->sizes;
    const double octaves = log2(law->most_m / law->least_m);
    sizes->count = (int)wk_clamp(ceil(octaves * CLASSES_PER_OCTAVE), 1.0, WK_MOST_SIZE_CLASSES);
    const double ratio = exp2(octaves / sizes->count);
    double log_shares[WK_MOST_SIZE_CLASSES], peak = -INFINITY, total = 0.0;
    for (int i = 0; i < sizes->count; i++) {
        wk_size_class *one = &sizes->classes[i];
        one->least_m = law->least_m * pow(ratio, i);
        one->most_m = one->least_m * ratio;
        const double middle_m = wk_class_diameter_m(one, 0.5);
        one->fall_m_s = wk_terminal_speed_m_s(&kind->forces, middle_m);
        /* A class is as wide as its sizes are large, whence the extra power. */
        log_shares[i] = (law->shape + 1.0) * log(middle_m);
        if (law->scale_m > 0.0)
            log_shares[i] -=
                fmin(pow(middle_m / law->scale_m, law->power > 0.0 ? law->power : 1.0), 1e300);
        peak = fmax(peak, log_shares[i]);
    }
    for (int i = 0; i < sizes->count; i++) {
        sizes->classes[i].share = exp(log_shares[i] - peak);
        total += sizes->classes[i].share;
    }
    for (int i = 0; i < sizes->count; i++)
        sizes->classes[i].share /= total;
}

double wk_size_quantile_m(const wk_size_classes *sizes, double share)
{
    const wk_size_class *one = sizes->classes;
    for (; one < sizes->classes + sizes->count - 1 && share >= one->share; one++)
        share -= one->share;
    return wk_class_diameter_m(one, fmin(share / one->share, 1.0));
}
