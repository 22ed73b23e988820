# What `cmake --install` and the Debian package hold. The console's page and the person network's weights
# are inside the program.
include(GNUInstallDirs)

install(TARGETS driftless)
# Laid out as in the repository, so that the manual's links hold.
set(share ${CMAKE_INSTALL_DATADIR}/driftless)
install(FILES README.md CHANGELOG.md NOTICE.md DESTINATION ${share})
# The weights' licence. Their package names it, and has no copy.
install(FILES /usr/share/common-licenses/Apache-2.0 DESTINATION ${share} OPTIONAL)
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
