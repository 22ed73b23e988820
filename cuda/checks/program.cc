#include "cuda/checks/program.h"

namespace driftless {
namespace {

int CountFailures(ChamferBackend& backend, const std::vector<Check>& checks, std::ostream& out) {
  int failures = 0;
  for (const Check& check : checks) {
    const Problem problem = check.run(backend);
    out << (problem ? "FAILED " : "ok     ") << check.name << (problem ? ": " + *problem : "") << '\n' << std::flush;
    if (problem) ++failures;
  }
  return failures;
}

}  // namespace

int CheckAndTime(const std::function<std::unique_ptr<ChamferBackend>()>& make_backend, const ProgramOptions& options,
                 std::ostream& out, std::ostream& errors) {
  try {
    const std::unique_ptr<ChamferBackend> backend = make_backend();
    out << "Checking " << backend->Name() << '\n';
    if (const int failures = CountFailures(*backend, options.checks, out); failures > 0) {
      errors << failures << " of " << options.checks.size() << " checks failed; use --backend cpu on this machine.\n";
      return 1;
    }
    if (const auto& timing = options.timing)
      TimeFits(*backend, MeasureGpuLimits(timing->bytes_to_measure_limits), *timing, out);
    return 0;
  } catch (const std::exception& error) {
    errors << "The kernels cannot be checked, because " << error.what() << ".\n";
    return 1;
  }
}

}  // namespace driftless
