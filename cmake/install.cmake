# `cmake --install`, the package for find_package(hem), and the .deb.

include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/hem)
set(programs hem)
set(libraries core render)
if(HEM_VIEWER)
  list(APPEND libraries glad gl)
  list(APPEND programs hem-view)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/glad/include/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/hem/glad)
endif()
foreach(program ${programs})
  # The system's C++ runtime may be older than the compiler's.
  target_link_options(${program} PRIVATE $<$<NOT:$<BOOL:${HEM_SANITIZE}>>:-static-libstdc++>)
  install(TARGETS ${program})
endforeach()
foreach(library ${libraries})
  set_target_properties(hem_${library} PROPERTIES EXPORT_NAME ${library})
  install(TARGETS hem_${library} EXPORT hem)
endforeach()
install(DIRECTORY core render DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/hem FILES_MATCHING PATTERN *.h)
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)

install(EXPORT hem NAMESPACE hem:: FILE hem-targets.cmake DESTINATION ${package_dir})
configure_file(cmake/hem-config.cmake.in hem-config.cmake @ONLY)
write_basic_package_version_file(hem-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/hem-config.cmake ${PROJECT_BINARY_DIR}/hem-config-version.cmake
        cmake/dependencies.cmake DESTINATION ${package_dir})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The hem authors")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
if(HEM_VIEWER)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS fonts-open-sans)
endif()
# Only programs that link the library need these.
string(JOIN ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS pkg-config libopenmesh-dev libeigen3-dev libtbb-dev
  libfmt-dev libmeshoptimizer-dev libstb-dev libzip-dev libpugixml-dev libegl-dev libgl-dev)
include(CPack)
