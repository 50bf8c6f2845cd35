# A project that uses pannier: installed, or as a subdirectory if PANNIER_SOURCE is set.
cmake_minimum_required(VERSION 3.21)
project(consumer C CXX)

if(PANNIER_SOURCE)
  add_subdirectory(${PANNIER_SOURCE} pannier)
else()
  find_package(pannier 99 QUIET)
  if(pannier_FOUND)
    message(FATAL_ERROR "this release was taken for a later one")
  endif()
  find_package(pannier 0.1 REQUIRED) # the first release
endif()

add_executable(from_c consumer.c)
target_link_libraries(from_c PRIVATE pannier::pannier)
add_executable(from_cpp consumer.cpp)
target_link_libraries(from_cpp PRIVATE pannier::pannier)
add_executable(with_jemalloc consumer.c)
target_link_libraries(with_jemalloc PRIVATE pannier::pannier pannier::jemalloc)
add_executable(from_archive consumer.c)
target_link_libraries(from_archive PRIVATE pannier::static)
