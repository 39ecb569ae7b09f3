add_executable(welkin-cli arguments.c export.c help.c main.c progress.c render.c signals.c
               simulate.c)
target_link_libraries(welkin-cli PRIVATE welkin-io)
set_target_properties(welkin-cli PROPERTIES
                      OUTPUT_NAME welkin RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
