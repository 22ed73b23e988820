#include "server/console/recording_routes.h"

#include "server/console/status_json.h"

namespace driftless::console {
namespace {

constexpr std::size_t kLongestNotes = 4096;

enum class Press { kStart, kStop, kToggle };

http::Response PressButton(Supervisor& supervisor, Press press, const http::Request& request) {
  const Json body = press == Press::kStop ? ParseBody(request, {"notes"}) : ParseBody(request, {"name", "notes"});
  const std::optional<std::string> name = TextAt(body, "name", kLongestName);
  const std::optional<std::string> notes = TextAt(body, "notes", kLongestNotes);
  const bool is_recording = supervisor.snapshot()->status.recording.state == RecordingStatus::State::kRecording;
  if (press == Press::kStop || (press == Press::kToggle && is_recording)) {
    supervisor.StopRecording(notes);
  } else {
    supervisor.StartRecording(name.value_or(""), notes.value_or(""));
  }
  return Answer(RecordingJson(supervisor.snapshot()->status.recording));
}

}  // namespace

http::Routes RecordingRoutes(Supervisor& supervisor) {
  const auto button = [&supervisor](Press press) {
    return [&supervisor, press](const http::Request& request) { return PressButton(supervisor, press, request); };
  };
  const auto set_notes = [&supervisor](const http::Request& request) {
    supervisor.SetNotes(TextAt(ParseBody(request, {"notes"}), "notes", kLongestNotes).value_or(""));
    return Answer(RecordingJson(supervisor.snapshot()->status.recording));
  };
  return {{"POST", "/api/recording/start", button(Press::kStart)},
          {"PUT", "/api/recording/notes", set_notes},
          {"POST", "/api/recording/stop", button(Press::kStop)},
          {"POST", "/api/recording/toggle", button(Press::kToggle)}};
}

}  // namespace driftless::console
