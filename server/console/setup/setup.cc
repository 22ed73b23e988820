#include "server/console/setup/setup.h"

#include "server/console/setup/actor_change.h"
#include "server/console/setup/board_json.h"
#include "server/console/setup/calibration_control.h"
#include "server/console/setup/equipment.h"

namespace driftless::console {

struct Setup::State {
  State(const std::filesystem::path& config_file, Supervisor& live) : supervisor(live), store(config_file, live) {}
  ~State() { calibration.Cancel(); }  // NOLINT(bugprone-exception-escape): its JSON is a constant.

  // A calibration that is running would mix the pictures of two set-ups.
  http::Response Changed(const Json& config, const ServerConfig& before) {
    const std::shared_ptr<const ServerConfig> after = supervisor.snapshot()->config;
    const auto source_of = [](const CameraConfig& it) { return it.capture.source; };
    if (!std::ranges::equal(before.cameras, after->cameras, {}, source_of, source_of)) calibration.Cancel();
    return Answer(config);
  }

  http::Response Patch(const http::Request& request) {
    const std::shared_ptr<const ServerConfig> before = supervisor.snapshot()->config;
    return Changed(store.Patch(ParseBody(request, {})), *before);
  }

  http::Response PutActor(const http::Request& request) {
    const Json change = ParseBody(request, {"name", "height"});
    return Answer(store.Change([&](Json& document) {
      const std::shared_ptr<const Snapshot> now = supervisor.snapshot();
      ChangeActor(FindActor(now->status, request.arguments[0]), now->status, change, document);
    }));
  }

  Supervisor& supervisor;
  ConfigStore store;
  CalibrationControl calibration{supervisor, store};
};

Setup::Setup(const std::filesystem::path& config_file, Supervisor& supervisor)
    : state_(std::make_unique<State>(config_file, supervisor)) {}

Setup::~Setup() = default;

http::Routes Setup::routes() {
  using http::Request;
  State& state = *state_;
  CalibrationControl& control = state.calibration;
  const auto describe_after = [&state](const std::function<void(int, const Request&)>& act) {
    return [&state, act](const Request& request) {
      const int camera = ChosenCamera(request, *state.supervisor.snapshot()->config);
      if (act) act(camera, request);
      return Answer(state.calibration.Describe(camera));
    };
  };
  const auto calibration = [&](const std::string& step, const std::function<void(int, const Request&)>& act) {
    return http::Route{"POST", "/api/calibration/" + step, describe_after(act), step == "keep"};
  };
  const auto capture = [&state](const Request&) {
    state.supervisor.CaptureBackground();
    return Answer(Json::object());
  };
  return {{"GET", "/api/config", [&state](const Request&) { return Answer(state.store.Show()); }},
          {"PATCH", "/api/config", [&state](const Request& request) { return state.Patch(request); }, true},
          {"PUT", "/api/actors/{}", [&state](const Request& request) { return state.PutActor(request); }, true},
          {"GET", "/api/cameras", [&state](const Request&) { return Answer(CamerasJson(state.store.folder())); }, true},
          {"GET", "/api/protocols", [](const Request&) { return Answer(ProtocolsJson()); }},
          {"POST", "/api/background", capture},
          {"GET", "/api/board.pdf", [](const Request& request) { return BoardPdf(request.query); }, true},
          {"GET", "/api/calibration", describe_after(nullptr)},
          calibration("lens", std::bind_front(&CalibrationControl::StartLens, &control)),
          calibration("stage", std::bind_front(&CalibrationControl::StartStage, &control)),
          calibration("search", [&state](int camera, const Request&) { state.supervisor.FindCamera(camera); }),
          calibration("keep", [&control](int camera, const Request&) { control.Keep(camera); }),
          calibration("finish", [&control](int, const Request&) { control.Finish(); }),
          calibration("cancel", [&control](int, const Request&) { control.Cancel(); })};
}

}  // namespace driftless::console
