# Links the shared libraries, in lib/, from the static ones, so that nothing is compiled twice.

# Until 1.0, each minor version may change the ABI.
set(abi_version ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

# CMake wants a source for every library.
file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/no_source.c CONTENT "typedef int wk_nothing;\n")

function(add_shared_library name exports)
  add_library(${name}-shared SHARED ${PROJECT_BINARY_DIR}/no_source.c ${exports})
  add_dependencies(${name}-shared ${name})
  get_target_property(needs ${name} LINK_LIBRARIES)
  list(REMOVE_ITEM needs welkin)
  target_link_libraries(${name}-shared PRIVATE
                        -Wl,--whole-archive $<TARGET_FILE:${name}> -Wl,--no-whole-archive ${needs} m)
  target_include_directories(${name}-shared INTERFACE
                             $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_options(${name}-shared PRIVATE LINKER:--version-script=${exports}
                      LINKER:-Bsymbolic-functions LINKER:--as-needed)
  # Sanitizers leave their own symbols to the program.
  if(NOT WELKIN_SANITIZE AND NOT CMAKE_C_FLAGS MATCHES "-fsanitize")
    target_link_options(${name}-shared PRIVATE LINKER:--no-undefined)
  endif()
  set_target_properties(${name}-shared PROPERTIES
                        OUTPUT_NAME ${name} EXPORT_NAME ${name}
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
                        VERSION ${PROJECT_VERSION} SOVERSION ${abi_version}
                        INSTALL_RPATH $ORIGIN BUILD_WITH_INSTALL_RPATH ON LINK_DEPENDS ${exports})
  # A project that includes this one builds them only if it links them.
  if(NOT is_top_level)
    set_target_properties(${name}-shared PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
  add_library(welkin::${name} ALIAS ${name}-shared)
endfunction()

# libwelkin-io calls into the core's internals, so the compiler may not hide those. The linker does
# it, by a list.
set_target_properties(welkin PROPERTIES C_VISIBILITY_PRESET default)
target_compile_options(welkin PRIVATE -fno-semantic-interposition)

file(GLOB public_headers CONFIGURE_DEPENDS include/welkin/*.h)
set(core_exports ${PROJECT_BINARY_DIR}/welkin.exports)
if(WELKIN_IO)
  set(io_archive $<TARGET_FILE:welkin-io>)
endif()
add_custom_command(
  OUTPUT ${core_exports}
  COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DHEADERS=${PROJECT_SOURCE_DIR}/include/welkin
          -DCORE=$<TARGET_FILE:welkin> -DIO=${io_archive} -DOUT=${core_exports}
          -P ${PROJECT_SOURCE_DIR}/cmake/list_exports.cmake
  DEPENDS welkin ${io_archive} ${public_headers} cmake/list_exports.cmake VERBATIM)
add_shared_library(welkin ${core_exports})

if(WELKIN_IO)
  add_shared_library(welkin-io ${PROJECT_SOURCE_DIR}/cmake/public.exports)
  target_link_libraries(welkin-io-shared PUBLIC welkin-shared)
endif()
