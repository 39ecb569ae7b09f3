/* A layer that is given cell by cell.
 *
 * Its values lie at nodes: one at the centre of each cell, and one more beyond each face, which
 * repeats the edge or wraps around. Node 1 is the first cell's. The space between nodes is parted
 * into bricks, and only those with cloud are stored. In the buffer cloud_volumes there lie:
 *   a table    two words a brick: where its values start, and the largest of them; or, for an empty
 *              brick, minus the distance from its centre to any cloud
 *   values     16 bits each, as shares of the brick's largest. A word holds a node and the one to
 *              its north, so two pairs are a trilinear read. With detail, the upper 8 bits are the
 *              extinction of a node's cloud, and the lower the share that this fills
 *   levels     if they are uneven: the altitude of each node, and the node below each of many
 *              even bins */
#ifndef WK_KERNELS_CLOUDS_VOLUME_PARAMS_H
#define WK_KERNELS_CLOUDS_VOLUME_PARAMS_H

#define BRICK 4 /* cells along each side */
#define BRICK_ROW (BRICK + 1)
#define BRICK_PLANE (BRICK_ROW * BRICK)
#define BRICK_WORDS (BRICK_PLANE * BRICK_ROW)

/* A tint starts with floats: its cells along each axis, then those over the volume's. */
#define TINT_HEADER 6
#define TINT_BITS 10 /* for each of red, green and blue */
#define TINT_WHITE ((1 << TINT_BITS) - 1)

STRUCT(wk_volume_grid)
{
    int is_periodic;
    /* East and north of the eye: the box that holds all its cloud, or one period of it. */
    float low_m[2];
    float high_m[2];
    /* For uneven levels, the mean height. A period of a single cell is made very wide. */
    float cell_m[3];
    float cells_per_m[3];

    float x_axis[2];    /* unit vector */
    float eye_node[2];  /* the place of the eye */
    float from_node[2]; /* that box again, along the grid's axes */
    float to_node[2];
    float floor_m; /* the altitude of node 0 */

    int tint_first; /* 0 if it is white */

    int bricks[3];
    int table_first;
    int levels_first; /* 0 if levels are even */
    int bins_first;
    float bins_per_m;

    /* Of detail; lobe_m is 0 for none. */
    float lobe_m;
    float eye_in_lobes_m[3]; /* they drift with the cloud */
    float base_m;
    float firming_per_m;
    float ice_m;    /* above this it turns to ice, and frays again */
    float firmness; /* the most that its genus has */
};

#endif
