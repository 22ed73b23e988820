#pragma once

#include "server/console/json/json.h"

namespace driftless::console {

// The users' characters: plain files in the folder `characters` among the takes. A name from a request is only compared
// with theirs, or checked to be a plain name. The calls throw as a route's handler does.
class CharacterFolder {
 public:
  explicit CharacterFolder(const std::filesystem::path& takes) : folder_(takes / "characters") {}

  Json List() const;
  std::filesystem::path Find(const std::string& name) const;
  // Where a new one goes. None is replaced.
  std::filesystem::path PlaceFor(const std::string& name) const;

 private:
  std::vector<std::filesystem::path> Files() const;

  std::filesystem::path folder_;
};

}  // namespace driftless::console
