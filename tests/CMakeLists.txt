# Tests lower the thresholds, which the product's library holds as constants. The command, the
# shared library and Python are tested as they are shipped.
if(PANNIER_TUNABLE)
  add_library(pannier_tunable ALIAS pannier_static)
else()
  pannier_compile(pannier_tunable STATIC)
  target_compile_definitions(pannier_tunable PUBLIC PN_TUNABLE)
  target_link_libraries(pannier_tunable PRIVATE ${pannier_runtime})
endif()

add_library(test_support STATIC support/cases.c support/checks.c support/clashes.c support/explanation_cases.c
  support/linear_cases.c
  support/rule_cases.c support/small_models.c support/small_programs.c support/wide_kernel.c)
target_link_libraries(test_support PUBLIC pannier_program pannier_tunable
  $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_C>)
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_options(test_support PRIVATE -Wno-psabi)

# Programs with a plain main, which also run under qemu and ThreadSanitizer.
foreach(name soak races)
  add_executable(${name} programs/${name}.c)
  target_link_libraries(${name} PRIVATE test_support)
endforeach()
add_test(NAME soak COMMAND soak 20000)
add_test(NAME races COMMAND races)
# This limit leaves no thread to spare for the region's leader.
add_test(NAME races_within_a_thread_limit COMMAND races)
set_tests_properties(races_within_a_thread_limit PROPERTIES ENVIRONMENT OMP_THREAD_LIMIT=2)

if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT PANNIER_SANITIZE)
  add_executable(plugin_host programs/plugin_host.c)
  target_link_libraries(plugin_host PRIVATE pannier_flags ${CMAKE_DL_LIBS})
  add_test(NAME plugin_host COMMAND plugin_host $<TARGET_FILE:pannier_shared>)
  if(TARGET OpenMP::OpenMP_C)
    foreach(name places places_with_openmp)
      add_executable(${name} programs/places.c)
      target_link_libraries(${name} PRIVATE pannier_flags ${CMAKE_DL_LIBS})
      add_test(NAME ${name} COMMAND ${name} $<TARGET_FILE:pannier_shared>)
      set_tests_properties(${name} PROPERTIES ENVIRONMENT "OMP_PROC_BIND=close;OMP_PLACES=threads")
    endforeach()
    target_compile_options(places PRIVATE -Wno-unknown-pragmas)
    target_link_libraries(places_with_openmp PRIVATE OpenMP::OpenMP_C)
  endif()
  if(NOT CMAKE_CROSSCOMPILING)
    add_test(NAME released COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/packaging/released ${PROJECT_BINARY_DIR})
    set_tests_properties(released PROPERTIES SKIP_RETURN_CODE 77)
    foreach(allocator system jemalloc)
      add_executable(resident_${allocator} programs/resident.c support/cases.c)
      target_include_directories(resident_${allocator} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
      target_link_libraries(resident_${allocator} PRIVATE pannier_flags pannier_tunable m)
      add_test(NAME resident_${allocator} COMMAND resident_${allocator} ${allocator})
    endforeach()
    target_link_libraries(resident_jemalloc PRIVATE pannier_jemalloc)
  endif()
endif()

if(PANNIER_SANITIZE MATCHES "fuzzer")
  foreach(name api readers statements)
    add_executable(fuzz_${name} fuzz/${name}.c)
    target_link_libraries(fuzz_${name} PRIVATE pannier_command_parts test_support)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  endforeach()
endif()

if(PANNIER_COMMAND)
  pkg_check_modules(criterion REQUIRED IMPORTED_TARGET criterion)
  add_library(test_shell STATIC support/shell.c)
  target_link_libraries(test_shell PUBLIC pannier_command_parts test_support PkgConfig::criterion)
  target_compile_definitions(test_shell PUBLIC
    COMMAND_FOLDER="$<TARGET_FILE_DIR:pannier_command>"
    SOURCE_FOLDER="${PROJECT_SOURCE_DIR}"
    DATA_FOLDER="${PROJECT_SOURCE_DIR}/../shared/data")
  file(GLOB suites CONFIGURE_DEPENDS unit/*.c)
  foreach(file ${suites})
    get_filename_component(suite ${file} NAME_WE)
    add_executable(test_${suite} ${file})
    target_link_libraries(test_${suite} PRIVATE test_shell)
    add_test(NAME ${suite} COMMAND test_${suite} --jobs 1 --verbose=1)
    set_tests_properties(${suite} PROPERTIES SKIP_REGULAR_EXPRESSION "Tested: 0 ")
    # Tests start thousands of tiny teams, whose threads should not spin.
    set_tests_properties(${suite} PROPERTIES TIMEOUT 600
      ENVIRONMENT "OMP_WAIT_POLICY=passive;ASAN_OPTIONS=abort_on_error=1:allocator_may_return_null=1")
  endforeach()
endif()
