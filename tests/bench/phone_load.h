#pragma once

#include <filesystem>
#include <string>
#include <thread>
#include <vector>

#include "base/time.h"

namespace driftless {

// What a phone's page sends over TLS, without the browser, which would take the server's own cores.
class PhoneLoad {
 public:
  // Encodes the video as a phone would, and makes the console's certificate in `folder`.
  PhoneLoad(const std::filesystem::path& video, const std::filesystem::path& folder);

  static constexpr const char* kConsoleTable = "[console]\ncertificate = 'certificate.pem'\nprivate_key = 'key.pem'\n";

  // Pairs, and then sends the video in a loop that began at `start`.
  void Film(int console_port, ServerTime start);

 private:
  std::vector<std::string> pictures_;
  std::jthread thread_;
};

}  // namespace driftless
