#include "cuda/cuda_backend.h"
#include "tests/cuda/emulator/emulator.h"
#include "tests/tracking/stage.h"
#include "tracking/chamfer/cpu_backend.h"
#include "tracking/search/blobs.h"
#include "tracking/segmentation/background_segmenter.h"

namespace driftless {
namespace {

// The tracker's own mesh, lens and sequence of calls, rather than the suite's synthetic ones.
TEST(EmulatedFit, PlacesTheBodyWhereTheCpuDoes) {
  emulator::Reset();
  const Camera camera = WideCamera();
  const SuitRecording suit = AsSuit(LopsidedClip());
  const Performance performance(suit, Coverage::kWholeBody);
  PosedBody posed;
  performance.PoseAt({}, posed);
  const Placement truth{{1.5, 1, -0.5}, 0.8};
  const Frame picture = Photograph(camera, performance.body(), posed, truth);
  BackgroundSegmenter segmenter(EmptyStage(camera.size));
  segmenter.SetFrame(picture.view());
  const Blob blob = FindBlobs(segmenter, OutlineFitter(camera, performance.body(), MakeCpuBackend())).at(0);

  OutlineFitter cpu(camera, performance.body(), MakeCpuBackend());
  OutlineFitter gpu(camera, performance.body(), MakeCudaBackend());
  const Fit expected = FitToBlob(blob, performance.body(), posed, truth.heading_rad, cpu);
  const Fit fit = FitToBlob(blob, performance.body(), posed, truth.heading_rad, gpu);
  EXPECT_THAT(fit.placement.centre, IsWithin(0.001, expected.placement.centre));
  EXPECT_THAT(fit.placement.centre, IsWithin(0.08, truth.centre));
  EXPECT_EQ(gpu.Outline(posed, truth).size(), cpu.Outline(posed, truth).size());

  // Following, from the pixels on.
  const auto follow = [&](OutlineFitter& fitter, FitTask& task) {
    const Placement guess{truth.centre + Eigen::Vector3d(0.04, -0.03, 0.05), truth.heading_rad};
    task.mask.Resize(fitter.WindowAround(posed, guess, {0.07}));
    FitBatch batch;
    fitter.PlanToFollow(posed, guess, {0.07}, &segmenter, task, batch);
    batch.Run();
    return fitter.Conclude(task).placement.centre;
  };
  FitTask on_cpu, on_gpu;
  EXPECT_THAT(follow(gpu, on_gpu), IsWithin(0.001, follow(cpu, on_cpu)));
  EXPECT_THAT(follow(gpu, on_gpu), IsWithin(0.08, truth.centre));
  EXPECT_EQ(on_gpu.mask.cells, on_cpu.mask.cells);
}

}  // namespace
}  // namespace driftless
