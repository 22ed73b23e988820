#include "server/console/recording_routes.h"

#include "server/console/status_json.h"

namespace driftless::console {
namespace {

constexpr std::size_t kLongestNotes = 4096;

enum class Press { kStart, kStop, kToggle };

http::Response PressButton(Station& station, Press press, const http::Request& request) {
  const Json body = press == Press::kStop ? ParseBody(request, {"notes"}) : ParseBody(request, {"name", "notes"});
  const std::optional<std::string> name = TextAt(body, "name", kLongestName);
  const std::optional<std::string> notes = TextAt(body, "notes", kLongestNotes);
  const bool is_recording = station.snapshot()->status.recording.state == RecordingStatus::State::kRecording;
  if (press == Press::kStop || (press == Press::kToggle && is_recording)) {
    station.StopRecording(notes);
  } else {
    station.StartRecording(name.value_or(""), notes.value_or(""));
  }
  return Answer(RecordingJson(station.snapshot()->status.recording));
}

}  // namespace

http::Routes RecordingRoutes(Station& station) {
  const auto button = [&station](Press press) {
    return [&station, press](const http::Request& request) { return PressButton(station, press, request); };
  };
  const auto set_notes = [&station](const http::Request& request) {
    station.SetNotes(TextAt(ParseBody(request, {"notes"}), "notes", kLongestNotes).value_or(""));
    return Answer(RecordingJson(station.snapshot()->status.recording));
  };
  return {{"POST", "/api/recording/start", button(Press::kStart)},
          {"PUT", "/api/recording/notes", set_notes},
          {"POST", "/api/recording/stop", button(Press::kStop)},
          {"POST", "/api/recording/toggle", button(Press::kToggle)}};
}

}  // namespace driftless::console
