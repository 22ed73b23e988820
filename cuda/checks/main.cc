#include <iostream>
#include <string_view>

#include "cuda/checks/program.h"
#include "cuda/cuda_backend.h"

int main(int argc, char** argv) {
  const bool no_timing = argc == 2 && std::string_view(argv[1]) == "--no-timing";
  if (argc > 1 && !no_timing) {
    std::cerr << "Usage: driftless_cuda_check [--no-timing]\n";
    return 2;
  }
  driftless::ProgramOptions options;
  if (!no_timing) options.timing.emplace();
  return driftless::CheckAndTime(driftless::MakeCudaBackend, options, std::cout, std::cerr);
}
