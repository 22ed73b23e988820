#pragma once

#include "server/console/json/json.h"
#include "server/live/status.h"

namespace driftless::console {

// Writes the `name` and `height` of `change` into a configuration, for `actor`, who is one of those in `status`.
// Throws InputError.
void ChangeActor(const ActorStatus& actor, const ServerStatus& status, const Json& change, Json& document);

}  // namespace driftless::console
