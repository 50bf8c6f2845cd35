include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/pannier)
install(TARGETS pannier_shared pannier_static pannier_jemalloc EXPORT pannier)
install(FILES include/pannier.h TYPE INCLUDE)
install(EXPORT pannier NAMESPACE pannier:: FILE pannierConfig.cmake DESTINATION ${package_folder})
# A program written against one release works with every later one.
write_basic_package_version_file(pannierConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/pannierConfigVersion.cmake DESTINATION ${package_folder})

# The pkg-config file finds the prefix from its own place, so that the tree can move.
file(RELATIVE_PATH up_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
list(JOIN pannier_installed_runtime " " private_libraries)
configure_file(cmake/pannier.pc.in pannier.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/pannier.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(PANNIER_COMMAND)
  install(TARGETS pannier_command)
  install(FILES docs/pannier.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "pannier maintainers")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION math)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS libjemalloc-dev)
  include(CPack)
endif()
