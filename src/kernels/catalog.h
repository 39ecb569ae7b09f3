/* Every buffer and every kernel. */
#ifndef WK_KERNELS_CATALOG_H
#define WK_KERNELS_CATALOG_H

/* clang-format off */
#define WK_BUFFERS(X) \
    X(0, air_tables) \
    X(1, terrain_heights) \
    X(2, terrain_extra) \
    X(3, cloud_maps) \
    X(4, cloud_noise) \
    X(5, light_field) \
    X(6, sun_depths) \
    X(7, hosted) \
    X(8, picture) \
    X(9, scratch) \
    X(10, phase_tables) \
    X(11, stars) \
    X(12, cloud_volumes) \
    X(13, impostors) \
    X(14, flash) \
    X(15, map)

/* A group is a folder, whose kernels.h includes its kernels. The CPU compiles each apart. */
#define WK_KERNELS(X) \
    WK_KERNELS_sky(X) \
    WK_KERNELS_terrain(X) \
    WK_KERNELS_clouds(X) \
    WK_KERNELS_host(X) \
    WK_KERNELS_light(X) \
    WK_KERNELS_lightning(X) \
    WK_KERNELS_live(X) \
    WK_KERNELS_particles(X) \
    WK_KERNELS_renewal(X) \
    WK_KERNELS_path(X) \
    WK_KERNELS_splats(X) \
    WK_KERNELS_view(X)

/* A SQUARE kernel gets packets of neighbouring pixels, and a ROW kernel packets along x. RAYS are
 * squares too, but are taken down the picture: its columns cross the same strip of every map. A LINE
 * is a ROW that does little to each word, and so streams through whole rows. */
#define WK_KERNELS_sky(X) \
    X(tabulate_air, SQUARE)

#define WK_KERNELS_terrain(X) \
    X(found_terrain, ROW) \
    X(refine_terrain, ROW) \
    X(merge_terrain, ROW) \
    X(describe_terrain, ROW) \
    X(bound_terrain, ROW) \
    X(overlook_terrain, ROW) \
    X(probe_ground, ROW)

#define WK_KERNELS_clouds(X) \
    X(grow_lobes, ROW) \
    X(pack_lobes, ROW) \
    X(probe_pattern, ROW) \
    X(probe_depths, SQUARE) \
    X(bake_cloud_map, ROW) \
    X(blend_cloud_map, LINE) \
    X(sample_clouds, SQUARE)

#define WK_KERNELS_host(X) \
    X(sound_point, ROW) \
    X(sound_ray, ROW) \
    X(cast_shadows, SQUARE) \
    X(pack_surroundings, ROW)

#define WK_KERNELS_light(X) \
    X(bake_beam, SQUARE) \
    X(measure_depths, SQUARE) \
    X(spread_sunlight, ROW) \
    X(settle_sunlight, ROW) \
    X(trace_chains, ROW) \
    X(relax_means, ROW) \
    X(blur_ground, ROW) \
    X(average_slices, SQUARE) \
    X(keep_wide_means, ROW) \
    X(blend_light, LINE) \
    X(keep_diffuse, ROW)

#define WK_KERNELS_lightning(X) \
    X(sound_storm, ROW) \
    X(sight_points, ROW) \
    X(shade_lamp, SQUARE)

#define WK_KERNELS_live(X) \
    X(move_ground, LINE) \
    X(join_ends, LINE) \
    X(move_sky, LINE) \
    X(rank_blocks, LINE) \
    X(tally_rows, ROW) \
    X(tally_sheet, ROW) \
    X(find_threshold, ROW) \
    X(even_sky, LINE) \
    X(compose_colour, LINE) \
    X(compose_hosted, LINE) \
    X(compose_band, LINE) \
    X(compose_meter, ROW)

#define WK_KERNELS_renewal(X) \
    X(renew_ground, RAYS) \
    X(renew_sky, RAYS)

#define WK_KERNELS_particles(X) \
    X(read_probes, ROW) \
    X(lift_veil, LINE)

#define WK_KERNELS_path(X) \
    X(trace_paths, ROW)

#define WK_KERNELS_splats(X) \
    X(composite_splats, SQUARE) \
    X(composite_particles, SQUARE) \
    X(composite_impostors, SQUARE) \
    X(paint_impostor, SQUARE) \
    X(shade_points, ROW) \
    X(haze_points, ROW) \
    X(note_ground, SQUARE) \
    X(part_veil, SQUARE) \
    X(add_veiled, SQUARE) \
    X(join_veil, SQUARE)

#define WK_KERNELS_view(X) \
    X(scout_volume, SQUARE) \
    X(meet_ground, RAYS) \
    X(add_sky, RAYS) \
    X(add_ground, RAYS) \
    X(plan_samples, LINE) \
    X(develop_picture, LINE) \
    X(hand_over, ROW) \
    X(trace_passes, RAYS)
/* clang-format on */

#endif
