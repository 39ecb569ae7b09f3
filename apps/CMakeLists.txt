file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(welkin-cli ${sources})
# The static libraries, so that the command starts sooner and may be copied alone.
target_link_libraries(welkin-cli PRIVATE welkin-io)
file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(welkin-cli PROPERTIES
                      OUTPUT_NAME welkin RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                      INSTALL_RPATH $ORIGIN/${to_libraries})
add_dependencies(welkin-product welkin-cli)

if(is_top_level)
  install(TARGETS welkin-cli DESTINATION ${CMAKE_INSTALL_BINDIR} COMPONENT program)
  if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
    add_subdirectory(manual)
  endif()
endif()
