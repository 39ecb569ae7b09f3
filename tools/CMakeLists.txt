# Programs that generate committed tables. Their physics is a library, so that tests can check it.
add_library(welkin-optics STATIC EXCLUDE_FROM_ALL optics/ice.c optics/mie.c optics/rain.c
            optics/spectrum.c)
target_include_directories(welkin-optics PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(welkin-optics PUBLIC welkin m)

add_executable(make-phases EXCLUDE_FROM_ALL make_phases.c)
target_link_libraries(make-phases PRIVATE welkin-optics)
