#pragma once

#include <atomic>

#include "cuda/cuda_error.h"
#include "tracking/chamfer/cpu_backend.h"

namespace driftless {

// The CPU under another name, optionally with a lens that is a cell off, or failing once a flag is set.
class PretendGpu : public ChamferBackend {
 public:
  explicit PretendGpu(float error_cells, const std::atomic<bool>* fails = nullptr)
      : error_cells_(error_cells), fails_(fails) {}

  std::string Name() const override { return "Pretend GPU"; }
  void Segment(const Shot& shot, std::span<std::uint8_t> mask) override { cpu_->Segment(shot, mask); }
  void SetMesh(const SkinnedMesh& mesh) override { cpu_->SetMesh(mesh); }
  void SetMask(const Grid& grid, std::span<const std::uint8_t> mask) override {
    Grid shifted = grid;
    shifted.lens.cx += error_cells_;
    cpu_->SetMask(shifted, mask);
  }
  void SetCovers(const Covers& covers) override { cpu_->SetCovers(covers); }
  void Render(std::span<const Affine> bones) override {
    if (fails_ != nullptr && *fails_) throw CudaError("it fell off the bus");
    cpu_->Render(bones);
  }
  SearchResult Search(const Lattice& lattice) override { return cpu_->Search(lattice); }
  OutlineSums Accumulate(const PartOffsets& offsets) override { return cpu_->Accumulate(offsets); }
  std::vector<float> ReadDistances() override { return cpu_->ReadDistances(); }
  std::vector<std::uint8_t> ReadSilhouette() override { return cpu_->ReadSilhouette(); }
  std::vector<OutlinePoint> ReadOutline() override { return cpu_->ReadOutline(); }

 private:
  float error_cells_;
  const std::atomic<bool>* fails_;
  std::unique_ptr<ChamferBackend> cpu_ = MakeCpuBackend();
};

}  // namespace driftless
