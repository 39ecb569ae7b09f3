# Compiles the kernels once for each instruction set, and embeds the same text as a compute shader.

set(isa_flags_baseline "")
set(isa_flags_avx2 -mavx2 -mfma)
set(isa_flags_avx512 -mavx512f -mavx512cd -mavx512dq -mavx512bw -mavx512vl -mfma)
set(isas baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND isas avx2 avx512)
endif()

set(WELKIN_ISAS ${isas} CACHE STRING "The instruction sets to compile the kernels for")

file(GLOB group_headers CONFIGURE_DEPENDS src/kernels/*/kernels.h)
foreach(isa ${WELKIN_ISAS})
  set_property(SOURCE src/device/cpu/cpu.c APPEND PROPERTY COMPILE_DEFINITIONS WK_HAS_${isa})
  foreach(header ${group_headers})
    string(REGEX REPLACE ".*/([^/]+)/kernels.h" "\\1" group ${header})
    set(target kernels_${isa}_${group})
    add_library(${target} OBJECT src/device/cpu/kernel_set.c)
    target_include_directories(${target} PRIVATE include src)
    target_compile_definitions(${target} PRIVATE WK_ISA=${isa} WK_GROUP=WK_KERNELS_${group}
                               WK_GROUP_HEADER="kernels/${group}/kernels.h"
                               $<$<BOOL:${WELKIN_SANITIZE}>:WK_SANITIZE>)
    target_compile_options(${target} PRIVATE ${isa_flags_${isa}} -O2 -ffp-contract=fast
                           $<$<C_COMPILER_ID:Clang>:-flax-vector-conversions=none>)
    # GCC would copy structs of vectors with `rep movs`, which is slow to start.
    if(CMAKE_C_COMPILER_ID STREQUAL "GNU" AND NOT isa STREQUAL "baseline")
      target_compile_options(${target} PRIVATE -mmemcpy-strategy=vector_loop:-1:noalign)
    endif()
    target_sources(welkin PRIVATE $<TARGET_OBJECTS:${target}>)
  endforeach()
endforeach()

file(GLOB_RECURSE kernel_sources CONFIGURE_DEPENDS src/kernels/*.h)
add_custom_command(
  OUTPUT shader_source.c kernels.glsl
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}/src -DOUT=${PROJECT_BINARY_DIR}
          -P ${PROJECT_SOURCE_DIR}/cmake/embed_shader.cmake
  DEPENDS ${kernel_sources} src/device/gl/lanes.glsl cmake/embed_shader.cmake)
target_sources(welkin PRIVATE ${PROJECT_BINARY_DIR}/shader_source.c)
