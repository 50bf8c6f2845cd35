if(MSVC)
  message(FATAL_ERROR "pannier needs GCC or Clang; on Windows, use MinGW-w64 with Ninja")
endif()
if(PANNIER_OPENMP)
  find_package(OpenMP COMPONENTS C)
endif()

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
if(PANNIER_TUNABLE)
  target_compile_definitions(pannier_flags INTERFACE PN_TUNABLE)
endif()
if(PANNIER_SANITIZE)
  target_compile_definitions(pannier_flags INTERFACE PN_SANITIZE)
  target_compile_options(pannier_flags INTERFACE -UNDEBUG
    -fsanitize=${PANNIER_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -g)
  target_link_options(pannier_flags INTERFACE -fsanitize=${PANNIER_SANITIZE})
endif()

file(GLOB pannier_sources CONFIGURE_DEPENDS
  src/runtime/*.c src/model/*.c src/bound/*.c src/presolve/*.c src/dp/*.c src/tree/*.c
  src/lattice/*.c src/structure/*.c src/leaf/*.c src/search/*.c src/api/*.c src/scenario/*.c src/entry/*.c)
list(FILTER pannier_sources EXCLUDE REGEX "parallel_region\\.c$")

set(platform src/runtime/platform)
if(WIN32)
  list(APPEND pannier_sources ${platform}/windows.c)
  target_compile_options(pannier_flags INTERFACE -mno-ms-bitfields)
  if(CMAKE_C_COMPILER_ID STREQUAL "GNU") # it spills wide vectors to a stack that it has not aligned
    target_compile_options(pannier_flags INTERFACE -Wa,-muse-unaligned-vector-move)
  endif()
elseif(APPLE)
  list(APPEND pannier_sources ${platform}/posix.c ${platform}/macos.c)
else()
  list(APPEND pannier_sources ${platform}/posix.c ${platform}/linux.c)
  # Binding at load time keeps symbol look-ups out of the first solve.
  target_link_options(pannier_flags INTERFACE LINKER:-z,now)
  # OpenMP's threads may outlive a dlclose, so the library is never unloaded.
  set(pannier_module_options LINKER:-z,nodelete LINKER:-z,now)
endif()

# What a static link needs. Once installed it has no paths, since the consumer's compiler may be another.
set(pannier_runtime -lm -pthread)
set(pannier_installed_runtime ${pannier_runtime})
if(PANNIER_OPENMP AND OpenMP_C_FOUND)
  list(APPEND pannier_sources src/runtime/parallel_region.c)
  set(pannier_openmp OpenMP::OpenMP_C)
  if("gomp" IN_LIST OpenMP_C_LIB_NAMES)
    list(PREPEND pannier_runtime -lgomp)
    list(PREPEND pannier_installed_runtime -lgomp)
    if(CMAKE_SYSTEM_NAME STREQUAL "Linux") # for the shared library, the command and Python
      set(pannier_binding ${PROJECT_SOURCE_DIR}/${platform}/libgomp_binding.c)
    endif()
  else()
    list(PREPEND pannier_runtime ${OpenMP_C_LIBRARIES})
    if(APPLE)
      list(PREPEND pannier_installed_runtime -lomp)
    else()
      list(PREPEND pannier_installed_runtime ${OpenMP_C_FLAGS})
    endif()
  endif()
else()
  message(WARNING "No OpenMP: pannier will run on one thread")
  list(APPEND pannier_sources src/runtime/no_parallel_region.c)
  target_compile_definitions(pannier_flags INTERFACE PN_ONE_THREAD)
  target_compile_options(pannier_flags INTERFACE -Wno-unknown-pragmas)
endif()

# On x86, GCC clears a struct of over 64 bytes with `rep stos`, whose start-up costs a small solve
# more than a call to memset does.
if(CMAKE_C_COMPILER_ID STREQUAL "GNU" AND CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$")
  set(pannier_clearing -mstringop-strategy=libcall)
endif()

list(TRANSFORM pannier_sources PREPEND ${PROJECT_SOURCE_DIR}/ REGEX "^src/")
function(pannier_compile target kind)
  add_library(${target} ${kind} ${pannier_sources})
  target_link_libraries(${target} PRIVATE pannier_flags ${pannier_openmp})
  target_compile_definitions(${target} PRIVATE PN_EXPORTING)
  target_compile_options(${target} PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O3> ${pannier_clearing})
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
endfunction()

pannier_compile(pannier_objects OBJECT)
add_library(pannier_shared SHARED $<TARGET_OBJECTS:pannier_objects> ${pannier_binding})
add_library(pannier_static STATIC $<TARGET_OBJECTS:pannier_objects>)
foreach(target pannier_shared pannier_static)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME pannier)
  target_link_libraries(${target} PRIVATE
    "$<BUILD_INTERFACE:${pannier_runtime}>" "$<INSTALL_INTERFACE:${pannier_installed_runtime}>")
  target_include_directories(${target} INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
endforeach()
set_target_properties(pannier_static PROPERTIES EXPORT_NAME static)
set_target_properties(pannier_shared PROPERTIES
  EXPORT_NAME pannier VERSION ${PROJECT_VERSION} SOVERSION 0)
target_link_libraries(pannier_shared PRIVATE $<BUILD_INTERFACE:pannier_flags>)
target_link_options(pannier_shared PRIVATE ${pannier_module_options})
add_library(pannier::pannier ALIAS pannier_shared)
add_library(pannier::static ALIAS pannier_static)

# For programs that want jemalloc. The library's references to it are weak, so without the flag the
# linker would drop it.
add_library(pannier_jemalloc INTERFACE)
target_link_libraries(pannier_jemalloc INTERFACE
  "-Wl,--push-state,--no-as-needed,-ljemalloc,--pop-state")
set_target_properties(pannier_jemalloc PROPERTIES EXPORT_NAME jemalloc)
add_library(pannier::jemalloc ALIAS pannier_jemalloc)

# What the project's own programs link beside the library. Sanitizers bring their own allocator.
add_library(pannier_program INTERFACE)
target_link_libraries(pannier_program INTERFACE pannier_flags m)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT PANNIER_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
  target_link_libraries(pannier_program INTERFACE pannier_jemalloc)
endif()
