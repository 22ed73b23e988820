#include "server/console/setup/equipment.h"

#include <fstream>
#include <set>

#include "base/error.h"
#include "base/output_file.h"
#include "drivers/cameras/device_modes.h"
#include "drivers/net/own_addresses.h"
#include "drivers/suits/protocol.h"

namespace driftless::console {
namespace {

namespace fs = std::filesystem;

std::set<fs::path> EntriesOf(const fs::path& folder) {
  std::error_code missing;
  return {fs::directory_iterator(folder, missing), fs::directory_iterator()};
}

std::string DeviceFact(const fs::path& device, const char* fact) {
  std::error_code missing;
  std::string text;
  std::getline(std::ifstream("/sys/class/video4linux" / fs::canonical(device, missing).filename() / fact), text);
  return text;
}

// Unlike its number, it is the same whatever was plugged in first.
fs::path LastingName(const fs::path& device) {
  std::error_code missing;
  for (const fs::path& link : EntriesOf("/dev/v4l/by-id")) {
    if (fs::canonical(link, missing) == device) return link;
  }
  return device;
}

}  // namespace

std::vector<std::string> CameraSources(const fs::path& folder) {
  constexpr std::array kVideos = {".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".mts"};
  std::vector<std::string> sources;
  for (const fs::path& device : EntriesOf("/dev")) {
    if (device.filename().string().starts_with("video")) sources.push_back(LastingName(device));
  }
  for (const fs::path& file : EntriesOf(folder)) {
    if (!file.filename().string().starts_with('.') && std::ranges::count(kVideos, LowerCaseExtension(file)) > 0)
      sources.push_back(file.filename());
  }
  return sources;
}

Json CamerasJson(const fs::path& folder) {
  Json cameras = Json::array();
  for (const std::string& source : CameraSources(folder)) {
    Json camera = {{"source", source}, {"name", source}, {"modes", Json::array()}, {"error", nullptr}};
    if (source.starts_with('/')) {
      if (const std::string name = DeviceFact(source, "name"); !name.empty()) camera["name"] = name;
      try {
        camera["modes"] = DescribeDeviceModes(source);
      } catch (const InputError& error) {
        camera["error"] = error.what();
      }
      // A webcam has a second device, for its metadata.
      if (camera["modes"].empty() && DeviceFact(source, "index") > "0") continue;
    }
    cameras.push_back(std::move(camera));
  }
  return {{"cameras", cameras}};
}

Json ProtocolsJson() {
  Json suits = Json::array(), outputs = Json::array();
  for (const Protocol& protocol : AllProtocols()) {
    Json entry = {{"protocol", protocol.name}, {"port", protocol.usual_port}, {"has_tcp", protocol.has_tcp}};
    suits.push_back(entry);
    entry["protocol"] = protocol.output_name;
    if (!protocol.output_name.empty()) outputs.push_back(entry);
  }
  return {{"suits", suits}, {"outputs", outputs}, {"addresses", NetworkAddresses()}};
}

}  // namespace driftless::console
