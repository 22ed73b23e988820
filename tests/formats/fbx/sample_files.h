// Makes FBX files for tests, with no help from the product's writer.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "formats/fbx/curve.h"
#include "formats/fbx/fbx_file.h"

namespace driftless {

inline constexpr double kTicksPerSecond = 46186158000;

struct SampleKey {
  double frame = 0, value = 0;
  std::int32_t flags = kLinearKey;
  float start_slope = 0, end_slope = 0;
  int start_weight = 3333, end_weight = 3333;
};
using SampleKeys = std::vector<SampleKey>;

// Lines of a text file.
std::string Entry(std::string_view name, std::string_view type, std::string_view values);
std::string Entry(std::string_view name, double number);
std::string Entry(std::string_view name, const Eigen::Vector3d& vector);
std::string Flag(std::string_view name, int value);
std::string List(std::string_view name, const std::vector<double>& numbers);

// A text file in the making. The calls give the new object's id.
class SampleFbx {
 public:
  int Object(std::string_view kind, std::string_view name, std::string_view object_class, std::string_view entries = "",
             std::string_view body = "");
  void Connect(int source, int destination, std::string_view property = "");
  int Model(std::string_view name, int parent = 0, std::string_view entries = "");
  // A unit square in Z = 0, unless the body has vertices.
  int Geometry(int model, std::string_view body = "");
  int Cluster(int skin, int bone, const std::vector<double>& points, const std::vector<double>& weights,
              const Eigen::Affine3d& bone_from_mesh = Eigen::Affine3d::Identity());

  // With its first layer. Curves go into the newest layer.
  void Take(std::string_view name, double first_frame, double last_frame);
  void Layer(std::string_view entries);
  void Animate(int object, std::string_view property, const std::vector<SampleKeys>& axes,
               std::string_view entries = "");

  std::string Text() const;

  std::string settings = Flag("TimeMode", 6), model_defaults;
  double frames_per_s = 30;  // Of the keys' frames.

 private:
  std::string objects_, connections_;
  int last_id_ = 0, stack_ = 0, layer_ = 0;
};

// Two bones, a textured skin with a blend shape, and a take of two layers.
SampleFbx SampleCharacter();

std::string AsBinaryFbx(const FbxRecord& root, int version, bool deflates);

FbxFile ReadFbxBytes(std::string_view bytes);

// The clause with which reading the file and all its takes fails, or nothing.
std::string RefusalOf(std::string_view bytes);

// In stage metres.
std::vector<Eigen::Affine3d> StageFromNodes(const SceneGraph& scene, const Animation& animation, int frame);
std::vector<Eigen::Vector3d> VerticesOnStage(const SceneGraph& scene, const Animation& animation, int frame, int node);

}  // namespace driftless
