#include "cuda/cuda_backend.h"

#include <cuda_runtime.h>

#include <algorithm>

#include "cuda/device_batch.h"
#include "cuda/device_network.h"
#include "cuda/device_pictures.h"
#include "cuda/find_device.h"
#include "cuda/validation.h"

namespace driftless {
namespace {

// The device does only whole fits. A stage is asked for by a job that has it, so checking the stages checks the kernels
// and the graph that tracking uses.
class CudaBackend final : public ChamferBackend {
 public:
  // Fits an empty scene, so that a GPU that cannot run the kernels fails here.
  CudaBackend() { RunStages(); }

  std::string Name() const override { return std::string("CUDA (") + device_.name + ")"; }

  void Fit(std::span<FitJob* const> jobs) override {
    has_stages_ = false;
    batch_.Run(jobs);
  }

  void Segment(const Shot& shot, std::span<std::uint8_t> mask) override {
    FitJob job{{.grid = {shot.cutout.width, shot.cutout.height}}, &no_mesh_, shot, mask};
    Fit(std::array{&job});
  }

  void SetMesh(const SkinnedMesh& mesh) override {
    bones_needed_ = ValidateMesh(mesh);
    mesh_ = mesh;
    if (mesh_.revision == 0) mesh_.revision = NewRevision();
    staged_.mesh = &no_mesh_;
    has_stages_ = false;
  }

  void SetMask(const Grid& grid, std::span<const std::uint8_t> mask) override {
    ValidateMask(grid, mask.size());
    staged_.terms.grid = grid;
    mask_.assign(mask.begin(), mask.end());
    has_stages_ = false;
  }

  void SetCovers(const Covers& covers) override {
    ValidateCovers(covers);
    covers_ = covers;
  }

  void Render(std::span<const Affine> camera_from_rest) override {
    ValidatePose(camera_from_rest.size(), bones_needed_);
    staged_.mesh = &mesh_;
    staged_.terms.covers = covers_;
    staged_.terms.bone_count = static_cast<int>(camera_from_rest.size());
    std::ranges::copy(camera_from_rest, staged_.terms.camera_from_rest);
    has_stages_ = false;
  }

  SearchResult Search(const Lattice& lattice) override { return RunStages(lattice).basin; }

  OutlineSums Accumulate(const PartOffsets& offsets) override {
    staged_.terms.residual_scales[0] = offsets.residual_scale;
    for (int part = 0; part < kMaxParts; ++part) staged_.terms.parts[part].usual = offsets.parts[part];
    return RunStages({}, 1).sums;
  }

  std::vector<float> ReadDistances() override { return Staged().ReadDistances(); }
  std::vector<std::uint8_t> ReadSilhouette() override { return Staged().ReadSilhouette(); }
  std::vector<OutlinePoint> ReadOutline() override { return Staged().ReadOutline(); }

  std::unique_ptr<PictureStore> MakePictureStore() override { return MakeDevicePictures(); }
  std::unique_ptr<NetworkRunner> MakeNetwork(const LayerGraph& graph, CropReader read_crop) override {
    return MakeDeviceNetwork(graph, read_crop, device_.multiProcessorCount);
  }

 private:
  const FitResult& RunStages(const Lattice& lattice = {}, int step_count = 0) {
    staged_.terms.lattice = lattice;
    staged_.terms.step_count = step_count;
    staged_.mask = mask_;
    Fit(std::array{&staged_});
    has_stages_ = true;
    return staged_.result;
  }

  DeviceBatch& Staged() {
    if (!has_stages_) RunStages();
    return batch_;
  }

  const cudaDeviceProp device_ = FindDevice();  // First, so that a missing GPU is reported as such.
  const SkinnedMesh no_mesh_{.revision = NewRevision()};
  SkinnedMesh mesh_;
  int bones_needed_ = 0;
  std::vector<std::uint8_t> mask_ = {0};
  Covers covers_;
  FitJob staged_{{.grid = {1, 1}}, &no_mesh_};
  bool has_stages_ = false;  // The device holds what that job leaves.
  DeviceBatch batch_{device_.multiProcessorCount};
};

}  // namespace

std::unique_ptr<ChamferBackend> MakeCudaBackend() { return std::make_unique<CudaBackend>(); }

}  // namespace driftless
