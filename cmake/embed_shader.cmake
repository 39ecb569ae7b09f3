# Expands the includes of the compute shader, each once, and writes it as GLSL and as a C array.
# cmake -DROOT=src -DOUT=folder -P embed_shader.cmake

function(expand path result)
  file(READ ${ROOT}/${path} text)
  string(REGEX MATCHALL "#include \"[^\"]+\"" includes "${text}")
  foreach(directive ${includes})
    string(REGEX REPLACE "#include \"(.+)\"" "\\1" name ${directive})
    get_property(seen GLOBAL PROPERTY seen_${name})
    set(body "")
    if(NOT seen)
      set_property(GLOBAL PROPERTY seen_${name} TRUE)
      expand(${name} body)
    endif()
    string(REPLACE "${directive}" "${body}" text "${text}")
  endforeach()
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

expand(device/gl/lanes.glsl shader)
file(WRITE ${OUT}/kernels.glsl "${shader}")
file(READ ${OUT}/kernels.glsl bytes HEX)
string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
file(WRITE ${OUT}/shader_source.c "const char wk_shader_source[] = {${bytes}0};\n")
