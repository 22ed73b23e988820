#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "base/time.h"

namespace driftless::console {

// Who may send each camera's pictures: whoever was first to present its newest code. For any thread.
class Pairings {
 public:
  static constexpr std::chrono::minutes kCodeLife{10};

  struct Code {
    std::string text;
    ServerTime expiry;
  };
  struct Grant {
    int camera = 0;
    std::string credential;
  };

  // The credentials' digests are kept in `file`, which need not exist. `warn` gets a sentence if it cannot be written.
  Pairings(std::filesystem::path file, std::function<void(const std::string&)> warn);

  // Voids the camera's last code, and its credential.
  void MakeCode(int camera, ServerTime now);
  // Nullopt once it is spent or has expired.
  std::optional<Code> CodeOf(int camera, ServerTime now) const;
  std::optional<Grant> Redeem(std::string_view code, ServerTime now);

  bool is_paired(int camera) const;
  std::optional<int> CameraOf(std::string_view credential) const;

 private:
  void Save() const;

  const std::filesystem::path file_;
  const std::function<void(const std::string&)> warn_;
  mutable std::mutex mutex_;
  std::map<int, Code> codes_;
  std::map<int, std::string> digests_;
};

}  // namespace driftless::console
