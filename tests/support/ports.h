#pragma once

namespace driftless {

// A port on loopback that was free just now, and that this process has not been given before.
int FreeUdpPort();
int FreeTcpPort();

}  // namespace driftless
