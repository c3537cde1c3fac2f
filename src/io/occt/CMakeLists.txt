# OpenCASCADE brings some sixty shared libraries, so it lives in a module that abut::io opens when
# it first meets a STEP or IGES file.
if(NOT OCCT_INCLUDE_DIR)
  message(FATAL_ERROR "OpenCASCADE was not found. Install it, or configure with -DABUT_CAD=OFF.")
endif()
add_library(abut_occt INTERFACE)
target_include_directories(abut_occt SYSTEM INTERFACE "${OCCT_INCLUDE_DIR}")
foreach(toolkit TKernel TKMath TKG3d TKBRep TKTopAlgo TKMesh TKShHealing TKLCAF TKXCAF TKXSBase
                TKSTEPBase TKSTEP TKIGES TKXDESTEP TKXDEIGES)
  find_library(OCCT_${toolkit} ${toolkit} HINTS "${OCCT_INCLUDE_DIR}/../../lib" REQUIRED)
  target_link_libraries(abut_occt INTERFACE "${OCCT_${toolkit}}")
endforeach()

add_library(abut_cad MODULE
  assembly.cpp
  bodies.cpp
  facets.cpp
  iges_subfigures.cpp
  module.cpp
  step_geometry.cpp
  step_lists.cpp
  step_operators.cpp
  step_placements.cpp
  step_usages.cpp
  translate.cpp)
abut_configure(abut_cad)
target_include_directories(abut_cad PRIVATE "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(abut_cad PRIVATE abut_occt)
# Its time is spent inside OpenCASCADE.
target_compile_options(abut_cad PRIVATE $<$<CONFIG:Release>:-O1>)
set(module_folder "${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR}/abut")
set_target_properties(abut_cad PROPERTIES
  OUTPUT_NAME abut_cad-${PROJECT_VERSION} LIBRARY_OUTPUT_DIRECTORY "$<1:${module_folder}>"
  CXX_VISIBILITY_PRESET hidden INSTALL_RPATH_USE_LINK_PATH ON)

# The program finds the module by its own position. Other callers find it on their run path, which
# CMake fills from link directories in a build tree.
add_dependencies(abut_io abut_cad)
file(RELATIVE_PATH from_program "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}/abut")
set_source_files_properties(../cad_loader.cpp TARGET_DIRECTORY abut_io PROPERTIES COMPILE_DEFINITIONS
  "ABUT_CAD_FILE=\"$<TARGET_FILE_NAME:abut_cad>\";ABUT_CAD_FROM_PROGRAM=\"${from_program}\"")
target_link_libraries(abut_io PRIVATE ${CMAKE_DL_LIBS})
target_link_directories(abut_io PUBLIC "$<BUILD_INTERFACE:${module_folder}>")
set(installed_folder "${CMAKE_INSTALL_LIBDIR}/abut")
if(NOT IS_ABSOLUTE "${installed_folder}")
  set(installed_folder "$<INSTALL_PREFIX>/${installed_folder}")
endif()
target_link_options(abut_io INTERFACE "$<INSTALL_INTERFACE:LINKER:-rpath,${installed_folder}>")
