/* What falls from the clouds, and what lies or streams along the ground. */
#ifndef WK_KERNELS_PRECIPITATION_PARAMS_H
#define WK_KERNELS_PRECIPITATION_PARAMS_H

#define FALL_SOURCES 4

/* Their phase functions follow those of the layers, and are numbered as if they were layers. */
#define MATTER_DROPS CLOUD_LAYERS
#define MATTER_FLAKES (CLOUD_LAYERS + 1)
#define MATTER_LOW (CLOUD_LAYERS + 2)
#define MATTER_KINDS 3

#define MOST_STREAK 2.2f /* the densest streak, over the mean */
#define MOST_LOW 2.0f

/* What falls from one layer. Its strength is 1 beneath full-grown cloud. */
STRUCT(wk_fall_source)
{
    int layer;
    int is_closed;   /* it falls everywhere */
    float base_m;    /* of the cloud */
    float ceiling_m; /* it fades out within the cloud, up to here */
    float bottom_m;  /* it has evaporated here */
    float drying_per_m;
    float from_m; /* it begins this far inside the cloud's outline */
    float ramp_per_m;
    float least_vigour; /* of a heap that is tall enough; negative for other cloud */
    float lag[2];       /* metres behind its cloud for each metre of fall, at the base */
    float bend_per_m;   /* by how much that grows on the way down */
    float moved_m[3];   /* from the eye to the origin of its streaks, which drift and fall */
    float streak_m;     /* their spacing */
    float contrast;     /* and how distinct they are */
    float step_m;       /* that resolves them */
    float near_per_m;   /* extinction at a strength of 1, as liquid: within sight of the station */
    float far_per_m;    /* and beyond */
    float near_mm_h;
};

STRUCT(wk_low_params)
{
    float extinction_per_m; /* 0 if there is none */
    float depth_m;
    float reach_m;       /* from the eye */
    float clear_m;       /* around the station */
    float size_m;        /* of its patches or streamers, across the wind */
    float stretch;       /* along the wind, over that */
    float fill;          /* from 0 for sparse patches to 1 for an unbroken sheet */
    float pooling_per_m; /* by how much it thins for each metre of ground above the station */
    float wind[2];
    float moved_m[2];
    float albedo[3];
};

STRUCT(wk_fall_params)
{
    int source_count;
    wk_fall_source sources[FALL_SOURCES]; /* the first is what the station sees */
    float ceiling_m;                      /* the highest of theirs */
    float least_step_m;
    float step_growth; /* with distance */
    float reach_m;     /* from the eye */
    float most_per_m;  /* no extinction is larger, with that of the low layer */

    float melted_m; /* there is no snow beneath this */
    float melting_per_m;
    float snow_gain;  /* extinction as snow, over that as liquid */
    float drop_share; /* of the extinction as liquid: what is drops and not pellets or hail */

    float seen_share; /* of the extinction: what takes from the picture, and not only the passes */

    float station_m[2]; /* from the eye */
    float station_per_m;
    float sight_m;       /* the visibility there */
    float level_m;       /* out to here, the air at the surface has the station's extinction */
    float level_depth_m; /* the height at which that has faded out */
    float dry_m;         /* nothing falls nearer than this */

    wk_low_params low;
};

#endif
