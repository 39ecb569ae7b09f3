/* The emitters of the weather. */
#ifndef WK_PARTICLES_KINDS_H
#define WK_PARTICLES_KINDS_H

#include <welkin/particles.h>

/* For a place where it falls at a rate, of which a share is snow. Gives their number. */
int wk_fall_emitters(const wk_fall *fall, double rate_mm_h, double snow_share,
                     wk_emitter emitters[WK_PRECIPITATION_KINDS]);

#endif
