#include "server/console/status_json.h"

#include <fmt/core.h>

#include "motion/pose_status.h"
#include "server/console/troubles.h"

namespace driftless::console {
namespace {

std::string AddressOf(const Link& link, int listening_port) {
  return Address{link.address.host, link.listens && listening_port != 0 ? listening_port : link.address.port}
      .ToString();
}

// A server that has failed to start has no counts, but its links must be listed so that they can be mended.
template <typename Status>
Status CountsAt(const std::vector<Status>& statuses, std::size_t index) {
  return index < statuses.size() ? statuses[index] : Status();
}

Json CameraJson(const Reading& reading) {
  constexpr std::array kBackgrounds = {"none", "capturing", "captured", "outdated"};
  if (!reading.status().vision) return nullptr;
  const VisionStatus& vision = *reading.status().vision;
  return {{"source", DescribeLiveSource(reading.config().camera->capture.source)},
          {"is_connected", vision.feed.is_connected},
          {"size", vision.size ? Json{vision.size->width, vision.size->height} : Json()},
          {"rate", Rounded(reading.Rate([](const ServerStatus& status) { return status.vision->feed.frames; }), 1)},
          {"frames", vision.feed.frames},
          {"dropped", vision.feed.dropped_frames},
          {"damaged", vision.feed.damaged_packets},
          {"background", kBackgrounds[static_cast<int>(vision.stage.background)]},
          {"view", vision.stage.camera ? ViewOf(*vision.stage.camera) : Json()}};
}

Json SuitsJson(const Reading& reading) {
  Json suits = Json::array();
  for (std::size_t index = 0; index < reading.config().suits.size(); ++index) {
    const SuitStatus suit = CountsAt(reading.status().suits, index);
    const Link& link = reading.config().suits[index].receiver.link;
    const double rate = reading.Rate([&](const ServerStatus& status) { return CountsAt(status.suits, index).poses; });
    suits.push_back({{"protocol", link.protocol->name},
                     {"address", AddressOf(link, suit.port)},
                     {"listens", link.listens},
                     {"rate", Rounded(rate, 1)},
                     {"poses", suit.poses},
                     {"refused", suit.faults}});
  }
  return suits;
}

Json ActorsJson(const ServerStatus& status) {
  Json actors = Json::array();
  for (const ActorStatus& actor : status.actors) {
    const std::optional<Duration> delay = status.vision ? status.vision->delays[actor.id] : std::nullopt;
    actors.push_back({{"id", actor.id},
                      {"name", actor.name},
                      {"suit", actor.origin.suit},
                      {"sender", actor.origin.sender},
                      {"joints", actor.joints},
                      {"height", Rounded(actor.height_m, 3)},
                      {"is_height_given", actor.is_height_given},
                      {"state", actor.is_silent ? "silent" : StateName(actor.pose.state)},
                      {"uncertainty", UncertaintyOf(actor.pose)},
                      {"agreement", Rounded(actor.pose.agreement, 2)},
                      {"camera_delay", delay ? Json(Rounded(ToSeconds(*delay), 3)) : Json()},
                      {"rate", actor.is_silent ? 0 : Rounded(actor.rate, 1)},
                      {"poses", actor.poses},
                      {"out_of_order", actor.overtaken}});
  }
  return actors;
}

Json OutputsJson(const Reading& reading) {
  Json outputs = Json::array();
  for (std::size_t index = 0; index < reading.config().outputs.size(); ++index) {
    const OutputStatus output = CountsAt(reading.status().outputs, index);
    const Link& link = reading.config().outputs[index].link;
    outputs.push_back({{"protocol", link.protocol->output_name},
                       {"address", AddressOf(link, output.port)},
                       {"listens", link.listens},
                       {"clients", output.clients},
                       {"sent", output.sent},
                       {"lost", output.lost}});
  }
  return outputs;
}

Json LatencyJson(const Reading& reading) {
  const auto quantile = [&](double share) {
    return reading.status().latency.QuantileMs(share, reading.earlier->status.latency);
  };
  if (!quantile(0.5)) return nullptr;
  return {{"median_ms", Rounded(*quantile(0.5), 2)}, {"p99_ms", Rounded(*quantile(0.99), 2)}};
}

Json TroublesJson(const Reading& reading) {
  Json troubles = Json::array();
  for (const Trouble& trouble : FindTroubles(reading)) {
    troubles.push_back({{"code", trouble.code},
                        {"level", trouble.is_error ? "error" : "warning"},
                        {"text", trouble.text},
                        {"remedy", trouble.remedy},
                        {"step", OrNull(std::string(trouble.step))}});
  }
  return troubles;
}

// Actors who are told by their colour gain nothing from an empty stage.
bool UsesKeyColors(const ServerConfig& config) {
  return std::ranges::any_of(config.suits, [](const SuitConfig& suit) { return suit.actor.key_color.has_value(); }) ||
         std::ranges::any_of(config.actors, [](const ActorConfig& actor) { return actor.key_color.has_value(); });
}

Json StepsJson(const Reading& reading) {
  const ServerStatus& status = reading.status();
  const VisionStatus vision = status.vision.value_or(VisionStatus());
  const bool has_stage = vision.stage.camera && vision.stage.misfit.empty();
  const bool has_background = vision.stage.background == BackgroundState::kCaptured || UsesKeyColors(reading.config());
  return {{"camera", vision.feed.is_connected && vision.size},
          {"suits", !status.actors.empty()},
          {"lens", reading.has_lens},
          {"stage", has_stage},
          {"background", has_stage && has_background},
          {"actors", !status.actors.empty() && std::ranges::all_of(status.actors, &ActorStatus::is_height_given)},
          {"outputs", !status.outputs.empty()}};
}

}  // namespace

Json StatusJson(const Reading& reading) {
  const ServerStatus& status = reading.status();
  return {{"version", DRIFTLESS_VERSION},
          {"run", fmt::format("{}-{}", reading.process, reading.now->run)},
          {"backend", status.vision && status.vision->stage.camera ? OrNull(status.vision->backend) : Json()},
          {"camera", CameraJson(reading)},
          {"suits", SuitsJson(reading)},
          {"actors", ActorsJson(status)},
          {"outputs", OutputsJson(reading)},
          {"latency", LatencyJson(reading)},
          {"disk", {{"folder", reading.config().record.folder.string()}, {"free_bytes", OrNull(reading.free_bytes)}}},
          {"recording", RecordingJson(status.recording)},
          {"troubles", TroublesJson(reading)},
          {"setup", StepsJson(reading)}};
}

Json RecordingJson(const RecordingStatus& recording) {
  constexpr std::array kStates = {"idle", "recording", "closing"};
  return {{"state", kStates[static_cast<int>(recording.state)]},
          {"take", OrNull(recording.path.stem().string())},
          {"name", recording.name},
          {"notes", recording.notes},
          {"elapsed", Rounded(ToSeconds(recording.elapsed), 2)},
          {"bytes", recording.bytes},
          {"error", OrNull(recording.error)}};
}

Json UncertaintyOf(const PoseStatus& status) {
  return status.state == TrackingState::kSearching ? Json() : Json(Rounded(Radius95(status.covariance), 3));
}

}  // namespace driftless::console
