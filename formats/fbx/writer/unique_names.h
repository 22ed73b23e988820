#pragma once

#include <map>
#include <string>

namespace driftless {

// For what importers find by its name alone.
class UniqueNames {
 public:
  // Whether it was free.
  bool Reserve(const std::string& name) { return last_numbers_.try_emplace(name, 1).second; }

  // As "Head", then "Head_2".
  std::string Take(const std::string& stem, const std::string& ending = "") {
    std::string name = stem + ending;
    const std::string wanted = name;
    while (!Reserve(name)) name = (stem + '_').append(std::to_string(++last_numbers_[wanted])).append(ending);
    return name;
  }

 private:
  std::map<std::string, int> last_numbers_;
};

}  // namespace driftless
