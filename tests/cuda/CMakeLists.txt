find_package(Boost CONFIG REQUIRED COMPONENTS context)

# The GPU back end's own source over an emulated runtime. It defines the same symbols as driftless_cuda, so its tests
# are a program of their own, which links it first.
get_property(host_sources GLOBAL PROPERTY DRIFTLESS_CUDA_HOST_SOURCES)
add_library(driftless_emulated_cuda
  emulated_kernels.cc emulator/allocations.cc emulator/launcher.cc emulator/runtime.cc ${host_sources})
target_include_directories(driftless_emulated_cuda PUBLIC emulator)
target_link_libraries(driftless_emulated_cuda PUBLIC driftless_chamfer_contract PRIVATE Boost::context ${CMAKE_DL_LIBS})

driftless_add_tests(cuda_emulated_tests
  SOURCES emulated_backend_test.cc emulated_device_test.cc emulated_fit_test.cc emulated_start_up_test.cc
    emulator_test.cc
  LINK driftless_chamfer_checks driftless_emulated_cuda driftless_test_stage)
set_property(SOURCE emulated_start_up_test.cc
  PROPERTY COMPILE_DEFINITIONS DRIFTLESS_KERNELS="${PROJECT_SOURCE_DIR}/cuda/kernels")

driftless_add_tests(cuda_tests
  SOURCES backends_test.cc checks_test.cc
  LINK driftless_chamfer_checks driftless_cuda driftless_tracking hwy::hwy)

add_subdirectory(route)

add_test(NAME cuda_toolkit_is_chosen_well COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/toolkit_test.py ${CMAKE_COMMAND})
add_test(NAME systemd_accepts_the_service COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/service_test.py)
set_tests_properties(systemd_accepts_the_service PROPERTIES SKIP_RETURN_CODE 77)

get_property(cuda_version GLOBAL PROPERTY DRIFTLESS_CUDA_VERSION)
if(cuda_version)
  add_subdirectory(ptx)
  add_library(driftless_stand_in_driver MODULE stand_in_driver.cc)
  set_target_properties(driftless_stand_in_driver PROPERTIES
    OUTPUT_NAME cuda SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY stand_in_driver)
  add_test(NAME doctor_names_a_cuda_mismatch COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/stand_in_driver_test.py
    $<TARGET_FILE:driftless> $<TARGET_FILE_DIR:driftless_stand_in_driver> ${cuda_version})
endif()
