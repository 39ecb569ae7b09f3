# Run by CPack on the staged files, for the places where Debian differs from an ordinary prefix.
file(GLOB_RECURSE completion ${CPACK_TEMPORARY_DIRECTORY}/*/_welkin)
if(completion)
  get_filename_component(share ${completion}/../../.. ABSOLUTE)
  file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
  file(RENAME ${share}/doc/welkin/LICENSE ${share}/doc/welkin/copyright)
  file(CREATE_LINK copyright ${share}/doc/welkin/LICENSE SYMBOLIC)
  execute_process(COMMAND gzip -9n ${share}/man/man1/welkin.1)
endif()
