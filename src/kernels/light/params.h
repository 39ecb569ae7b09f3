/* The light field: how much of the sun's beam, and of diffuse light, reaches each place.
 *
 * Cloud is scaled in the manner of delta-M (Wiscombe 1977): the forward peak of its phase function
 * counts as going straight on, and the rest has the asymmetry scaled_g. Depths here are scaled. */
#ifndef WK_KERNELS_LIGHT_PARAMS_H
#define WK_KERNELS_LIGHT_PARAMS_H

/* Against Monte Carlo slabs, the beam and the view do best with a peak of about 0.64 of a droplet's
 * scattering, and diffuse light with 0.77, near the second moment of its phase function. */
#define MOST_SCALED_G 0.58f
#define MOST_DIFFUSE_G 0.35f

/* A phase function is tabulated by angle (columns), and by the number of scatterings in the peak
 * that blur it (rows). */
#define PHASE_COLUMNS 512
#define PHASE_ROWS 16
#define PHASE_MIDDLE_SCATTERINGS 2.0f

/* A table holds those rows for red, green and blue; then the exact function in red, green, blue and
 * luminance; then two words for each interval between columns, by which to draw one. */
#define PHASE_EXACT (3 * PHASE_ROWS * PHASE_COLUMNS)
#define PHASE_ALIASES (PHASE_EXACT + 4 * PHASE_COLUMNS)
#define PHASE_WORDS (PHASE_ALIASES + 2 * PHASE_COLUMNS)

/* Both fields have their points at the same altitudes, the nodes. These are evenly spaced within
 * bands, which part wherever a layer begins or ends. */
#define LIGHT_NODES 56
#define LIGHT_BANDS (2 * CLOUD_LAYERS)

STRUCT(wk_light_band)
{
    float bottom_m;
    float top_m;
    float links_per_m;
    int is_clear; /* then it is a single link */
};

/* The ground and the air see the clouds from afar. Finer cells would show the solver's few
 * directions as so many copies of each cloud. */
#define OPEN_AIR_CELL_M 512.0f

/* Of chains; they have equal weights, and each stands for its opposite too. */
#define DIRECTIONS 9

/* The diffuse field has this many words for each point. */
#define DIFFUSE_WORDS 4

/* Planes of `scratch` while a level is solved. Each has a slice for every node, then one for the
 * ground. Where there are two, the first is for the sun and the second for the sky. */
#define WORK_DEPTH 0     /* vertical depth of the half links below and above the node */
#define WORK_SUNLIGHT 1  /* what the beam leaves in those halves */
#define WORK_MEAN 2      /* mean radiance */
#define WORK_SUM 4       /* its next estimate */
#define WORK_FORMER 6    /* its last */
#define WORK_OWN 8       /* the share of the next estimate that comes from the node itself */
#define WORK_SKY_FLOW 9  /* the sky's upward flux, over 4 pi */
#define WORK_SKY_DOWN 10 /* its irradiance from above, over pi */
#define WORK_RAYS 11     /* for each direction, the sun's mean radiance and flow */
#define WORK_PLANES (WORK_RAYS + DIRECTIONS)
#define WORK_PADDING 48

/* What a run of trace_chains is for. */
#define CHAINS_GUESS 0
#define CHAINS_FIRST 1
#define CHAINS_MIDDLE 2
#define CHAINS_LAST 3

/* One run of the solver's kernels. */
STRUCT(wk_light_job)
{
    float direction[3];     /* of the chains; upward */
    float cells_per_rise_m; /* along them */
    float weight;           /* of the direction, in the mean radiance */
    float ground_weight;    /* and in the irradiance, over pi, of the ground */
    float sky_radiance;     /* that comes down it */
    float surface;          /* the resistance at each end; 1 but for the first guess */
    float exchange;         /* the depth over which it trades light with others, per scaled depth */
    float even_sunlight; /* the mean of what the beam scatters along and against it, over 1/4 pi */
    float odd_sunlight;  /* half their difference */
    int ray;             /* which of the directions it is */
    int parts;           /* into which the beam's way across a link is cut */
    float momentum;
    int shifts[LIGHT_NODES]; /* how many cells on, wrapping, a chain is at each node */
};

/* One run of blend_light. Words outside the range of bytes hold two floats. */
#define BLEND_ROW 4096
STRUCT(wk_light_blend)
{
    int words;
    int bytes_first;
    int bytes_end;
    float share;
};

STRUCT(wk_light_params)
{
    wk_nest beam_nest;
    wk_nest diffuse_nest;
    float focus_m[2]; /* from the eye to the point around which both are nested */
    int node_count;
    int band_count;
    float node_m[LIGHT_NODES];
    wk_light_band bands[LIGHT_BANDS];
    float shadows_top_m; /* no sharp shadow falls on air above this */
    float open_sky_mean; /* the mean radiance under a sky of irradiance pi, over black ground */
    float lump_m[CLOUD_LAYERS];     /* the size of each layer's largest lumps */
    float most_guess;               /* at the mean radiance, for a sun of irradiance 1 */
    float wall_per_m[CLOUD_LAYERS]; /* the extinction of a layer that has steep sides */
    float lump_per_m[CLOUD_LAYERS]; /* and their extinction */
    float near_m[CLOUD_LAYERS];     /* the farthest that a piece's own shade is marched */
    float heap_per_m[CLOUD_LAYERS]; /* the extinction of heaps that stand apart */
    float sunshine;                 /* 1 by day; 0 before the moon takes over the beam */
    float diffusing_m;              /* the mean altitude at which cloud first stops the sun */
    float sky_diffusing_m;          /* and under which it has put out the sky */
    float directions[3 * DIRECTIONS];
    float ground_albedo;
    int is_ground_grey; /* all of it is Lambertian, with that albedo */
    int is_ambient;     /* diffuse light is averaged over each altitude */

    /* For each layer, the share of extinction that is left after scaling: for diffuse
     * light, for the sun's beam and for the view. */
    float diffuse_share[CLOUD_LAYERS];
    float beam_share[CLOUD_LAYERS];
    float view_share[CLOUD_LAYERS];
    int phase_first[CLOUD_LAYERS]; /* where its table starts in phase_tables */
    float scaled_g;
    int is_hg; /* every cloud scatters by Henyey and Greenstein's function */
    float hg_g;
    wk_light_job job;
    wk_light_blend blend;
};

#endif
