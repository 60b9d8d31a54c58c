include(CMakePackageConfigHelpers)

set(package_directory ${CMAKE_INSTALL_DATADIR}/cmake/sluice)
configure_package_config_file(cmake/sluice-config.cmake.in sluice-config.cmake INSTALL_DESTINATION ${package_directory}
                              PATH_VARS CMAKE_INSTALL_INCLUDEDIR)
write_basic_package_version_file(sluice-config-version.cmake COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(DIRECTORY include/sluice TYPE INCLUDE)
install(FILES cmake/sluice-targets.cmake ${PROJECT_BINARY_DIR}/sluice-config.cmake
              ${PROJECT_BINARY_DIR}/sluice-config-version.cmake DESTINATION ${package_directory})
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)
install(SCRIPT cmake/install-manual.cmake)
install(CODE "sluice_relink_manual([[${PROJECT_SOURCE_DIR}]] [[${CMAKE_INSTALL_DOCDIR}]] [[${CMAKE_INSTALL_INCLUDEDIR}]])")

function(sluice_install_pkg_config pc_name pc_libraries)
  file(RELATIVE_PATH pc_to_headers ${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  configure_file(cmake/sluice.pc.in ${pc_name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${pc_name}.pc DESTINATION ${CMAKE_INSTALL_DATADIR}/pkgconfig)
endfunction()

sluice_install_pkg_config(sluice "")
foreach(feature ${SLUICE_LINKED_FEATURES})
  string(REPLACE = ";-l" name_and_flag sluice-${feature})
  sluice_install_pkg_config(${name_and_flag})
endforeach()
list(JOIN SLUICE_AWS_LIBRARIES " -l" aws_libraries)
sluice_install_pkg_config(sluice-s3 "-lcurl -l${aws_libraries}")
sluice_install_pkg_config(sluice-remote "-lcurl -l${aws_libraries}")

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME sluice-${PROJECT_VERSION})
include(CPack)
