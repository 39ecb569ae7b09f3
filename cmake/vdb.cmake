# libwelkin-vdb, which libwelkin-io loads when it meets an OpenVDB file. It is left out where there
# is no OpenVDB or no C++ compiler.

set_property(SOURCE src/io/vdb/load.c PROPERTY
             COMPILE_DEFINITIONS WK_VDB_LIBRARY="libwelkin-vdb.so.${PROJECT_VERSION}")
target_link_libraries(welkin-io PRIVATE ${CMAKE_DL_LIBS})
# This gives programs in the build folder a run path to it.
target_link_directories(welkin-io INTERFACE ${PROJECT_BINARY_DIR}/lib)

if(NOT WELKIN_VDB)
  return()
endif()
find_path(OPENVDB_INCLUDE_DIR openvdb/openvdb.h)
find_library(OPENVDB_LIBRARY openvdb)
find_library(TBB_LIBRARY tbb)
if(NOT (CMAKE_CXX_COMPILER AND OPENVDB_INCLUDE_DIR AND OPENVDB_LIBRARY AND TBB_LIBRARY))
  message(STATUS "No OpenVDB or no C++ compiler: welkin will not read or write .vdb files")
  return()
endif()

add_library(welkin-vdb MODULE src/io/vdb/bridge.cpp)
target_include_directories(welkin-vdb PRIVATE include src)
target_include_directories(welkin-vdb SYSTEM PRIVATE ${OPENVDB_INCLUDE_DIR})
target_link_libraries(welkin-vdb PRIVATE ${OPENVDB_LIBRARY} ${TBB_LIBRARY})
target_link_options(welkin-vdb PRIVATE LINKER:-soname,libwelkin-vdb.so.${PROJECT_VERSION}
                    LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/public.exports)
# Higher levels take far longer to compile, and most of its time goes inside OpenVDB.
get_target_property(options welkin-vdb COMPILE_OPTIONS)
list(FILTER options EXCLUDE REGEX "prototypes")
set_target_properties(welkin-vdb PROPERTIES CXX_STANDARD 17 SUFFIX .so.${PROJECT_VERSION}
                      COMPILE_OPTIONS "${options};-O1"
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
