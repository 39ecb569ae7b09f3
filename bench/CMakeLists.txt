# Measurements. They are built with the tests, but never run by them.

# Their plain versions are in headers, and are timed as -O2 builds them.
foreach(name automaton lattice)
  add_executable(bench_${name} ${name}.c)
  target_include_directories(bench_${name} PRIVATE ../src ../tests)
  target_compile_options(bench_${name} PRIVATE -O2)
  target_link_libraries(bench_${name} PRIVATE welkin m)
endforeach()

add_executable(bench_live live.c)
target_include_directories(bench_live PRIVATE ../src ../tests)
target_link_libraries(bench_live PRIVATE welkin PkgConfig::CORE m)

if(NOT WELKIN_IO)
  return()
endif()

foreach(name frames genera lighting march path precipitation resolve writers)
  add_executable(bench_${name} ${name}.c)
  target_link_libraries(bench_${name} PRIVATE welkin-io m)
endforeach()
target_include_directories(bench_genera PRIVATE ../src ../tests)
target_include_directories(bench_march PRIVATE ../src)
target_include_directories(bench_resolve PRIVATE ../src)

add_executable(bench_impostors impostors.c)
target_include_directories(bench_impostors PRIVATE ../src ../tests)
target_link_libraries(bench_impostors PRIVATE welkin-io m)
target_link_options(bench_impostors PRIVATE -Wl,--wrap=clock_gettime,--wrap=wk_octree_cull)

add_executable(bench_host host.c)
target_include_directories(bench_host PRIVATE ../src)
target_link_libraries(bench_host PRIVATE welkin-io m)

add_executable(bench_terrain terrain.c)
target_include_directories(bench_terrain PRIVATE ../src)
target_link_libraries(bench_terrain PRIVATE PkgConfig::FORMATS m)
