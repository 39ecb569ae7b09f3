# Measurements. They are built with the tests, but never run by them.
foreach(name frames lighting path)
  add_executable(bench_${name} ${name}.c)
  target_link_libraries(bench_${name} PRIVATE welkin-io m)
endforeach()
