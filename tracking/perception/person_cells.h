#pragma once

// A person's mask, brought from the network's crop into the cells of a window.

#include "tracking/perception/person.h"
#include "tracking/perception/segmentation/mask.h"

namespace driftless {

// Sets the cells that the person may take up, with a margin.
void MarkReach(const PersonMask& person, Mask& cells);

enum Zone : std::uint8_t { kFarZone, kBesideZone, kEdgeZone, kInsideZone };

// Gives each of the mask's cells its Zone.
void FindZones(const PersonMask& person, Mask& zones);

// A Shot's hints. They are sure only a few of the network's pixels from its outline, so that sharper evidence decides
// there.
void FindHints(const PersonMask& person, const Window& window, std::vector<std::int8_t>& hints);

}  // namespace driftless
