# What `cmake --install`, the Debian package and the archive hold. The console's page and the person network's
# weights are inside the program.
include(GNUInstallDirs)

install(TARGETS driftless)
# Libraries that are not the system's stay where they are, but for the Highway that ./dev has put in the build's folder.
set_target_properties(driftless PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
file(GLOB own_highway ${PROJECT_BINARY_DIR}/conda/libhwy/lib/libhwy.so.*)
if(own_highway)
  install(FILES ${own_highway} DESTINATION lib/driftless)
  set_target_properties(driftless PROPERTIES INSTALL_RPATH $ORIGIN/../lib/driftless)
endif()
# Laid out as in the repository, so that the manual's links hold.
set(share ${CMAKE_INSTALL_DATADIR}/driftless)
install(FILES README.md CHANGELOG.md NOTICE.md DESTINATION ${share})
# The notices of what is inside the program. The weights' package names their licence, and has no copy of it.
install(DIRECTORY /usr/share/common-licenses/ DESTINATION ${share}/licences/common OPTIONAL)
install(FILES ${PROJECT_BINARY_DIR}/server/console/page/bundle/licences.txt
  DESTINATION ${share}/licences RENAME console-page.txt OPTIONAL)
foreach(package libboost${Boost_VERSION_MAJOR}.${Boost_VERSION_MINOR}-dev libceres-dev libcli11-dev libeigen3-dev
    libflatbuffers-dev libfmt-dev libhwy-dev libprotobuf-dev libsimdjson-dev libspdlog-dev libstb-dev
    libtomlplusplus-dev nlohmann-json3-dev)
  install(FILES /usr/share/doc/${package}/copyright DESTINATION ${share}/licences RENAME ${package}.txt OPTIONAL)
endforeach()
if(CUDAToolkit_BIN_DIR)
  install(FILES ${CUDAToolkit_BIN_DIR}/../EULA.txt DESTINATION ${share}/licences RENAME cuda-runtime.txt OPTIONAL)
endif()
install(DIRECTORY config docs examples proto DESTINATION ${share}
  PATTERN CMakeLists.txt EXCLUDE PATTERN .gitignore EXCLUDE PATTERN mypy.ini EXCLUDE PATTERN __pycache__ EXCLUDE)
install(FILES config/driftless.service DESTINATION lib/systemd/system)
install(FILES packaging/sysusers.conf DESTINATION lib/sysusers.d RENAME driftless.conf)
install(FILES packaging/completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME driftless)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME driftless)
set(CPACK_PACKAGE_CONTACT "The Driftless project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "optical-inertial motion-capture server")
set(CPACK_PACKAGE_DESCRIPTION "Places an inertial suit's motion on the stage from video, live or from a recording.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS fonts-dejavu-core)  # For the printed board.
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${PROJECT_SOURCE_DIR}/packaging/postinst ${PROJECT_SOURCE_DIR}/packaging/prerm)
include(CPack)
