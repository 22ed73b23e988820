#include "tests/formats/fbx_writer/scene_readers.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "tests/support/files.h"

namespace driftless {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

const fs::path kReadersFolder = DRIFTLESS_READERS_DIR;

void RunReader(const std::vector<std::string>& command) {
  const ProgramRun run = RunProgram(command);
  if (run.exit_code != 0) throw std::runtime_error(run.out + run.err + "\nThe readers come with `./dev prepare`.");
}

SeenPoints PointsOf(const json& numbers) {
  SeenPoints points;
  for (std::size_t first = 0; first < numbers.size(); first += 3)
    points.emplace_back(numbers[first].get<double>(), numbers[first + 1].get<double>(),
                        numbers[first + 2].get<double>());
  return points;
}

SeenMesh MeshOf(const json& found) {
  SeenMesh mesh{.triangles = found.at("triangles"), .polygons = found.value("polygons", 0)};
  found.at("uvs").get_to(mesh.uvs);
  found.at("morphs").get_to(mesh.morphs);
  for (const json& material : found.at("materials")) {
    SeenMaterial& seen = mesh.materials.emplace_back();
    material.at("name").get_to(seen.name);
    material.at("color").get_to(seen.color);
    material.at("images").get_to(seen.images);
  }
  for (const auto& [frame, points] : found.at("vertices").items()) mesh.vertices[std::stoi(frame)] = PointsOf(points);
  return mesh;
}

SeenScene SceneOf(const json& found) {
  SeenScene scene{.rate_hz = found.value("rate_hz", 0.0)};
  found.at("times_s").get_to(scene.times_s);
  found.at("notes").get_to(scene.notes);
  for (const auto& [name, places] : found.at("nodes").items()) scene.nodes[name] = PointsOf(places);
  for (const auto& [name, mesh] : found.at("meshes").items()) scene.meshes[name] = MeshOf(mesh);
  for (const auto& [name, camera] : found.at("cameras").items()) {
    scene.cameras[name] = {camera.at("vertical_view_rad"), camera.at("aspect"), PointsOf(camera.at("aheads")),
                           PointsOf(camera.at("ups"))};
  }
  return scene;
}

std::vector<SeenScene> SeeWith(std::vector<std::string> command, const std::vector<fs::path>& files, int mesh_every) {
  const ScratchFolder folder;
  command.push_back(folder / "seen.json");
  command.push_back(std::to_string(mesh_every));
  command.insert(command.end(), files.begin(), files.end());
  RunReader(command);
  std::vector<SeenScene> scenes;
  for (const json& found : json::parse(ReadBytes(folder / "seen.json"))) scenes.push_back(SceneOf(found));
  return scenes;
}

// `others` are in the order of their heights.
double FarthestFrom(const SeenPoints& some, const SeenPoints& others, double limit) {
  double farthest = 0;
  for (const Eigen::Vector3d& point : some) {
    double nearest = limit;
    auto other = std::ranges::lower_bound(others, point.y() - limit, {}, [](const auto& place) { return place.y(); });
    for (; other != others.end() && other->y() <= point.y() + nearest; ++other)
      nearest = std::min(nearest, (*other - point).norm());
    if (nearest >= limit) return std::numeric_limits<double>::infinity();
    farthest = std::max(farthest, nearest);
  }
  return farthest;
}

}  // namespace

std::vector<SeenScene> SeeInBlender(const std::vector<fs::path>& files, int mesh_every) {
  // Blender takes its Python from the first on the path.
  return SeeWith({"env", "PATH=/usr/bin:/bin", "blender", "-b", "--factory-startup", "--python-exit-code", "1", "-P",
                  kReadersFolder / "read_scene_in_blender.py", "--"},
                 files, mesh_every);
}

std::vector<SeenScene> SeeInThree(const std::vector<fs::path>& files, int mesh_every) {
  return SeeWith({"node", kReadersFolder / "read_scene_in_three.js"}, files, mesh_every);
}

std::vector<SeenScene> SeeInFbx2Gltf(const std::vector<fs::path>& files, int rate_hz, int mesh_every) {
  const ScratchFolder folder;
  // The npm package ships the program as a plain file, so a copy is made executable.
  const fs::path program = folder / "FBX2glTF";
  fs::copy_file(kReadersFolder / "node_modules/fbx2gltf/bin/Linux/FBX2glTF", program);
  fs::permissions(program, fs::perms::owner_exec, fs::perm_options::add);
  std::vector<fs::path> converted;
  for (const fs::path& file : files) {
    const std::string stem = folder / std::to_string(converted.size());
    fs::copy_file(file, stem + ".fbx");  // The SDK unpacks images beside it.
    RunReader({program, "--binary", "--anim-framerate", "bake" + std::to_string(rate_hz), "--input", stem + ".fbx",
               "--output", stem});
    converted.emplace_back(stem + ".glb");
  }
  return SeeInThree(converted, mesh_every);
}

double FarthestApart(SeenPoints some, SeenPoints others, double limit) {
  for (SeenPoints* points : {&some, &others})
    std::ranges::sort(*points, {}, [](const Eigen::Vector3d& point) { return point.y(); });
  return std::max(FarthestFrom(some, others, limit), FarthestFrom(others, some, limit));
}

}  // namespace driftless
