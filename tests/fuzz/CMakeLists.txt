# One libFuzzer program for all readers. scripts/fuzz runs it for long, and these tests briefly.
if(NOT WELKIN_SANITIZE OR NOT CMAKE_C_COMPILER_ID STREQUAL "Clang")
  return()
endif()

add_executable(fuzz fuzz.c readers.c tile_names.c)
target_include_directories(fuzz PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_options(fuzz PRIVATE -fsanitize=fuzzer)
target_link_libraries(fuzz PRIVATE welkin-io PkgConfig::FORMATS m -fsanitize=fuzzer)

file(GLOB groups RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/seeds seeds/*)
foreach(group ${groups})
  add_test(NAME fuzz_${group} COMMAND ${PROJECT_SOURCE_DIR}/scripts/fuzz ${group} -seed=1 -runs=150)
  set_property(TEST fuzz_${group} PROPERTY ENVIRONMENT FUZZER=$<TARGET_FILE:fuzz>)
endforeach()
