#include "tracking/perception/network/weights.h"

#include "tracking/perception/network/layer_graph.h"

// Defines `symbol` and `symbol`End around the file's bytes, aligned as FlatBuffers needs.
// clang-format off
#define DRIFTLESS_EMBED_WEIGHTS(symbol, file)                  \
  asm(".pushsection .rodata\n"                                 \
      ".globl " #symbol ", " #symbol "End\n"                   \
      ".hidden " #symbol ", " #symbol "End\n"                  \
      ".balign 64\n"                                           \
      #symbol ":\n"                                            \
      ".incbin \"" DRIFTLESS_WEIGHTS_FOLDER "/" file "\"\n"    \
      #symbol "End:\n"                                         \
      ".popsection");                                          \
  extern "C" const std::uint8_t symbol[], symbol##End[] /* NOLINT(bugprone-macro-parentheses): it is a name. */
// clang-format on

DRIFTLESS_EMBED_WEIGHTS(kDriftlessDetector, "pose_solution_packed_assets.data");
DRIFTLESS_EMBED_WEIGHTS(kDriftlessLandmarks, "pose_landmark_full.tflite");

namespace driftless {

const PackedGraph& Model::packed() const {
  std::call_once(packing_, [&] { packed_.emplace(graph_); });
  return *packed_;
}

const Model& DetectorModel() {
  static const Model model(ReadLayerGraph({kDriftlessDetector, kDriftlessDetectorEnd}, 2));
  return model;
}

const Model& LandmarkModel() {
  static const Model model(ReadLayerGraph({kDriftlessLandmarks, kDriftlessLandmarksEnd}, 3));
  return model;
}

}  // namespace driftless
