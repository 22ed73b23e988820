#include "cli/flags/link_flags.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/line_reader.h"

namespace driftless {
namespace {

struct LinkEnd {
  std::string_view protocol_flag, udp_flag, tcp_flag;
  bool sends;
};

void AddSetting(std::string_view text, std::string_view protocol, const std::vector<Setting>& known,
                CodecOptions& codec) {
  const std::size_t equals = text.find('=');
  const std::string_view key = Trim(text.substr(0, equals));
  const std::string_view value = equals == std::string_view::npos ? "" : Trim(text.substr(equals + 1));
  if (value.empty()) throw UsageError(fmt::format("--set {} has no value; write it as KEY=VALUE.", Quote(text)));

  const auto setting =
      std::ranges::find_if(known, [&](const Setting& one) { return EqualsIgnoringCase(one.key, key); });
  if (setting == known.end()) {
    std::vector<std::string_view> keys(known.size());
    std::ranges::transform(known, keys.begin(), &Setting::key);
    throw UsageError(fmt::format("--set {} is no setting of {} here; {}.", Quote(key), protocol,
                                 keys.empty() ? "it has none" : fmt::format("it has {}", fmt::join(keys, ", "))));
  }
  const std::vector<std::string_view>& choices = setting->choices;
  const auto choice = std::ranges::find_if(choices, std::bind_front(EqualsIgnoringCase, value));
  if (choice == choices.end() && !choices.empty()) {
    throw UsageError(
        fmt::format("--set {} cannot be {}; choose from {}.", setting->key, Quote(value), fmt::join(choices, ", ")));
  }
  codec.settings[std::string(setting->key)] = choices.empty() ? value : *choice;
}

Link ToLink(const LinkFlags& flags, const LinkEnd& end) {
  const Protocol* protocol = FindProtocol(flags.protocol);
  if (protocol == nullptr) {
    throw UsageError(fmt::format("{} {} is no protocol; choose from {}.", end.protocol_flag, Quote(flags.protocol),
                                 ListProtocols()));
  }
  if (flags.tcp && !protocol->has_tcp) {
    throw UsageError(
        fmt::format("{} is for TCP, which {} does not use; give {}.", end.tcp_flag, protocol->name, end.udp_flag));
  }
  Link link{.protocol = protocol,
            .address = {.port = protocol->usual_port},
            .listens = flags.tcp.has_value() == end.sends,
            .codec = {.transport = flags.tcp ? Transport::kTcp : Transport::kUdp}};
  const std::string_view flag = flags.tcp ? end.tcp_flag : end.udp_flag;
  try {
    if (flags.tcp || flags.udp) link.address = ParseAddress(flags.tcp ? *flags.tcp : *flags.udp);
  } catch (const InputError& clause) {
    throw UsageError(fmt::format("{} {}.", flag, clause.what()));
  }
  if (!link.listens && link.address.port == 0) {
    throw UsageError(fmt::format("{} has port 0; give the port that the other end listens on.", flag));
  }
  for (const std::string& setting : flags.settings) {
    AddSetting(setting, protocol->name, end.sends ? protocol->encoder_settings : protocol->decoder_settings,
               link.codec);
  }
  return link;
}

}  // namespace

Link ToSendingLink(const LinkFlags& flags) { return ToLink(flags, {"--as", "--send-to", "--listen", true}); }

Link ToReceivingLink(const LinkFlags& flags) { return ToLink(flags, {"--protocol", "--listen", "--connect", false}); }

std::string ListProtocols() {
  std::vector<std::string_view> names;
  for (const Protocol& protocol : AllProtocols()) names.push_back(protocol.name);
  return fmt::format("{}", fmt::join(names, ", "));
}

}  // namespace driftless
