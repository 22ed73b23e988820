#pragma once

#include "motion/skeleton.h"

namespace driftless {

// Importers tell joints apart by name. A joint without one, or with that of an earlier joint, gets its index added.
void MakeNamesUnique(Skeleton& skeleton);

// Also replaces blanks, braces and control characters: a stream's names may hold anything, and BVH has no quoting.
void MakeNamesWords(Skeleton& skeleton);

}  // namespace driftless
