# Each test_*.c is one program. Those in core/ need only libwelkin.
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# These measure accuracy over many frames, or compile shaders. They start first, and are too slow
# under sanitizers, where the command line's tests run the same code.
set(long_tests test_devices test_path test_whole_day test_reported_sky test_path_references
    test_genera test_path_i3rc test_clear_sky test_lighting test_lattice_clouds test_live_truth
    test_host)

file(GLOB test_sources CONFIGURE_DEPENDS */test_*.c)
if(NOT WELKIN_IO)
  list(FILTER test_sources INCLUDE REGEX "/tests/core/")
endif()
foreach(source ${test_sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_include_directories(${name} PRIVATE . ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(${name} PRIVATE welkin PkgConfig::CMOCKA m)
  if(NOT source MATCHES "/tests/core/")
    target_link_libraries(${name} PRIVATE welkin-io PkgConfig::FORMATS OpenEXR::OpenEXRCore)
  endif()
  if(source MATCHES "/tests/cli/")
    add_dependencies(${name} welkin-cli)
    target_compile_definitions(${name} PRIVATE WELKIN_COMMAND="$<TARGET_FILE:welkin-cli>"
                                               WELKIN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  endif()
  if(name MATCHES "^test_no_memory")
    foreach(function malloc calloc realloc aligned_alloc posix_memalign strdup strndup free)
      target_link_options(${name} PRIVATE -Wl,--wrap=${function})
    endforeach()
  endif()
  add_test(NAME ${name} COMMAND ${name})
  if(name IN_LIST long_tests)
    set_tests_properties(${name} PROPERTIES LABELS long COST 100)
  endif()
  set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT
               LSAN_OPTIONS=print_suppressions=0:suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.txt)
endforeach()
add_subdirectory(fuzz)
if(WELKIN_IO)
  target_sources(test_view PRIVATE ../apps/messages.c)
  target_include_directories(test_view PRIVATE ../apps)
  target_link_libraries(test_view PRIVATE welkin-view)
endif()
set_property(SOURCE io/test_no_memory_to_read.c io/test_saved_files.c APPEND PROPERTY
             COMPILE_DEFINITIONS WELKIN_SEEDS="${CMAKE_CURRENT_SOURCE_DIR}/fuzz/seeds/")
target_link_options(test_motion PRIVATE -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc)
target_link_options(test_host PRIVATE -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc)
target_link_libraries(test_host_opengl PRIVATE PkgConfig::CORE)
target_link_libraries(test_particles PRIVATE welkin-optics)
target_link_libraries(test_precipitation_laws PRIVATE welkin-optics)

# LLD links each in a sixth of the time. Its --wrap means something else, so those that wrap keep ld.
find_program(LLD ld.lld)
foreach(source ${test_sources})
  get_filename_component(name ${source} NAME_WE)
  get_target_property(options ${name} LINK_OPTIONS)
  if(LLD AND NOT CMAKE_CROSSCOMPILING AND NOT options MATCHES "--wrap")
    target_link_options(${name} PRIVATE -fuse-ld=lld)
  endif()
endforeach()
