/* welkin: true-to-life pictures of real weather. This header is all of libwelkin, which touches
 * neither files nor the network; <welkin/io.h> adds the file formats. */
#ifndef WELKIN_WELKIN_H
#define WELKIN_WELKIN_H

#include <welkin/dome.h>
#include <welkin/film.h>
#include <welkin/host.h>
#include <welkin/impostors.h>
#include <welkin/map.h>
#include <welkin/motion.h>
#include <welkin/particle_cloud.h>
#include <welkin/particles.h>
#include <welkin/presets.h>
#include <welkin/refine.h>
#include <welkin/render.h>
#include <welkin/scene.h>
#include <welkin/status.h>
#include <welkin/terrain.h>
#include <welkin/volume.h>
#include <welkin/weather.h>
#include <welkin/words.h>
#include <welkin/world.h>

#define WK_VERSION "0.3.0"

/* That of the library which is running. */
WK_API const char *wk_version(void);

#endif
