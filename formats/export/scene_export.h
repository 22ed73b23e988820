#pragma once

#include <iosfwd>

#include "base/finding.h"
#include "formats/export/delivery.h"

namespace driftless {

// The formats that hold a scene. They return what the user should know, and throw InputError with a clause.
std::vector<Finding> WriteAsGlb(const Delivery& delivery, std::ostream& bytes);
std::vector<Finding> WriteAsFbx(const Delivery& delivery, std::ostream& bytes);

}  // namespace driftless
