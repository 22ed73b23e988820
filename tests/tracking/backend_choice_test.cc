#include "tracking/chamfer/backend_choice.h"

#include "tests/motion/sample_clips.h"
#include "tracking/chamfer/cpu_backend.h"

namespace driftless {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

// The CPU under another name, optionally with a lens that is a cell off.
class PretendGpu : public ChamferBackend {
 public:
  explicit PretendGpu(float error_cells) : error_cells_(error_cells) {}

  std::string Name() const override { return "Pretend GPU"; }
  void SetMesh(const SkinnedMesh& mesh) override { cpu_->SetMesh(mesh); }
  void SetMask(const Grid& grid, std::span<const std::uint8_t> mask) override {
    Grid shifted = grid;
    shifted.lens.cx += error_cells_;
    cpu_->SetMask(shifted, mask);
  }
  void SetCovers(const Covers& covers) override { cpu_->SetCovers(covers); }
  void Render(std::span<const Affine> bones) override { cpu_->Render(bones); }
  SearchResult Search(const Lattice& lattice) override { return cpu_->Search(lattice); }
  OutlineSums Accumulate(const PartOffsets& offsets) override { return cpu_->Accumulate(offsets); }
  std::vector<float> ReadDistances() override { return cpu_->ReadDistances(); }
  std::vector<std::uint8_t> ReadSilhouette() override { return cpu_->ReadSilhouette(); }
  std::vector<OutlinePoint> ReadOutline() override { return cpu_->ReadOutline(); }

 private:
  float error_cells_;
  std::unique_ptr<ChamferBackend> cpu_ = MakeCpuBackend();
};

std::unique_ptr<ChamferBackend> SoundGpu() { return std::make_unique<PretendGpu>(0); }
std::unique_ptr<ChamferBackend> FaultyGpu() { return std::make_unique<PretendGpu>(1); }
std::unique_ptr<ChamferBackend> NoGpu() { throw CudaError("there is no driver"); }

TEST(ChooseBackend, TakesAGpuThatAgreesUnlessTheCpuIsAskedFor) {
  const BackendChoice choice = ChooseBackend(BackendRequest::kAuto, SoundGpu);
  EXPECT_EQ(choice.description, "Pretend GPU");
  EXPECT_EQ(choice.make()->Name(), "Pretend GPU");
  EXPECT_THAT(ChooseBackend(BackendRequest::kCpu, SoundGpu).make()->Name(), StartsWith("CPU"));
}

TEST(ChooseBackend, FallsBackToTheCpuAndSaysWhy) {
  const BackendChoice choice = ChooseBackend(BackendRequest::kAuto, FaultyGpu);
  EXPECT_THAT(choice.description, AllOf(StartsWith("CPU"), HasSubstr("Pretend GPU disagrees")));
  EXPECT_THAT(choice.make()->Name(), StartsWith("CPU"));
  EXPECT_THAT(ChooseBackend(BackendRequest::kAuto, NoGpu).description,
              AllOf(StartsWith("CPU"), HasSubstr("no driver")));
}

TEST(ChooseBackend, NeverFallsBackWhenCudaIsAskedFor) {
  EXPECT_THAT([] { ChooseBackend(BackendRequest::kCuda, NoGpu); }, IsRefusedWith("no driver"));
  EXPECT_THAT([] { ChooseBackend(BackendRequest::kCuda, FaultyGpu); }, IsRefusedWith("disagrees"));
}

}  // namespace
}  // namespace driftless
