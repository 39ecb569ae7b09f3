# Writes the linker's list of what libwelkin.so exports: the calls of the public headers, and the
# internal ones that libwelkin-io makes.
# cmake -DNM=nm -DHEADERS=folder -DCORE=libwelkin.a [-DIO=libwelkin-io.a] -DOUT=file -P this
cmake_minimum_required(VERSION 3.16)

function(list_symbols archive which result)
  execute_process(COMMAND ${NM} --extern-only ${which} ${archive}
                  OUTPUT_VARIABLE text RESULT_VARIABLE failure)
  if(failure)
    message(FATAL_ERROR "${NM} cannot read ${archive}")
  endif()
  string(REGEX MATCHALL " wk_[A-Za-z0-9_]+\n" names "${text}")
  list(TRANSFORM names STRIP)
  set(${result} ${names} PARENT_SCOPE)
endfunction()

set(wanted "")
if(IO)
  list_symbols(${IO} --undefined-only wanted)
endif()
file(GLOB headers ${HEADERS}/*.h)
foreach(header ${headers})
  file(READ ${header} text)
  string(REGEX MATCHALL "\nWK_API[^(]+" declarations "${text}")
  list(TRANSFORM declarations REPLACE ".*[ *\n]" "")
  list(APPEND wanted ${declarations})
endforeach()

list_symbols(${CORE} --defined-only defined)
list(SORT defined)
set(script "{\nglobal:\n")
foreach(name ${defined})
  if(name IN_LIST wanted)
    string(APPEND script "  ${name};\n")
  endif()
endforeach()
file(WRITE ${OUT} "${script}local:\n  *;\n};\n")
