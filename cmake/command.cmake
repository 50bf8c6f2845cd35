# With AUTO, as under pip, the command is left out where its libraries are missing.
if(NOT PANNIER_COMMAND STREQUAL "AUTO")
  set(needed REQUIRED)
endif()
find_package(PkgConfig ${needed})
if(PKG_CONFIG_FOUND)
  pkg_check_modules(command_libraries ${needed} IMPORTED_TARGET gio-2.0>=2.70 yajl libzip)
endif()
find_library(CSV_LIBRARY csv ${needed})
find_library(XLSX_LIBRARY xlsxwriter ${needed})
find_library(EXPAT_LIBRARY expat ${needed})
find_library(JEMALLOC_LIBRARY jemalloc ${needed})
if(NOT (command_libraries_FOUND AND CSV_LIBRARY AND XLSX_LIBRARY AND EXPAT_LIBRARY AND JEMALLOC_LIBRARY))
  message(WARNING "The pannier command is not built, since some of its libraries are missing")
  return()
endif()

file(GLOB_RECURSE command_sources CONFIGURE_DEPENDS src/cli/*.c)
list(FILTER command_sources EXCLUDE REGEX "main\\.c$")
add_library(pannier_command_parts STATIC ${command_sources})
target_link_libraries(pannier_command_parts PUBLIC
  pannier_program PkgConfig::command_libraries ${CSV_LIBRARY} ${XLSX_LIBRARY} ${EXPAT_LIBRARY})

add_executable(pannier_command src/cli/command/main.c ${pannier_binding})
target_link_libraries(pannier_command PRIVATE pannier_command_parts pannier_static)
set_target_properties(pannier_command PROPERTIES OUTPUT_NAME pannier)

# Each row passes through a dozen small functions in several files.
if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
  set_target_properties(pannier_command_parts pannier_command PROPERTIES
    INTERPROCEDURAL_OPTIMIZATION_RELEASE ON)
endif()
