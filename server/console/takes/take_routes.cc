#include "server/console/takes/take_routes.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/line_reader.h"
#include "formats/export/export.h"
#include "formats/scene/scene.h"
#include "processing/results/take_results.h"
#include "server/console/takes/characters.h"
#include "server/console/takes/exports.h"
#include "server/console/takes/job_queue.h"
#include "server/console/takes/playback.h"

namespace driftless::console {
namespace {

constexpr Duration kListingPatience = std::chrono::milliseconds(500), kReadingPatience = std::chrono::seconds(20);

bool IsOpen(const TakeEntry& take, const RecordingStatus& recording) {
  std::error_code missing;
  return recording.state != RecordingStatus::State::kIdle && equivalent(take.path, recording.path, missing);
}

TakeResults ResultsOf(const TakeEntry& take, const Json& facts) { return {take.path, {take.bytes, facts["started"]}}; }

}  // namespace

class TakeRoutes::State {
 public:
  explicit State(TakeRoutesOptions options)
      : program_(options.program),
        snapshot_(std::move(options.snapshot)),
        jobs_(options.program, std::move(options.log)) {}

  http::Response List(const http::Request& /*request*/) {
    const std::vector<TakeEntry> takes = ListTakeFiles(snapshot_()->config->record.folder);
    facts_.ForgetAllBut(takes);
    std::vector<Json> listed = Describe(takes, kListingPatience);
    std::ranges::stable_sort(listed, [](const Json& a, const Json& b) { return a["started"] > b["started"]; });
    return Answer({{"takes", listed}});
  }

  http::Response Show(const http::Request& request) { return Answer(Describe({Find(request)}, kListingPatience)[0]); }

  http::Response Process(const http::Request& request) {
    jobs_.Add(FindClosed(request));
    return Show(request);
  }

  http::Response Cancel(const http::Request& request) {
    jobs_.Cancel(Find(request));
    return Show(request);
  }

  http::Response Playback(const http::Request& request) {
    AllowOnly(request.query, {"motion"});
    const std::string motion = request.query.contains("motion") ? request.query.at("motion") : "";
    if (!motion.empty() && motion != "live" && motion != "solved")
      throw UsageError(fmt::format("The motion {} is unknown; choose from live, solved.", Quote(motion)));
    const TakeEntry take = FindClosed(request);
    if (motion != "live") {
      if (const Json facts = DescribeFully(take); facts["is_solved"])
        return {.file = ResultsOf(take, facts).playback()};
    }
    if (motion == "solved") throw http::Refusal(404, "The take is not solved; process it first.");
    return {.body = LivePlayback(take.path)};
  }

  http::Response Report(const http::Request& request) {
    const TakeEntry take = Find(request);
    const Json facts = DescribeFully(take);
    if (!facts["has_report"])
      throw http::Refusal(404, "The take has no report; process one that was filmed by a calibrated camera.");
    return {.content_type = "text/html; charset=utf-8", .file = ResultsOf(take, facts).report(), .is_sandboxed = true};
  }

  http::Response Download(const http::Request& request) {
    const TakeEntry take = FindClosed(request);
    const std::string& name = request.arguments[1];
    if (name == AsUtf8(take.path.filename().string())) return {.file = take.path, .download_name = name};
    const Json facts = DescribeFully(take);
    if (std::ranges::none_of(facts["files"], [&](const Json& file) { return file["name"] == name; }))
      throw http::Refusal(404, fmt::format("The take has no file {}; process it, or list its files.", Quote(name)));
    return {.file = ResultsOf(take, facts).folder() / name, .download_name = name};
  }

  http::Response Export(const http::Request& request) {
    AllowOnly(request.query, {"format", "actor", "character", "animation_only"});
    const auto asked = [&](const char* key) { return request.query.contains(key) ? request.query.at(key) : ""; };
    const std::string extension = fmt::format(".{}", asked("format"));
    if (std::ranges::count(kExportExtensions, extension) == 0 || extension == ".csv")
      throw UsageError(
          fmt::format("The format {} is unknown; choose from bvh, glb, fbx, vrma, c3d, trc.", Quote(asked("format"))));
    if (const std::string flag = asked("animation_only"); !flag.empty() && flag != "true" && flag != "false")
      throw UsageError("animation_only is neither true nor false; give one of those.");
    const TakeEntry take = FindClosed(request);
    const Json facts = DescribeFully(take);
    const auto solved = std::ranges::find_if(facts["files"], [&](const Json& file) {
      return file["format"] == "bvh" && (!request.query.contains("actor") || file["actor"] == asked("actor"));
    });
    if (solved == facts["files"].end())
      throw http::Refusal(404, "The take has no such solved actor; process it first.");
    TakeExport wanted{take.path, ResultsOf(take, facts).folder() / (*solved)["name"].get<std::string>(), extension,
                      (*solved)["actor"]};
    wanted.is_animation_only = asked("animation_only") == "true";
    std::string name = wanted.solved.stem();
    if (!asked("character").empty()) {
      wanted.character = Characters().Find(asked("character"));
      name += '-' + wanted.character->stem().string();
    }
    return {.file = MakeExport(program_, wanted), .download_name = name + extension};
  }

  http::Response ListCharacters(const http::Request& /*request*/) {
    return Answer({{"characters", Characters().List()}});
  }

  std::filesystem::path PlaceForCharacter(const http::Request& request) {
    return Characters().PlaceFor(request.arguments[0]);
  }

  http::Response AddCharacter(const http::Request& request) {
    RequireCharacter(program_, request.upload->temporary_path(), request.arguments[0]);
    const std::scoped_lock lock(adding_);
    PlaceForCharacter(request);  // Another may have come meanwhile.
    request.upload->Commit();
    return ListCharacters(request);
  }

  http::Response RemoveCharacter(const http::Request& request) {
    std::filesystem::remove(Characters().Find(request.arguments[0]));
    return ListCharacters(request);
  }

 private:
  CharacterFolder Characters() const { return CharacterFolder(snapshot_()->config->record.folder); }

  TakeEntry Find(const http::Request& request) const {
    const std::vector<TakeEntry> takes = ListTakeFiles(snapshot_()->config->record.folder);
    const auto found = std::ranges::find(takes, request.arguments[0], &TakeEntry::id);
    if (found != takes.end()) return *found;
    throw http::Refusal(404, fmt::format("There is no take {}; list the takes.", Quote(request.arguments[0])));
  }

  TakeEntry FindClosed(const http::Request& request) const {
    if (IsOpen(Find(request), snapshot_()->status.recording))
      throw http::Refusal(409, "The take is still being recorded; stop it first.");
    return Find(request);  // With the size that it was closed at.
  }

  Json DescribeFully(const TakeEntry& take) {
    Json described = Describe({take}, kReadingPatience)[0];
    if (!described["is_read"] && !described["is_recording"])
      throw http::Refusal(503, "The take is still being read; try again in a moment.");
    return described;
  }

  std::vector<Json> Describe(std::vector<TakeEntry> takes, Duration patience) {
    const std::shared_ptr<const Snapshot> now = snapshot_();
    const RecordingStatus& recording = now->status.recording;
    std::optional<TakeEntry> open;
    std::erase_if(takes, [&](const TakeEntry& take) { return IsOpen(take, recording) && (open = take); });
    std::vector<Json> described = facts_.FactsOf(takes, patience);
    if (open) {
      takes.insert(takes.begin(), *open);
      Json& facts = *described.insert(described.begin(), UnreadFacts(*open));
      facts.update({{"name", recording.name.empty() ? open->id : recording.name},
                    {"notes", recording.notes},
                    {"duration", Rounded(ToSeconds(recording.elapsed), 2)},
                    {"is_recording", true}});
    }
    for (std::size_t index = 0; index < takes.size(); ++index) AddResults(takes[index], described[index]);
    return described;
  }

  void AddResults(const TakeEntry& take, Json& facts) const {
    facts["job"] = jobs_.JobOf(take);  // First: once it is done, the results are there.
    const std::optional<Json> index = ResultsOf(take, facts).Read();
    facts.update(index.value_or(Json{{"findings", Json::array()}, {"has_report", false}, {"files", Json::array()}}));
    facts["is_solved"] = index.has_value();
    if (facts["is_recording"]) return;
    facts["files"].push_back(
        {{"name", take.path.filename().string()}, {"format", "mcap"}, {"actor", nullptr}, {"bytes", take.bytes}});
  }

  std::filesystem::path program_;
  std::function<std::shared_ptr<const Snapshot>()> snapshot_;
  TakeFactsCache facts_;
  JobQueue jobs_;
  std::mutex adding_;
};

TakeRoutes::TakeRoutes(TakeRoutesOptions options) : state_(std::make_unique<State>(std::move(options))) {}

TakeRoutes::~TakeRoutes() = default;

http::Routes TakeRoutes::routes() {
  const auto call = [this](http::Response (State::*handle)(const http::Request&)) {
    return std::bind_front(handle, state_.get());
  };
  return {{"GET", "/api/takes", call(&State::List)},
          {"GET", "/api/takes/{}", call(&State::Show)},
          {"POST", "/api/takes/{}/process", call(&State::Process)},
          {"DELETE", "/api/takes/{}/process", call(&State::Cancel)},
          {"GET", "/api/takes/{}/playback", call(&State::Playback), true},
          {"GET", "/api/takes/{}/report", call(&State::Report), true},
          {"GET", "/api/takes/{}/files/{}", call(&State::Download), true},
          {"GET", "/api/takes/{}/export", call(&State::Export), true},
          {"GET", "/api/characters", call(&State::ListCharacters)},
          {.method = "PUT",
           .pattern = "/api/characters/{}",
           .handle = call(&State::AddCharacter),
           .is_slow = true,
           .upload_path = std::bind_front(&State::PlaceForCharacter, state_.get()),
           .most_body_bytes = kLargestSceneFile},
          {"DELETE", "/api/characters/{}", call(&State::RemoveCharacter)}};
}

}  // namespace driftless::console
