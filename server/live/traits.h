#pragma once

#include "server/config/config.h"
#include "tracking/estimation/profile.h"

namespace driftless {

// What the configuration says of an actor, with its files read.
struct Traits {
  std::optional<double> height_m;
  std::optional<Profile> profile;
  std::optional<Rgb> key_color;
  std::string profile_text;
};

// A profile's or a calibration's, or nothing: their own readers say what is wrong with the file.
std::string TextForTake(const std::filesystem::path& path);

class TraitBook {
 public:
  // Throws InputError for a bad profile.
  explicit TraitBook(const ServerConfig& config);

  // Those of the [[actor]] of this name, over those of the suit. The same actor gets the same object.
  const Traits& Find(std::size_t suit, const std::string& name) const;

 private:
  // For each suit, by name. The empty name stands for all others.
  std::vector<std::map<std::string, Traits>> traits_;
};

}  // namespace driftless
