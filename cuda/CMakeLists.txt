cmake_minimum_required(VERSION 3.22)
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  project(DriftlessCuda LANGUAGES CXX)
  include(../cmake/settings.cmake)
  set(DRIFTLESS_CUDA ON CACHE STRING "")
endif()
set(DRIFTLESS_CUDA AUTO CACHE STRING "Build the GPU back end: ON, OFF, or AUTO for wherever nvcc can")
set_property(CACHE DRIFTLESS_CUDA PROPERTY STRINGS AUTO ON OFF)

add_library(driftless_chamfer_contract
  contract/backend.cc contract/differences.cc contract/network_check.cc contract/picture_store.cc
  contract/rehearsal.cc contract/rendering_differences.cc contract/sampling.cc contract/scene.cc
  contract/start_up_check.cc)
target_link_libraries(driftless_chamfer_contract PUBLIC driftless_settings)

# The tests build these again, over an emulated runtime.
set(host_sources cuda_backend.cc device_batch.cc device_network.cc device_pictures.cc find_device.cc gpu_limits.cc
  mask_bits.cc residents.cc validation.cc)
list(TRANSFORM host_sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
set_property(GLOBAL PROPERTY DRIFTLESS_CUDA_HOST_SOURCES ${host_sources})

include(toolkit.cmake)
string(TOUPPER "${DRIFTLESS_CUDA}" cuda_choice)
if(cuda_choice)
  driftless_list_nvccs(nvccs)
  driftless_choose_nvcc(${nvccs})
else()
  set(DRIFTLESS_NVCC_PROBLEM "DRIFTLESS_CUDA is off")
endif()

if(NOT DRIFTLESS_NVCC_PROBLEM)
  if(NOT CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    # Code for 8.0 also runs on 8.6 and 8.9, but a Jetson Orin's 8.7 needs its own. Later GPUs compile 9.0's PTX.
    set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 87-real 90)
  endif()
  enable_language(CUDA)
  find_package(CUDAToolkit REQUIRED)

  set_property(GLOBAL PROPERTY DRIFTLESS_CUDA_VERSION ${CUDAToolkit_VERSION_MAJOR}.${CUDAToolkit_VERSION_MINOR})
  list(TRANSFORM CMAKE_CUDA_HOST_COMPILER PREPEND -ccbin= OUTPUT_VARIABLE host_compiler)
  set_property(GLOBAL PROPERTY DRIFTLESS_NVCC_COMMAND ${CMAKE_CUDA_COMPILER} ${host_compiler})
  add_library(driftless_cuda ${host_sources} kernels/launches.cu)
  # Linked by name, because the programs' folders have not enabled CUDA. Static, so they start without a driver.
  target_link_libraries(driftless_cuda PRIVATE CUDA::cudart_static ${CMAKE_DL_LIBS})
  set_target_properties(driftless_cuda PROPERTIES CUDA_RUNTIME_LIBRARY None CUDA_STANDARD 17 CUDA_EXTENSIONS OFF)
  target_compile_options(driftless_cuda PRIVATE
    "$<$<COMPILE_LANGUAGE:CUDA>:-lineinfo;-Xptxas=--warn-on-spills;-Xcompiler=-Wall,-Wextra>"
    "$<$<AND:$<COMPILE_LANGUAGE:CUDA>,$<BOOL:${DRIFTLESS_WERROR}>>:--Werror=all-warnings>")
elseif(cuda_choice AND NOT cuda_choice STREQUAL "AUTO")
  message(FATAL_ERROR "DRIFTLESS_CUDA is on, but ${DRIFTLESS_NVCC_PROBLEM}")
else()
  message(STATUS "Building for the CPU alone: ${DRIFTLESS_NVCC_PROBLEM}")
  add_library(driftless_cuda no_cuda.cc)
endif()
target_link_libraries(driftless_cuda PUBLIC driftless_chamfer_contract)

add_library(driftless_chamfer_checks
  checks/device_checks.cc checks/fit_checks.cc checks/program.cc checks/reference_backend.cc checks/reference_checks.cc
  checks/reference_network.cc checks/timing.cc checks/truth_checks.cc)
target_link_libraries(driftless_chamfer_checks PUBLIC driftless_chamfer_contract)

add_executable(driftless_cuda_check checks/main.cc)
target_link_libraries(driftless_cuda_check PRIVATE driftless_chamfer_checks driftless_cuda)
