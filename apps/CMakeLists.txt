add_subdirectory(view)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(welkin-cli ${sources})
# The static libraries, so that the command starts sooner and may be copied alone.
target_link_libraries(welkin-cli PRIVATE welkin-view welkin-io)
# One run path, to libwelkin-vdb, serves both here and once installed. To change it on installing,
# CMake would pad it with empty entries, which stand for the working directory.
file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(welkin-cli PROPERTIES
                      OUTPUT_NAME welkin RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                      INSTALL_RPATH "$ORIGIN/${to_libraries};$ORIGIN/lib" BUILD_WITH_INSTALL_RPATH ON)
add_dependencies(welkin-product welkin-cli)

if(is_top_level)
  install(TARGETS welkin-cli DESTINATION ${CMAKE_INSTALL_BINDIR} COMPONENT program)
  if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
    add_subdirectory(manual)
  endif()
endif()
