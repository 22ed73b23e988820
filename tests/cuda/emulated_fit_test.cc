#include "cuda/cuda_backend.h"
#include "tests/cuda/emulator/emulator.h"
#include "tests/tracking/stage.h"
#include "tracking/chamfer/cpu_backend.h"
#include "tracking/perception/actor_segmenter.h"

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
  // With no background, so that the mask is the network's and the colours' together.
  Perception perception = PerceptionOf(camera, std::nullopt);
  perception.SetFrame(picture.view(), 1);
  ASSERT_EQ(perception.FindPeople().size(), 1);
  OutlineFitter cpu(camera, performance.body(), MakeCpuBackend());
  OutlineFitter gpu(camera, performance.body(), MakeCudaBackend());
  const Placement guess{truth.centre + Eigen::Vector3d(0.04, -0.03, 0.05), truth.heading_rad};
  const Window window = cpu.WindowAround(posed, guess, {0.07});
  ActorSegmenter segmenter(std::nullopt);
  const Shot taught = segmenter.Learn(perception, perception.FindPeople().front(), window, cpu.grids(), {});
  EXPECT_EQ(gpu.Outline(posed, truth).size(), cpu.Outline(posed, truth).size());

  for (const Shot& shot : {taught, segmenter.ShotOf(perception, window)}) {
    const auto follow = [&](OutlineFitter& fitter, FitTask& task) {
      task.mask.Resize(window);
      FitBatch batch;
      fitter.PlanToFollow(posed, guess, {0.07}, shot, task, batch);
      batch.Run();
      return fitter.Conclude(task).placement.centre;
    };
    FitTask on_cpu, on_gpu;
    EXPECT_THAT(follow(gpu, on_gpu), IsWithin(0.001, follow(cpu, on_cpu)));
    EXPECT_THAT(follow(gpu, on_gpu), IsWithin(0.08, truth.centre));
    EXPECT_EQ(on_gpu.mask.cells, on_cpu.mask.cells);
  }
}

}  // namespace
}  // namespace driftless
