find_package(PkgConfig REQUIRED)
pkg_check_modules(command_libraries REQUIRED IMPORTED_TARGET glib-2.0>=2.70 yajl libzip expat)
find_library(CSV_LIBRARY csv REQUIRED)
find_library(XLSX_LIBRARY xlsxwriter REQUIRED)

file(GLOB command_sources CONFIGURE_DEPENDS src/cli/*.c)
list(FILTER command_sources EXCLUDE REGEX "main\\.c$")
add_library(pannier_command_parts STATIC ${command_sources})
target_link_libraries(pannier_command_parts PUBLIC
  pannier_program PkgConfig::command_libraries ${CSV_LIBRARY} ${XLSX_LIBRARY})

add_executable(pannier_command src/cli/main.c)
target_link_libraries(pannier_command PRIVATE pannier_command_parts)
set_target_properties(pannier_command PROPERTIES OUTPUT_NAME pannier)
