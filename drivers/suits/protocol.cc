#include "drivers/suits/protocol.h"

#include "base/line_reader.h"

// Each line names a function that a file in this folder defines.
// clang-format off
#define DRIFTLESS_PROTOCOLS(ADD) \
  ADD(XsensProtocol) \
  ADD(NeuronProtocol) \
  ADD(RokokoProtocol) \
  ADD(MocopiProtocol) \
  ADD(VmcProtocol) \
  ADD(DriftlessProtocol)
// clang-format on

namespace driftless {

#define DRIFTLESS_DECLARE(function) Protocol function();
DRIFTLESS_PROTOCOLS(DRIFTLESS_DECLARE)

std::span<const Protocol> AllProtocols() {
#define DRIFTLESS_CALL(function) function(),
  static const std::vector<Protocol> protocols = {DRIFTLESS_PROTOCOLS(DRIFTLESS_CALL)};
  return protocols;
}

const Protocol* FindProtocol(std::string_view name) {
  for (const Protocol& protocol : AllProtocols()) {
    if (EqualsIgnoringCase(name, protocol.name) || (!name.empty() && EqualsIgnoringCase(name, protocol.output_name)))
      return &protocol;
  }
  return nullptr;
}

}  // namespace driftless
