# Compiles the lattice's sweep once for each instruction set. kernels.cmake names those.

foreach(isa ${isas})
  add_library(lattice_${isa} OBJECT src/models/lattice/sweep.c)
  target_include_directories(lattice_${isa} PRIVATE include src)
  target_compile_definitions(lattice_${isa} PRIVATE WK_SWEEP=wk_lattice_sweep_${isa})
  target_compile_options(lattice_${isa} PRIVATE ${isa_flags_${isa}}
                         $<IF:$<BOOL:${WELKIN_SANITIZE}>,-O1,-O2>)
  target_sources(welkin PRIVATE $<TARGET_OBJECTS:lattice_${isa}>)
endforeach()
