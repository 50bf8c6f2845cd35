find_package(OpenMP REQUIRED COMPONENTS C)
find_package(Threads REQUIRED)

# How all of the project's own code is compiled. Floating point steers some choices between equally
# good selections, so it must round the same way everywhere.
add_library(pannier_flags INTERFACE)
target_compile_features(pannier_flags INTERFACE c_std_11)
target_compile_definitions(pannier_flags INTERFACE _GNU_SOURCE)
target_compile_options(pannier_flags INTERFACE
  -Wall -Wextra -Wshadow -Wno-missing-field-initializers -ffp-contract=off -fno-math-errno
  -fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)
target_include_directories(pannier_flags INTERFACE
  ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
# Binding at load time keeps symbol look-ups out of the first solve.
target_link_options(pannier_flags INTERFACE LINKER:-z,now)
if(PANNIER_SANITIZE)
  target_compile_definitions(pannier_flags INTERFACE PN_SANITIZE)
  target_compile_options(pannier_flags INTERFACE -UNDEBUG
    -fsanitize=${PANNIER_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -g)
  target_link_options(pannier_flags INTERFACE -fsanitize=${PANNIER_SANITIZE})
endif()

file(GLOB pannier_sources CONFIGURE_DEPENDS
  src/runtime/*.c src/problem/*.c src/bound/*.c src/row/*.c src/reduce/*.c src/structure/*.c
  src/search/*.c src/rules/*.c src/api/*.c src/api/rules/*.c)
add_library(pannier_objects OBJECT ${pannier_sources})
target_link_libraries(pannier_objects PRIVATE pannier_flags OpenMP::OpenMP_C)
target_compile_options(pannier_objects PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O3>)
set_target_properties(pannier_objects PROPERTIES
  POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)

# Consumers name the runtime's files, so that they need not enable C or use the same compiler.
set(pannier_runtime ${OpenMP_C_LIBRARIES} m)
list(FILTER pannier_runtime EXCLUDE REGEX "pthread")
list(APPEND pannier_runtime -pthread)

add_library(pannier_shared SHARED $<TARGET_OBJECTS:pannier_objects>)
add_library(pannier_static STATIC $<TARGET_OBJECTS:pannier_objects>)
foreach(target pannier_shared pannier_static)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME pannier)
  target_link_libraries(${target} PRIVATE ${pannier_runtime})
  target_include_directories(${target} INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
endforeach()
set_target_properties(pannier_static PROPERTIES EXPORT_NAME static)
set_target_properties(pannier_shared PROPERTIES
  EXPORT_NAME pannier VERSION ${PROJECT_VERSION} SOVERSION 0)
# OpenMP's threads may outlive a dlclose, so the library is never unloaded.
target_link_options(pannier_shared PRIVATE LINKER:-z,nodelete LINKER:-z,now)
add_library(pannier::pannier ALIAS pannier_shared)
add_library(pannier::static ALIAS pannier_static)

# For programs that want jemalloc. The library's references to it are weak, so without the flag the
# linker would drop it.
add_library(pannier_jemalloc INTERFACE)
target_link_libraries(pannier_jemalloc INTERFACE
  "-Wl,--push-state,--no-as-needed,-ljemalloc,--pop-state")
set_target_properties(pannier_jemalloc PROPERTIES EXPORT_NAME jemalloc)
add_library(pannier::jemalloc ALIAS pannier_jemalloc)

# What the project's own programs link. Sanitizers bring their own allocator.
add_library(pannier_program INTERFACE)
target_link_libraries(pannier_program INTERFACE pannier_flags pannier_static m)
if(NOT PANNIER_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
  target_link_libraries(pannier_program INTERFACE pannier_jemalloc)
endif()
