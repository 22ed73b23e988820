#include "processing/batch/shoot.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "base/files.h"
#include "base/line_reader.h"
#include "base/output_file.h"
#include "formats/profiles/profile_file.h"
#include "processing/batch/locate.h"
#include "processing/results/results_folder.h"

namespace driftless {
namespace {

namespace fs = std::filesystem;

constexpr Duration kOffsetSlack = std::chrono::milliseconds(150);
constexpr Duration kLongEnoughToLearn = std::chrono::seconds(15);

// In a shoot --save-profile names a file, as there is one profile.
ResultsFolder ShootFolder(ProcessRequest request) {
  if (request.suits.size() > 1)
    throw UsageError("--suit is repeated with a folder; give one actor's folder in each call.");
  if (request.shared.videos.size() > 1)
    throw UsageError("--video is repeated with a folder of takes; give one video, or process each take by itself.");
  if (request.saved_profiles.size() > 1)
    throw UsageError("--save-profile is repeated; a shoot has one actor, so give one.");
  if (!request.time_offsets_s.empty()) {
    throw UsageError("--time-offset is given for a folder of takes; leave it out, as each take is located by itself.");
  }
  request.saved_profiles.clear();
  ResultsFolder folder(request);
  if (request.extension.value_or(".bvh") == ".bvh" &&
      RealPath(folder.path() / "") == RealPath(request.suits.front() / "")) {
    throw UsageError(fmt::format("{} is named twice, and its takes would be overwritten; give --out another folder.",
                                 folder.path().string()));
  }
  return folder;
}

class Shoot {
 public:
  Shoot(const ProcessRequest& request, Workers& workers)
      : request_(request),
        workers_(workers),
        folder_(ShootFolder(request)),
        shared_(request.shared),
        actor_(ActorTraits(request, 0, 1, "--suit")),
        video_(shared_, 0, nullptr,
               [&workers](std::string_view task, double done) { workers.bar().Show(task, done); }) {
    shared_.videos.front().saved_camera.reset();
    const std::vector<fs::path> suits = FilesIn(request.suits.front(), {".bvh", ".fbx"});
    if (actor_.profile) ReadProfile(*actor_.profile, actor_.height_m, "--height");
    folder_.Create();
    notes_ = NotesFolder(folder_.path()) /
             folder_.Claim(".shoot", AsOwner(shared_.video()) + " " + AsOwner(request.suits.front() / ""));
    for (const fs::path& suit : suits) AddJob(suit);
    RefuseCollisions(jobs_);
    SpareForeignFiles(jobs_);
    if (!request.saved_profiles.empty()) OpenSavedProfile(request.saved_profiles.front());
    if (const auto& saved = request.shared.videos.front().saved_camera) {
      for (const Job& job : jobs_) {
        RefuseOverwriting(InputsOf(job.options), {*saved});
        RefuseOverwriting(OutputsOf(job.options), {*saved});
      }
    }
  }

  std::vector<Job> Run() && {
    if (!request_.force) SkipFinished(jobs_);
    const fs::path learnt = notes_ + ".profile.json";
    const fs::path found = notes_ + ".camera.yml";
    const bool is_resumed = std::ranges::count(jobs_, Outcome::kSkipped, &Job::outcome) > 0;
    const bool is_guessed = video_.footage.guess().has_value();
    bool has_learnt = is_resumed && fs::exists(learnt) && (!is_guessed || fs::exists(found));
    if (std::ranges::any_of(jobs_, &Job::is_waiting)) {
      const std::vector<PlaceChoice> choices = ChoosePlaces(LocateTakes(video_, jobs_, workers_));
      for (std::size_t index = 0; index < jobs_.size(); ++index) Settle(choices[index], jobs_[index]);
      if (!has_learnt && (!actor_.profile || saved_profile_ || is_guessed)) has_learnt = Learn(choices, learnt, found);
      // A camera that has moved between the takes has no one calibration.
      const bool shares_camera = has_learnt && is_guessed && WidestTurnRad(video_.path) < kNoteworthyTurnRad;
      for (Job& job : jobs_) {
        if (has_learnt && !actor_.profile) job.options.actors.front().profile = learnt;
        if (shares_camera) job.options.videos.front().camera = found;
      }
      workers_.SolveAll("Solving the takes", jobs_, folder_);
    }
    if (saved_profile_ && (has_learnt || actor_.profile)) {
      const Profile profile = ReadProfile(has_learnt ? learnt : *actor_.profile);
      saved_profile_->Write([&](std::ostream& text) { WriteProfile(profile, text); });
      saved_profile_->Commit();
    }
    if (video_.saved_camera && (has_learnt || !is_guessed)) {
      video_.Save({is_guessed ? ReadCalibration(found).camera : video_.path.camera, video_.path.moves});
      video_.saved_camera->Commit();
    }
    return std::move(jobs_);
  }

 private:
  // Relative, so that it holds when the whole project is moved.
  std::string AsOwner(const fs::path& input) const {
    return Printable(RealPath(input).lexically_relative(RealPath(folder_.path())).string());
  }

  void AddJob(const fs::path& suit) {
    Job& job = jobs_.emplace_back(Job{.name = suit.filename().string(), .options = shared_});
    ActorOptions& actor = job.options.actors.emplace_back(actor_);
    actor.suit = suit;
    job.Attempt([&] {
      const std::string stem = folder_.Claim(suit.stem().string(), AsOwner(suit));
      folder_.Name(stem, actor);
      folder_.Name(stem, job.options);
    });
  }

  void OpenSavedProfile(const fs::path& path) {
    for (const Job& job : jobs_) {
      ProcessOptions options = job.options;
      options.actors.front().profile.reset();  // It may be saved over itself.
      RefuseOverwriting(InputsOf(options), {path});
      RefuseOverwriting(OutputsOf(options), {path});
    }
    saved_profile_.emplace(path);
  }

  void Settle(const PlaceChoice& choice, Job& job) const {
    if (!job.is_waiting()) return;
    job.notes = choice.doubts;
    if (!choice.place) {
      job.Fail(
          fmt::format("Not found in {}; check that it was filmed, with the actor in view.", shared_.video().string()));
      return;
    }
    job.is_ambiguous = !choice.doubts.empty();
    const Place& place = *choice.place;
    ActorOptions& actor = job.options.actors.front();
    if (shared_.causal) {
      actor.offset = TimeOffset{place.start};
      actor.is_offset_rough = true;
    } else {
      actor.searched_offsets.emplace(place.start - kOffsetSlack, place.start + kOffsetSlack);
    }
    const Duration margin = std::chrono::milliseconds(500) + (place.end - place.start) / 400;  // Clocks drift.
    job.options.video_start = std::max(place.start - kOffsetSlack, VideoTime());
    job.options.video_end = place.end + margin;
  }

  // Solves the best-located take alone, or the next if that fails.
  bool Learn(std::span<const PlaceChoice> choices, const fs::path& learnt, const fs::path& found) {
    std::vector<std::size_t> order(jobs_.size());
    std::iota(order.begin(), order.end(), 0);
    std::erase_if(order, [&](std::size_t index) { return !jobs_[index].is_waiting(); });
    std::ranges::sort(order, std::greater(), [&](std::size_t index) {
      const Place& place = *choices[index].place;
      return std::tuple(!jobs_[index].is_ambiguous, place.end - place.start >= kLongEnoughToLearn, place.likeness);
    });
    for (const std::size_t index : order) {
      Job& job = jobs_[index];
      job.options.actors.front().saved_profile = learnt;
      if (video_.footage.guess()) job.options.videos.front().saved_camera = found;
      workers_.SolveAll("Learning the actor's body", {&job, 1}, folder_);
      if (job.outcome != Outcome::kDone) continue;
      if (!actor_.profile || saved_profile_) job.notes.emplace_back("the actor's profile was learnt from this take");
      if (video_.footage.guess()) job.notes.emplace_back("the camera was found in this take");
      return true;
    }
    return false;
  }

  const ProcessRequest& request_;
  Workers& workers_;
  ResultsFolder folder_;
  ProcessOptions shared_;
  ActorOptions actor_;
  CameraInput video_;
  std::string notes_;  // How the names of this shoot's own files begin.
  std::optional<OutputFile> saved_profile_;
  std::vector<Job> jobs_;
};

}  // namespace

std::vector<Job> SolveShoot(const ProcessRequest& request, Workers& workers) { return Shoot(request, workers).Run(); }

}  // namespace driftless
