// FBX and glTF files as programs that others wrote play them. Places are in metres, with Y up.
#pragma once

#include <Eigen/Core>
#include <cstddef>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace driftless {

using SeenPoints = std::vector<Eigen::Vector3d>;

struct SeenMaterial {
  std::string name;
  std::vector<double> color;                  // With the opacity. three.js takes an FBX file's for sRGB.
  std::map<std::string, std::size_t> images;  // The embedded bytes of "color", "normal" and "emission".
};

struct SeenMesh {
  int triangles = 0;
  int polygons = 0;         // In Blender only.
  std::vector<double> uvs;  // Pairs, of the first set. V runs up, except for glTF in three.js.
  std::vector<SeenMaterial> materials;
  std::map<int, SeenPoints> vertices;                 // By frame. Each reader has its own order and count.
  std::map<std::string, std::vector<double>> morphs;  // Their weights in every frame.
};

struct SeenCamera {
  double vertical_view_rad = 0, aspect = 0;
  SeenPoints aheads, ups;  // In every frame.
};

// All by the names of nodes. The frames are the keys of the track that has most.
struct SeenScene {
  double rate_hz = 0;  // In Blender only, for FBX.
  std::vector<double> times_s;
  std::map<std::string, SeenPoints> nodes;  // Joints and all others, in every frame.
  std::map<std::string, SeenMesh> meshes;
  std::map<std::string, SeenCamera> cameras;
  std::map<std::string, std::map<std::string, std::string>> notes;  // In Blender only, and not of joints.
};

// These start their program once for all the files, and give the vertices of every `mesh_every`th frame, or with 0 of
// none. They throw std::runtime_error if it fails.
std::vector<SeenScene> SeeInBlender(const std::vector<std::filesystem::path>& files, int mesh_every = 0);
// It does not turn an FBX file that has another axis up, or follow pivots in motion.
std::vector<SeenScene> SeeInThree(const std::vector<std::filesystem::path>& files, int mesh_every = 0);
// FBX files through Autodesk's SDK, which is asked for frames at 24, 30 or 60 Hz; and then as glTF through three.js.
// Morph targets lose their names on that way, and are called "0", "1" and so on.
std::vector<SeenScene> SeeInFbx2Gltf(const std::vector<std::filesystem::path>& files, int rate_hz, int mesh_every = 0);

// How far a point of either can be from the nearest of the other. Infinite if that is over `limit`.
double FarthestApart(SeenPoints some, SeenPoints others, double limit = 0.01);

}  // namespace driftless
