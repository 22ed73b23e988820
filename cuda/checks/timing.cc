#include "cuda/checks/timing.h"

#include <iomanip>
#include <list>

#include "cuda/checks/reference_backend.h"
#include "cuda/checks/reference_network.h"
#include "cuda/contract/formulas.h"
#include "cuda/contract/network_check.h"
#include "cuda/contract/rehearsal.h"
#include "cuda/stopwatch.h"

namespace driftless {
namespace {

using Jobs = std::span<FitJob* const>;

// One launch, the transfers, and reading the cells and the stage and writing the field once. It leaves out all
// arithmetic, and the host's reading of the frame.
double FloorSeconds(Jobs jobs, const GpuLimits& limits) {
  double seconds = limits.launch_s;
  for (const FitJob* job : jobs) {
    const auto cells = static_cast<double>(job->mask.size());
    const bool is_uploaded = job->shot && job->shot->cutout.on_device.luma.pixels == nullptr;
    const double moved = sizeof(FitTerms) + sizeof(FitResult) + cells / 8 + (is_uploaded ? 3 * cells : 0);
    const double touched = (sizeof(float) + (job->shot ? 3 + StageCells::kPlanes : 0)) * cells;
    seconds += moved / limits.upload_bytes_per_s + touched / limits.memory_bytes_per_s;
  }
  return seconds;
}

void TimeNetwork(ChamferBackend& backend, PictureStore& store, const TimingOptions& options, std::ostream& out) {
  const LayerGraph graph = TrialGraph(options.network_side, options.network_blocks);
  const std::unique_ptr<NetworkRunner> network = backend.MakeNetwork(graph, ReadCropPlainly);
  const TrialCrop crop(options.network_side, &store);
  network->Run(crop.reading());
  out << "A network of " << graph.layers.size() << " layers takes " << std::setprecision(3)
      << 1000 * MedianSeconds(options.seconds_each, [&] { network->Run(crop.reading()); }) << " ms.\n";
}

}  // namespace

void TimeFits(ChamferBackend& backend, const GpuLimits& limits, const TimingOptions& options, std::ostream& out) {
  ReferenceBackend reference;
  // Each job has a picture of its own, so that the host does not find it in its nearest caches.
  std::list<Rehearsal> rehearsals;
  std::vector<FitJob*> frames;
  for (int index = 0; index < options.batch_size; ++index) {
    const RehearsalOptions frame{
        .scene = options.scene, .picture_width = options.picture_width, .picture_height = options.picture_height};
    FitJob& job = rehearsals.emplace_back(reference, frame).job();
    job.mesh = &rehearsals.front().mesh();
    job.shot->stage = &rehearsals.front().stage();
    frames.push_back(&job);
  }
  Rehearsal search(reference, {options.scene, RehearsalOptions::Source::kMask});
  search.job().terms.lattice = options.large_lattice;
  const std::array searches = {&search.job()};

  out << std::fixed << std::setprecision(1) << "\nA launch takes " << 1e6 * limits.launch_s << " us, uploads run at "
      << limits.upload_bytes_per_s / 1e9 << " GB/s, and memory at " << limits.memory_bytes_per_s / 1e9 << " GB/s.\n"
      << "A window has " << options.scene.width << " by " << options.scene.height << " cells of a "
      << options.picture_width << " by " << options.picture_height << " picture, and the outline "
      << reference.ReadOutline().size() << " points.\n"
      << std::left << std::setw(36) << "Median wall time, with transfers" << std::right << std::setw(12) << "tested ms"
      << std::setw(12) << "floor ms" << std::setw(14) << "reference ms" << '\n';

  // Takes `count` of the jobs at a time, in turn.
  const auto time = [&](const std::string& name, Jobs jobs, std::size_t count) {
    std::size_t runs = 0;
    const auto next = [&] { return jobs.subspan(runs++ * count % jobs.size(), count); };
    backend.Fit(next());  // Allocates, and makes the graph.
    const double seconds = MedianSeconds(options.seconds_each, [&] { backend.Fit(next()); });
    const double reference_seconds = MedianSeconds(options.seconds_each, [&] { reference.Fit(next()); });
    out << std::left << std::setw(36) << name << std::right << std::setprecision(3) << std::setw(12) << 1000 * seconds
        << std::setw(12) << 1000 * FloorSeconds(next(), limits) << std::setw(14) << 1000 * reference_seconds << '\n'
        << std::flush;
    return seconds;
  };
  time("One step", frames, 1);
  time("A search of " + std::to_string(CandidateCount(options.large_lattice)) + " candidates", searches, 1);
  const auto time_batch = [&](const std::string& name) {
    const double seconds = time(name, frames, frames.size());
    out << "  That is " << std::setprecision(0) << frames.size() / seconds << " frames a second.\n";
  };
  time_batch("A batch of " + std::to_string(frames.size()) + " frames");

  const std::unique_ptr<PictureStore> store = backend.MakePictureStore();
  std::vector<std::shared_ptr<const DevicePicture>> kept;
  for (Rehearsal& rehearsal : rehearsals)
    rehearsal.job().shot->cutout.on_device = *kept.emplace_back(rehearsal.KeepPicture(*store));
  time("One step, of a frame on the GPU", frames, 1);
  time_batch("A batch of frames on the GPU");
  TimeNetwork(backend, *store, options, out);
}

}  // namespace driftless
