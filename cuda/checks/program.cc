#include "cuda/checks/program.h"

#include <algorithm>
#include <chrono>
#include <iomanip>

#include "cuda/checks/reference_backend.h"
#include "cuda/contract/formulas.h"

namespace driftless {
namespace {

using Stage = std::function<void(ChamferBackend&)>;

int CountFailures(ChamferBackend& backend, const std::vector<Check>& checks, std::ostream& out) {
  int failures = 0;
  for (const Check& check : checks) {
    const Problem problem = check.run(backend);
    out << (problem ? "FAILED " : "ok     ") << check.name << (problem ? ": " + *problem : "") << '\n' << std::flush;
    if (problem) ++failures;
  }
  return failures;
}

double MedianMilliseconds(const Stage& stage, ChamferBackend& backend, double seconds) {
  std::vector<double> times;
  double total = 0;
  do {
    const auto start = std::chrono::steady_clock::now();
    stage(backend);
    times.push_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    total += times.back();
  } while (total < seconds);
  std::ranges::sort(times);
  return 1000 * times[times.size() / 2];
}

void TimeStages(ChamferBackend& backend, const ProgramOptions& options, std::ostream& out) {
  ReferenceBackend reference;
  const Scene scene = MakeScene(kTypicalScene);
  const Mask mask = DrawFigure(reference, scene, {0.02F, 0.01F, 0.05F});
  const PartOffsets offsets = RandomOffsets(1);
  Load(reference, scene, mask);
  Load(backend, scene, mask);
  out << "\nMedian wall time, with transfers: " << scene.grid.width << " by " << scene.grid.height << " cells, "
      << scene.mesh.vertices.size() << " vertices, " << backend.ReadOutline().size() << " outline points\n"
      << std::setw(44) << "tested ms" << std::setw(14) << "reference ms" << '\n';

  const auto time = [&](const std::string& name, const Stage& stage) {
    out << std::left << std::setw(30) << name << std::right << std::fixed << std::setprecision(3);
    out << std::setw(14) << MedianMilliseconds(stage, backend, options.seconds_per_stage);
    out << std::setw(14) << MedianMilliseconds(stage, reference, options.seconds_per_stage) << '\n' << std::flush;
  };
  time("Accumulate", [&](ChamferBackend& timed) { timed.Accumulate(offsets); });
  // These two only queue their work, and Accumulate is the cheapest call that waits for it.
  time("SetMask + Accumulate", [&](ChamferBackend& timed) {
    timed.SetMask(scene.grid, mask);
    timed.Accumulate(offsets);
  });
  time("Render + Accumulate", [&](ChamferBackend& timed) {
    timed.Render(scene.camera_from_rest);
    timed.Accumulate(offsets);
  });
  for (const Lattice& lattice : options.timed_lattices) {
    time("Search, " + std::to_string(CandidateCount(lattice)) + " candidates",
         [&](ChamferBackend& timed) { timed.Search(lattice); });
  }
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
    if (options.time_stages) TimeStages(*backend, options, out);
    return 0;
  } catch (const std::exception& error) {
    errors << "The kernels cannot be checked, because " << error.what() << ".\n";
    return 1;
  }
}

}  // namespace driftless
