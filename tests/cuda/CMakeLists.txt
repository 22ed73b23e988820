find_package(Boost CONFIG REQUIRED COMPONENTS context)

# The GPU back end's own source over an emulated runtime. It defines the same symbols as driftless_cuda, so its tests
# are a program of their own, which links it first.
get_property(host_sources GLOBAL PROPERTY DRIFTLESS_CUDA_HOST_SOURCES)
add_library(driftless_emulated_cuda
  emulated_kernels.cc emulator/allocations.cc emulator/launcher.cc emulator/runtime.cc ${host_sources})
target_include_directories(driftless_emulated_cuda PUBLIC emulator)
target_link_libraries(driftless_emulated_cuda PUBLIC driftless_chamfer_contract PRIVATE Boost::context)

driftless_add_tests(cuda_emulated_tests
  SOURCES emulated_backend_test.cc emulated_fit_test.cc emulator_test.cc
  LINK driftless_chamfer_checks driftless_emulated_cuda driftless_test_stage)

driftless_add_tests(cuda_tests
  SOURCES backends_test.cc checks_test.cc
  LINK driftless_chamfer_checks driftless_cuda driftless_tracking hwy::hwy)
