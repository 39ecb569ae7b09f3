/* The history of a live view: two sheets of samples, which lie in `scratch` while its kernels run.
 * The ground has a texel for each pixel. The sky, which is all that lies in front of the ground or
 * has none behind it, may have one for each four, or fewer. */
#ifndef WK_KERNELS_LIVE_PARAMS_H
#define WK_KERNELS_LIVE_PARAMS_H

#include "kernels/clouds/params.h"

/* The planes of a sheet. A nearness is 1 over the depth along the camera's axis. */
#define TEXEL_STATE 0
#define TEXEL_NEARNESS 1 /* of what it shows most; its last bits say what that drifts with */
#define TEXEL_RADIANCE 2
#define GROUND_PLANES 3
#define TEXEL_OF_GROUND 3 /* as in a sighting */
#define TEXEL_END 4       /* the nearness of its ray's end */
#define SKY_PLANES 5

/* The even sky has planes of floats: red, green and blue, and then the same of the ground's share.
 */
#define EVEN_PLANES 6

/* Texels are traced in square blocks, by rank. Blocks of the top rank are traced at any cost. */
#define LIVE_BLOCK 4
#define LIVE_RANKS 64

/* What a block costs, if it has cloud or not and ground or not. */
#define COST_CLOUD 100
#define COST_AIR 35
#define COST_GROUND 45
#define COST_NO_GROUND 8

/* The history begins with the rank that this frame's blocks must have. */
#define LIVE_THRESHOLD 0

/* Windows may read this many words to either side of a row. */
#define LIVE_MARGIN 64

STRUCT(wk_sheet)
{
    int columns; /* whole blocks */
    int rows;
    int former_columns; /* of the last frame */
    int former_rows;
    int shift; /* a texel is 2 to this power pixels wide */
    int stride;
    int plane_words;
    int first;
    int former_first;
    int ranks_first;
    int tallies_first; /* by rank: the cost of the blocks that have it, in all and in each row */
};

STRUCT(wk_live_params)
{
    wk_sheet ground;
    wk_sheet sky;
    int even_first; /* the sky at the centres of its texels */
    int ends_first; /* the nearness of each pixel's end; odd where that is a host's */

    /* Of the sheet that is being moved. A far point at (x, y) was at the texel that
     * x back[0] + y back[1] + back[2] gives in homogeneous form. A nearer one adds its nearness
     * times a parallax: the first if it stands still, or else that of its layer. */
    wk_triple back[3];
    wk_triple parallax[CLOUD_LAYERS + 1];
    float zoom;        /* this frame's texels for each of the last one's */
    float ageing;      /* of the sky, in frames; the ground changes less */
    float travel_m;    /* of the eye since then */
    int frame;         /* counts up */
    float jitter[2];   /* of new samples, in texels */
    float least_share; /* that a new sample has in its texel */
    int is_still;      /* neither has the eye moved, nor the weather */
    int is_sparse;     /* only one in four of the ground's first samples is traced */
    int renews_sky;    /* all of it, whatever the budget */
    int is_new;        /* there is no history */
    /* For the cost of the blocks that are traced. It goes as the mean square of the unrest,
     * squared. */
    float least_budget;
    float most_budget;
    float budget_per_unrest;
    int meter_size[2];
};

#endif
