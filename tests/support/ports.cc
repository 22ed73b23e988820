#include "tests/support/ports.h"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <mutex>
#include <set>
#include <system_error>

namespace driftless {
namespace {

int FreePort(int type) {
  static std::mutex mutex;
  static std::set<int> given;
  const std::scoped_lock lock(mutex);
  while (true) {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    auto* const generic = reinterpret_cast<sockaddr*>(&address);
    socklen_t size = sizeof address;
    const int probe = socket(AF_INET, type | SOCK_CLOEXEC, 0);
    const int error = bind(probe, generic, size) == 0 && getsockname(probe, generic, &size) == 0 ? 0 : errno;
    close(probe);
    if (error != 0) throw std::system_error(error, std::generic_category(), "no free port");
    if (given.insert(ntohs(address.sin_port)).second) return ntohs(address.sin_port);
  }
}

}  // namespace

int FreeUdpPort() { return FreePort(SOCK_DGRAM); }
int FreeTcpPort() { return FreePort(SOCK_STREAM); }

}  // namespace driftless
