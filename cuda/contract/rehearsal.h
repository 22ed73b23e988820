#pragma once

#include "cuda/contract/differences.h"

namespace driftless {

struct RehearsalOptions {
  enum class Source { kEvenStage, kUnevenStage, kTaught, kHinted, kSuitColor, kMask };

  SceneOptions scene;
  Source source = Source::kEvenStage;
  int step = 2;
  int picture_width = 0, picture_height = 0;  // At least.
  Float3 truth{0.027F, -0.016F, 0.06F};
  bool hides_a_limb = false;  // Its probes then lie off the mask.
};

// A whole synthetic job, with all that it points to: a figure on a textured stage, with noise and shadows, and a band
// of colours that lie on both sides of every threshold.
class Rehearsal {
 public:
  // Replaces the renderer's mesh and mask.
  Rehearsal(ChamferBackend& renderer, const RehearsalOptions& options);
  Rehearsal(const Rehearsal&) = delete;
  Rehearsal& operator=(const Rehearsal&) = delete;

  FitJob& job() { return job_; }
  SkinnedMesh& mesh() { return scene_.mesh; }
  StageCells& stage() { return stage_; }
  // Its photograph, for a job's `on_device`.
  std::shared_ptr<const DevicePicture> KeepPicture(PictureStore& store) const {
    const Cutout& cutout = job_.shot->cutout;
    return KeepPlanes(store, cutout.planes, static_cast<int>(cutout.planes[0].stride),
                      static_cast<int>(pixels_[0].size() / cutout.planes[0].stride));
  }

 private:
  void Photograph(const RehearsalOptions& options);
  void Teach(const RehearsalOptions& options);
  void ModelFigure(const RehearsalOptions& options);

  Scene scene_;
  std::vector<std::uint8_t> mask_;
  std::vector<std::uint8_t> pixels_[3];
  StageCells stage_;
  std::vector<Light> lights_;
  Palette palette_;
  std::vector<std::int8_t> hints_;
  FitJob job_;
};

// Fits the jobs as one batch with each back end. The masks and the searches' costs must agree but for rounding, and
// the answers to a millimetre.
Problem CompareFits(ChamferBackend& tested, ChamferBackend& trusted, std::span<FitJob* const> jobs);

}  // namespace driftless
