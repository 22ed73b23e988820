#include "motion/unique_names.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "motion/line_reader.h"

namespace driftless {

void MakeNamesUnique(Skeleton& skeleton) {
  std::map<std::string, std::size_t> owners;
  for (std::size_t index = 0; index < skeleton.joints.size(); ++index) {
    owners.emplace(skeleton.joints[index].name, index);
  }
  for (std::size_t index = 0; index < skeleton.joints.size(); ++index) {
    std::string& name = skeleton.joints[index].name;
    if (name.empty()) name = fmt::format("joint_{}", index);
    while (owners.emplace(name, index).first->second != index) name += fmt::format("_{}", index);
  }
}

void MakeNamesWords(Skeleton& skeleton) {
  for (Joint& joint : skeleton.joints) {
    joint.name = Printable(joint.name);
    std::ranges::replace_if(joint.name, [](char c) { return c == ' ' || c == '{' || c == '}'; }, '_');
  }
  MakeNamesUnique(skeleton);
}

}  // namespace driftless
