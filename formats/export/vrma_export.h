#pragma once

#include <iosfwd>

#include "formats/export/delivery.h"

namespace driftless {

// A VRM Animation 1.0, which plays on any VRM. Throws InputError with a clause.
void WriteVrma(const Delivery& delivery, std::ostream& bytes);

}  // namespace driftless
