# What `cmake --install` puts in place. Each library has its own export file, so that a caller of
# the core is never asked for the dependencies of the file formats.
include(CMakePackageConfigHelpers)

set(abut_package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/abut")

# Lets an installed target find the shared libraries wherever the prefix is moved.
function(abut_set_rpath target folder)
  if(NOT BUILD_SHARED_LIBS OR DEFINED CMAKE_INSTALL_RPATH)
    return()
  endif()
  file(RELATIVE_PATH to_libraries "${folder}" "${CMAKE_INSTALL_FULL_LIBDIR}")
  set(origin "$ORIGIN")
  if(APPLE)
    set(origin "@loader_path")
  endif()
  set_target_properties(${target} PROPERTIES INSTALL_RPATH "${origin}/${to_libraries}")
endfunction()

function(abut_install_library target component)
  # Only source compatibility is promised, so every release has its own soname.
  set_target_properties(${target} PROPERTIES SOVERSION ${PROJECT_VERSION})
  abut_set_rpath(${target} "${CMAKE_INSTALL_FULL_LIBDIR}")
  install(TARGETS ${target} EXPORT abut_${component}_targets)
  install(EXPORT abut_${component}_targets NAMESPACE abut:: DESTINATION "${abut_package_dir}")
endfunction()

abut_install_library(abut_abut core)
if(ABUT_IO)
  abut_install_library(abut_io io)
endif()
if(ABUT_CAD)
  install(TARGETS abut_cad LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}/abut")
endif()
if(ABUT_PROGRAM)
  abut_set_rpath(abut_program "${CMAKE_INSTALL_FULL_BINDIR}")
  install(TARGETS abut_program)
endif()

get_target_property(abut_library_type abut_abut TYPE)
configure_package_config_file(cmake/abutConfig.cmake.in abutConfig.cmake
  INSTALL_DESTINATION "${abut_package_dir}" NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file(abutConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/abutConfig.cmake" "${PROJECT_BINARY_DIR}/abutConfigVersion.cmake"
  DESTINATION "${abut_package_dir}")
install(DIRECTORY include/abut TYPE INCLUDE)
install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/doc/abut")
