add_executable(make-manual ../commands.c completion.c main.c page.c)
target_link_libraries(make-manual PRIVATE welkin)

function(add_text kind file folder)
  add_custom_command(OUTPUT ${file} COMMAND make-manual ${kind} ${file} DEPENDS make-manual)
  add_custom_target(manual-${kind} DEPENDS ${file})
  add_dependencies(welkin-product manual-${kind})
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${file} DESTINATION ${folder} COMPONENT program ${ARGN})
endfunction()

add_text(man welkin.1 ${CMAKE_INSTALL_MANDIR}/man1)
add_text(bash welkin.bash ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME welkin)
add_text(zsh _welkin ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
add_text(fish welkin.fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
