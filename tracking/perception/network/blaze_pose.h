#pragma once

#include <functional>
#include <memory>

#include "tracking/perception/person.h"

namespace driftless {

class Model;
class NetworkRunner;

using NetworkMaker = std::function<std::unique_ptr<PersonNetwork>()>;
using RunnerMaker = std::function<std::unique_ptr<NetworkRunner>(const Model&)>;

// Google's BlazePose, whose weights are part of the program. Each of its two networks is loaded when first needed.
std::unique_ptr<PersonNetwork> MakeBlazePose();
// Makes the calls that it is told to expect at once.
std::unique_ptr<PersonNetwork> MakeBlazePoseOnAllCores();
std::unique_ptr<PersonNetwork> MakeBlazePoseOn(RunnerMaker make_runner);

}  // namespace driftless
