#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "cuda/contract/types.h"

namespace driftless {

// Skins a mesh, renders its silhouette through the lens, and collects its outline.
class Silhouette {
 public:
  Silhouette();

  void SetMesh(const SkinnedMesh& mesh);
  void Render(const Grid& grid, const Covers& covers, std::span<const Affine> camera_from_rest);

  std::span<const std::uint8_t> cells() const { return {cells_.data(), cell_count_}; }
  std::span<const OutlinePoint> outline() const { return outline_; }
  // The two vertices between which each outline point lies.
  std::span<const std::array<int, 2>> outline_ends() const { return outline_ends_; }

 private:
  struct ContourEdge {
    int from, to, part;
  };

  std::span<const ContourEdge> FindContour();

  SkinnedMesh mesh_;
  std::vector<Float3> positions_;
  std::vector<Float2> projections_;
  std::vector<std::uint8_t> faces_camera_;
  std::vector<ContourEdge> contour_;
  std::vector<std::int16_t> winding_changes_;  // All zero between renders.
  std::vector<std::uint8_t> cells_;
  std::size_t cell_count_ = 0;
  std::vector<OutlinePoint> outline_;
  std::vector<std::array<int, 2>> outline_ends_;
};

}  // namespace driftless
