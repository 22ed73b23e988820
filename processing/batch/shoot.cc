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
#include "processing/stage_picture.h"

namespace driftless {
namespace {

namespace fs = std::filesystem;

constexpr Duration kOffsetSlack = std::chrono::milliseconds(150);
constexpr Duration kLongEnoughToLearn = std::chrono::seconds(15);

// In a shoot --save-profile names a file, as there is one profile.
ResultsFolder ShootFolder(ProcessRequest request) {
  if (request.suits.size() > 1)
    throw UsageError("--suit is repeated with a folder; give one actor's folder in each call.");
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
        video_(VideoSource(shared_.video, shared_.camera),
               [&workers](std::string_view task, double done) { workers.bar().Show(task, done); }) {
    const std::vector<fs::path> suits = FilesIn(request.suits.front(), ".bvh");
    if (actor_.profile) ReadProfile(*actor_.profile, actor_.height_m, "--height");
    background_ = ReadStagePicture(shared_.background, {}, video_);
    folder_.Create();
    notes_ = NotesFolder(folder_.path()) /
             folder_.Claim(".shoot", AsOwner(shared_.video) + " " + AsOwner(request.suits.front() / ""));
    for (const fs::path& suit : suits) AddJob(suit);
    RefuseCollisions(jobs_);
    SpareForeignFiles(jobs_);
    if (!request.saved_profiles.empty()) OpenSavedProfile(request.saved_profiles.front());
  }

  std::vector<Job> Run() && {
    if (!request_.force) SkipFinished(jobs_);
    const fs::path learnt = notes_ + ".profile.json";
    bool has_learnt = std::ranges::count(jobs_, Outcome::kSkipped, &Job::outcome) > 0 && fs::exists(learnt);
    if (std::ranges::any_of(jobs_, &Job::is_waiting)) {
      const std::vector<PlaceChoice> choices =
          ChoosePlaces(LocateTakes(video_, std::move(background_), jobs_, workers_));
      for (std::size_t index = 0; index < jobs_.size(); ++index) Settle(choices[index], jobs_[index]);
      if (!has_learnt && (!actor_.profile || saved_profile_)) has_learnt = LearnProfile(choices, learnt);
      for (Job& job : jobs_) {
        if (has_learnt && !actor_.profile) job.options.actors.front().profile = learnt;
      }
      workers_.SolveAll("Solving the takes", jobs_, folder_);
    }
    if (saved_profile_ && (has_learnt || actor_.profile)) {
      const Profile profile = ReadProfile(has_learnt ? learnt : *actor_.profile);
      saved_profile_->Write([&](std::ostream& text) { WriteProfile(profile, text); });
      saved_profile_->Commit();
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
          fmt::format("Not found in {}; check that it was filmed, with the actor in view.", shared_.video.string()));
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
  bool LearnProfile(std::span<const PlaceChoice> choices, const fs::path& learnt) {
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
      workers_.SolveAll("Learning the actor's body", {&job, 1}, folder_);
      if (job.outcome != Outcome::kDone) continue;
      job.notes.emplace_back("the actor's profile was learnt from this take");
      return true;
    }
    return false;
  }

  const ProcessRequest& request_;
  Workers& workers_;
  ResultsFolder folder_;
  ProcessOptions shared_;
  ActorOptions actor_;
  Footage video_;
  std::optional<Frame> background_;
  std::string notes_;  // How the names of this shoot's own files begin.
  std::optional<OutputFile> saved_profile_;
  std::vector<Job> jobs_;
};

}  // namespace

std::vector<Job> SolveShoot(const ProcessRequest& request, Workers& workers) { return Shoot(request, workers).Run(); }

}  // namespace driftless
