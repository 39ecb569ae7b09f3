# Measurements. They are built with the tests, but never run by them.
foreach(name frames lighting path)
  add_executable(bench_${name} ${name}.c)
  target_link_libraries(bench_${name} PRIVATE welkin-io m)
endforeach()

# Its plain version is in a header, and is timed as -O2 builds it.
add_executable(bench_lattice lattice.c)
target_include_directories(bench_lattice PRIVATE ../src ../tests)
target_compile_options(bench_lattice PRIVATE -O2)
target_link_libraries(bench_lattice PRIVATE welkin m)
