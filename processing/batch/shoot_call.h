#pragma once

#include <string>
#include <vector>

#include "processing/results/results_folder.h"

namespace driftless {

inline const std::vector<std::string_view> kSuitExtensions = {".bvh", ".fbx"};

// The folder of a shoot's results. Throws UsageError for flags that do not fit a shoot.
ResultsFolder ShootFolder(ProcessRequest request);

// What to call the actor of each folder: its name or, as with ada/suits and ben/suits, the nearest ones that differ.
std::vector<std::string> ActorNamesOf(const Paths& folders);

}  // namespace driftless
