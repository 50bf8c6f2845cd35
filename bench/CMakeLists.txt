add_executable(baselines baselines.c)
target_link_libraries(baselines PRIVATE pannier_flags)
target_compile_options(baselines PRIVATE -O3 -fno-tree-vectorize)

add_executable(service service.c)
target_link_libraries(service PRIVATE pannier_program pannier_static)
add_executable(service_system service.c)
target_link_libraries(service_system PRIVATE pannier_flags pannier_static)
