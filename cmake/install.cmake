# What cmake --install copies. Every path in it is relative, so the prefix may be moved.
include(CMakePackageConfigHelpers)

set(pc_folder ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
file(RELATIVE_PATH pc_to_prefix ${pc_folder} ${CMAKE_INSTALL_PREFIX})
file(RELATIVE_PATH pc_to_headers ${pc_folder} ${CMAKE_INSTALL_FULL_INCLUDEDIR})

function(install_library library pc_description pc_requires)
  add_dependencies(welkin-product ${library}-shared)
  install(TARGETS ${library}-shared EXPORT welkin
          LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR} COMPONENT runtime
                  NAMELINK_COMPONENT development
          INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  configure_file(cmake/welkin.pc.in ${library}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${library}.pc
          DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig COMPONENT development)
endfunction()

install_library(welkin "True-to-life pictures of real weather" "")
install(DIRECTORY include/welkin DESTINATION ${CMAKE_INSTALL_INCLUDEDIR} COMPONENT development)
install(EXPORT welkin NAMESPACE welkin:: FILE welkin-config.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/welkin COMPONENT development)
write_basic_package_version_file(welkin-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/welkin-config-version.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/welkin COMPONENT development)

install(FILES README.md CHANGELOG.md LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT manual)
install(DIRECTORY docs examples DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT manual
        PATTERN CMakeLists.txt EXCLUDE PATTERN __pycache__ EXCLUDE)

if(WELKIN_IO)
  install_library(welkin-io "welkin's file formats and services" "welkin = ${PROJECT_VERSION}")
endif()
if(TARGET welkin-vdb)
  add_dependencies(welkin-product welkin-vdb)
  install(TARGETS welkin-vdb DESTINATION ${CMAKE_INSTALL_LIBDIR} COMPONENT runtime)
endif()

# cpack makes one Debian package of it all.
set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE
    GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_PACKAGE_CONTACT "The welkin authors" CACHE STRING "The maintainer of the package")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "true-to-life pictures of real weather")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "welkin turns weather reports and forecasts into pictures and films of that
sky, over real terrain. This package has the command, the C libraries and
their headers.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
# These are run or loaded only when they are needed, so dpkg-shlibdeps cannot see them.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
    "ffmpeg, fonts-noto-core, fonts-droid-fallback, libegl1, libsdl2-2.0-0")
set(CPACK_PRE_BUILD_SCRIPTS ${PROJECT_SOURCE_DIR}/cmake/debian_layout.cmake)
include(CPack)
