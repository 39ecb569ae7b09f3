# libwelkin-io, and the format libraries that it needs.

pkg_check_modules(FORMATS REQUIRED IMPORTED_TARGET gdal jansson libjpeg libpng netcdf udunits
                  libcurl pangoft2 yaml-0.1 zlib proj)
# Debian's eccodes.pc names a folder that is not there.
find_library(ECCODES_LIBRARY eccodes REQUIRED)
target_link_libraries(PkgConfig::FORMATS INTERFACE ${ECCODES_LIBRARY})
find_package(OpenEXR 3.1 CONFIG REQUIRED)

file(GLOB_RECURSE io_sources CONFIGURE_DEPENDS src/io/*.c)
add_library(welkin-io STATIC ${io_sources})
target_include_directories(welkin-io PRIVATE src)
target_link_libraries(welkin-io PUBLIC welkin PRIVATE PkgConfig::FORMATS OpenEXR::OpenEXRCore)
include(cmake/vdb.cmake)
