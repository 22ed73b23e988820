#pragma once

#include <memory>

#include "tracking/perception/person.h"

namespace driftless {

// Google's BlazePose, whose weights are part of the program. Each of its two networks is loaded when first needed.
std::unique_ptr<PersonNetwork> MakeBlazePose();

}  // namespace driftless
