# SDL gives only its headers here: the viewer loads it when it opens a window.
pkg_check_modules(SDL REQUIRED sdl2>=2.0.16)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(welkin-view STATIC ${sources})
target_include_directories(welkin-view SYSTEM PUBLIC ${SDL_INCLUDE_DIRS})
target_link_libraries(welkin-view PUBLIC welkin-io Threads::Threads m ${CMAKE_DL_LIBS})
