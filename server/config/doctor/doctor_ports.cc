#include <fmt/format.h>

#include <algorithm>
#include <list>
#include <set>
#include <utility>

#include "drivers/net/datagrams.h"
#include "drivers/net/hosts.h"
#include "drivers/net/pose_sender.h"
#include "formats/import/character_file.h"
#include "motion/rig/character.h"
#include "server/config/doctor/checklist.h"
#include "server/config/host_kinds.h"

namespace driftless {
namespace {

// Some suits' software describes its skeleton only once a second.
constexpr Duration kLongestListening = std::chrono::seconds(2);
constexpr Duration kShortestListening = std::chrono::milliseconds(300);  // For further actors.

std::string DescribeLink(const Link& link) {
  return fmt::format("{} {}", link.codec.transport == Transport::kUdp ? "UDP" : "TCP", link.address.ToString());
}

// The usual ports of a link's protocol, but for its own.
std::vector<int> OtherPorts(const Link& link) {
  std::vector<int> ports = link.protocol->other_ports;
  if (!ports.empty()) ports.insert(ports.begin(), link.protocol->usual_port);
  std::erase(ports, link.address.port);
  return ports;
}

std::string NameOtherPorts(const Link& link) {
  const std::vector<int> ports = OtherPorts(link);
  return ports.empty() ? "" : fmt::format(" (its other usual ports are {})", fmt::join(ports, ", "));
}

// What came in on one suit's port.
struct Hearing {
  Hearing(EventLoop& loop, ReceiverOptions suit, std::string suit_label)
      : options(std::move(suit)), label(std::move(suit_label)), receiver(loop, options, Events()) {}

  ReceiverEvents Events() {
    return {[this](const std::string& sender, ServerTime, ActorPose&& pose) {
              if (actors.size() == kMostSenderActors) return;
              actors.insert(fmt::format(
                  "{} from {}", pose.name.empty() ? fmt::format("actor {}", pose.id) : Quote(pose.name), sender));
            },
            [this](const std::string& sender, const std::string& reason) {
              last_fault = fmt::format("from {} is refused, as {}", sender, reason);
            },
            [this](const std::string& sentence) {
              if (std::ranges::count(notes, sentence) == 0) notes.push_back(sentence);
            }};
  }

  // What a stream does not tell of itself, its decoder may yet see in the motion.
  bool IsDone() const { return !actors.empty() && options.link.protocol->decoder_settings.empty(); }

  // `elsewhere` are the other ports that were listened on.
  void Report(const std::list<Hearing>& elsewhere, Checklist& list) const {
    const std::string_view protocol = options.link.protocol->name;
    const auto found = std::ranges::find_if(elsewhere, [&](const Hearing& other) {
      return other.options.link.protocol == options.link.protocol && !other.actors.empty();
    });
    // Refusals matter only if nothing is heard: whoever joins a stream refuses its poses until the skeleton comes.
    if (!actors.empty()) {
      list.Pass(label, fmt::format("It is heard: {}.", fmt::join(actors, ", ")));
      for (const std::string& note : notes) {
        const bool names_remedy = note.find("; ") != std::string::npos;
        names_remedy ? list.Warn(label, note) : list.Pass(label, note);
      }
    } else if (found != elsewhere.end()) {
      list.Warn(label, fmt::format("No pose came to {}, but another port has {}; write listen = \"{}\".",
                                   DescribeLink(options.link), fmt::join(found->actors, ", "),
                                   found->options.link.address.ToString()));
    } else if (!last_fault.empty()) {
      list.Warn(label, fmt::format("A message {}; check that it is the suit's, and that its software streams {}.",
                                   last_fault, protocol));
    } else {
      list.Warn(label, fmt::format("No pose came in {:g} s; make the suit's software stream {} {} {}{}.{}",
                                   ToSeconds(kLongestListening), protocol, options.link.listens ? "to" : "from",
                                   DescribeLink(options.link), NameOtherPorts(options.link),
                                   notes.empty() ? "" : " " + notes.back()));
    }
  }

  ReceiverOptions options;
  std::string label;
  std::set<std::string> actors;
  std::string last_fault;
  std::vector<std::string> notes;
  PoseReceiver receiver;
};

// Adds those of the ports that are free.
void ListenOn(const std::vector<int>& ports, ReceiverOptions options, EventLoop& loop, std::list<Hearing>& hearings) {
  for (const int port : ports) {
    options.link.address.port = port;
    try {
      hearings.emplace_back(loop, options, "port");
    } catch (const InputError&) {
      continue;
    }
  }
}

void ExamineOutputs(const std::vector<OutputConfig>& outputs, EventLoop& loop, Checklist& list) {
  if (outputs.empty()) list.Warn("output", "There is none, so the poses go nowhere; add an [[output]] table.");
  for (std::size_t index = 0; index < outputs.size(); ++index) {
    const Link& link = outputs[index].link;
    const std::string label = fmt::format("output {}", index + 1);
    list.Try(label, [&] {
      if (const auto& skeleton = outputs[index].skeleton)
        LoadCharacter(*skeleton, outputs[index].joint_map, "joint_map");
      const PoseSender sender(loop, link, [](const std::string&) {});
      list.Pass(label, fmt::format(fmt::runtime(link.listens ? "{} is free for clients of {}." : "{} will be sent {}."),
                                   DescribeLink(link), link.protocol->output_name));
    });
    if (link.listens && !IsLoopback(link.address.host)) {
      list.Warn(label, "Anyone on the network can connect and read the poses; listen on 127.0.0.1, or use a firewall.");
    }
  }
}

void ExamineSuits(const std::vector<SuitConfig>& suits, EventLoop& loop, Checklist& list) {
  if (suits.empty()) {
    list.Fail("suit", "There is none, so no poses come in; add one in the console, or add a [[suit]] table.");
    return;
  }
  std::list<Hearing> hearings;
  for (std::size_t index = 0; index < suits.size(); ++index) {
    const ReceiverOptions& options = suits[index].receiver;
    const std::string label = fmt::format("suit {}", index + 1);
    list.Try(label, [&] {
      hearings.emplace_back(loop, options, label);
      if (options.link.listens)
        list.Pass(label, fmt::format("{} is free for {}.", DescribeLink(options.link), options.link.protocol->name));
    });
    if (options.link.listens && !IsLoopback(options.link.address.host) && options.only_from.empty()) {
      list.Warn(label,
                "Anyone on the network can send poses to it; set only_from to the address of the suit's computer.");
    }
  }
  std::list<Hearing> elsewhere;
  for (const Hearing& hearing : hearings) {
    const Link& link = hearing.options.link;
    if (link.listens && link.codec.transport == Transport::kUdp)
      ListenOn(OtherPorts(link), hearing.options, loop, elsewhere);
  }
  loop.Every(kShortestListening, [&] {
    if (std::ranges::all_of(hearings, &Hearing::IsDone)) loop.Stop();
  });
  loop.At(ServerClock::now() + kLongestListening, [&] { loop.Stop(); });
  loop.Run();
  for (const Hearing& hearing : hearings) hearing.Report(elsewhere, list);
}

void ExamineTriggers(const std::vector<TriggerOptions>& triggers, EventLoop& loop, Checklist& list) {
  for (std::size_t index = 0; index < triggers.size(); ++index) {
    const TriggerOptions& trigger = triggers[index];
    const std::string label = fmt::format("trigger {}", index + 1);
    const std::string place = fmt::format("{} {}", trigger.uses_http() ? "TCP" : "UDP", trigger.address.ToString());
    list.Try(label, [&] {
      if (!trigger.listens) {
        LookUpHost(loop, trigger.address.host);
        return list.Pass(label, fmt::format("{} will be told of each take, as {}.", place, trigger.protocol.name));
      }
      const HostFilter senders(loop, trigger.only_from);
      const DatagramInlet inlet(loop, trigger.address, nullptr);
      list.Pass(label, fmt::format("{} is free for {}.", place, trigger.protocol.name));
    });
    if (trigger.listens && !IsLoopback(trigger.address.host) && trigger.only_from.empty())
      list.Warn(label, "Anyone on the network can start and stop takes; set only_from to the address of the sender.");
  }
}

void ExamineConsole(const ConsoleConfig& console, EventLoop& loop, Checklist& list) {
  if (!console.is_enabled) return;
  list.Try("console", [&] {
    if (!console.token.empty() || !TokenFromEnvironment().empty() || IsLoopback(console.address.host)) return;
    list.Fail("console", "It listens beyond this machine, which needs a token; set console.token or $DRIFTLESS_TOKEN.");
  });
  if (!console.is_address_named) return;
  list.Try("console", [&] {
    const Link link{FindProtocol("driftless"), console.address, true, {.transport = Transport::kTcp}};
    const PoseSender listener(loop, link, [](const std::string&) {});
    list.Pass("console", fmt::format("{} is free for the console.", DescribeLink(link)));
  });
}

// Where a vendor has several usual ports, says which of them is in use.
void FindStreams(Checklist& list) {
  EventLoop loop;
  std::list<Hearing> hearings;
  for (const Protocol& protocol : AllProtocols()) {
    const Link link{&protocol, {}, true};
    ListenOn(OtherPorts(link), {link}, loop, hearings);
  }
  loop.At(ServerClock::now() + kShortestListening, [&] { loop.Stop(); });
  loop.Run();
  for (const Hearing& hearing : hearings) {
    const Link& link = hearing.options.link;
    if (hearing.actors.empty()) continue;
    list.Pass("port",
              fmt::format("{} gets {}: {}.", DescribeLink(link), link.protocol->name, fmt::join(hearing.actors, ", ")));
  }
}

}  // namespace

void ExaminePorts(const ServerConfig& config, Checklist& list) {
  EventLoop loop;
  ExamineSuits(config.suits, loop, list);
  ExamineOutputs(config.outputs, loop, list);
  ExamineTriggers(config.triggers, loop, list);
  ExamineConsole(config.console, loop, list);
}

void ExamineUsualPorts(Checklist& list) {
  for (const Protocol& protocol : AllProtocols()) {
    const Link link{&protocol, {.port = protocol.usual_port}, true};
    try {
      EventLoop loop;  // It never runs, so nothing is received.
      const PoseReceiver receiver(loop, {link}, {});
      list.Pass("port", fmt::format("{} is free for {}{}.", DescribeLink(link), protocol.name, NameOtherPorts(link)));
    } catch (const InputError& error) {
      list.Warn("port", fmt::format("For {}, {}", protocol.name, error.what()));
    }
  }
  FindStreams(list);
}

}  // namespace driftless
