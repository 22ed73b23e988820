#include "tracking/perception/people_finder.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace driftless {
namespace {

using Eigen::Vector2d;

constexpr std::size_t kMostPeople = 8;  // Four actors and some bystanders.
// Longer than from one look to the next at an actor who is in any doubt.
constexpr Duration kTrackMemory = std::chrono::milliseconds(1200);
constexpr double kLongestForecastS = 0.35;
// Further than this share of a crop's reach from where it should be, the network's answer suffers.
constexpr double kWellCropped = 0.25;
// Mean distances between keypoints, in the same unit.
constexpr double kSamePerson = 0.12;
constexpr double kSameTrack = 0.35;
constexpr double kLeastReachPx = 16;

// The detector misses people who are small in its picture, so it is also shown parts of the frame.
constexpr double kMiddleShare = 0.56, kSmallestShare = 0.3;  // Of the longer side.
constexpr double kOverlap = 0.35;
constexpr int kScansWhileShort = 4;
constexpr int kCensusesPerIdleScan = 3;
constexpr int kEagerCensuses = 6;
constexpr Duration kPatientCensusInterval = std::chrono::milliseconds(450);

std::vector<Crop> Tiles(const Camera& camera, double share) {
  const double aspect = camera.fx / camera.fy;
  const Eigen::Array2d size(camera.size.width / aspect, camera.size.height);
  const double side = share * size.maxCoeff();
  const Eigen::Array2d spare = (size - side).max(0);
  const Eigen::Array2i count = (spare / ((1 - kOverlap) * side) - 0.05).ceil().cast<int>() + 1;
  std::vector<Crop> tiles;
  for (int index = 0; index < count.prod(); ++index) {
    const Eigen::Array2i place(index % count.x(), index / count.x());
    const Eigen::Array2d centre =
        size / 2 + spare * (2 * place - count + 1).cast<double>() / (2 * count - 2).max(1).cast<double>();
    tiles.push_back({{centre.x() * aspect, centre.y()}, {0, -side / 2}, aspect});
  }
  const Vector2d middle(camera.size.width / 2.0, camera.size.height / 2.0);
  std::ranges::stable_sort(tiles, {}, [&](const Crop& tile) { return (tile.centre - middle).norm(); });
  return tiles;
}

// The large ones come round more often.
std::vector<Crop> ScanOrder(const Camera& camera) {
  const std::vector<Crop> middling = Tiles(camera, kMiddleShare), small = Tiles(camera, kSmallestShare);
  std::vector<Crop> regions;
  for (std::size_t index = 0; index < small.size(); ++index) {
    if (index % 5 == 0) {
      regions.push_back(Tiles(camera, 1).front());
      regions.insert(regions.end(), middling.begin(), middling.end());
    }
    regions.push_back(small[index]);
  }
  return regions;
}

// False for NaN.
bool IsSane(const Crop& crop, ImageSize picture) {
  const double reach = crop.up.norm(), most = 4.0 * std::max(picture.width, picture.height);
  return reach >= kLeastReachPx && reach < most && crop.centre.norm() < most;
}

bool AreOne(const Person& a, const Person& b) {
  double distance = 0;
  for (int left = 0; left < kKeypointCount; left += 2) {
    const auto middle = [&](const Person& it) -> Vector2d {
      return (it.keypoints[left].pixel + it.keypoints[left + 1].pixel) / 2;
    };
    distance += (middle(a) - middle(b)).norm() / (kKeypointCount / 2.0);
  }
  return distance < kSamePerson * a.best_crop.up.norm();
}

}  // namespace

Crop PeopleFinder::Track::CropAt(VideoTime later) const {
  return {crop.centre + std::min(ToSeconds(later - time), kLongestForecastS) * pixels_per_s, crop.up,
          crop.pixel_aspect};
}

PeopleFinder::PeopleFinder(const Camera& camera, std::unique_ptr<PersonNetwork> network)
    : network_(std::move(network)), regions_(ScanOrder(camera)) {}

void PeopleFinder::SetFrame(const FrameView& frame) {
  if (frame.time < frame_.time) next_region_ = fruitless_scans_ = censuses_ = short_censuses_ = 0;
  std::erase_if(tracks_,
                [&](const Track& track) { return frame.time < track.time || frame.time - track.time > kTrackMemory; });
  frame_ = frame;
  has_looked_ = false;
  sought_.reset();
  held_.clear();
  seen_.clear();
}

void PeopleFinder::Expect(const Outlook& outlook) {
  held_ = outlook.held;
  const auto is_sane = [&](const Crop& crop) { return IsSane(crop, frame_.size()); };
  if (outlook.looks.size() > 1 && std::ranges::all_of(outlook.looks, is_sane))
    network_->Expect(frame_, outlook.looks, {});
}

std::optional<Person> PeopleFinder::Run(const Crop& crop) {
  if (!IsSane(crop, frame_.size())) return std::nullopt;
  has_looked_ = true;
  ++runs_;
  return network_->Look(frame_, crop);
}

const Person* PeopleFinder::Look(const Crop& crop) {
  std::optional<Person> person = RunWell(crop);
  if (!person) return nullptr;
  // Of two actors who overlap, each needs the mask of their own crop.
  const auto twin = std::ranges::find_if(seen_, [&](const Person& other) { return AreOne(other, *person); });
  if (twin == seen_.end()) return Keep(std::move(*person));
  person->id = twin->id;
  return &seen_.emplace_back(std::move(*person));
}

const Person* PeopleFinder::Follow(int id) {
  if (const auto seen = std::ranges::find(seen_, id, &Person::id); seen != seen_.end()) return &*seen;
  const auto track = std::ranges::find(tracks_, id, &Track::id);
  return track != tracks_.end() ? Approach(track->CropAt(frame_.time), id) : nullptr;
}

std::optional<Person> PeopleFinder::RunWell(const Crop& crop) {
  std::optional<Person> person = Run(crop);
  if (!person) return person;
  const Crop best = person->best_crop;
  const double miss = std::max(best.Squared(best.centre - crop.centre).norm(), (best.up - crop.up).norm() / 1.5);
  return miss > kWellCropped * best.up.norm() ? Run(best) : person;
}

const Person* PeopleFinder::Approach(const Crop& crop, int id) {
  std::optional<Person> person = RunWell(crop);
  if (!person || std::ranges::any_of(seen_, [&](const Person& other) { return AreOne(other, *person); }))
    return nullptr;
  person->id = id;
  return Keep(std::move(*person));
}

const Person* PeopleFinder::Keep(Person person) {
  const auto distance = [&](const Track& track) -> double {
    if (track.id == person.id) return 0;
    if (track.time == frame_.time) return INFINITY;
    return (track.CropAt(frame_.time).centre - person.best_crop.centre).norm() / person.best_crop.up.norm();
  };
  const auto track = std::ranges::min_element(tracks_, {}, distance);
  if (track != tracks_.end() && distance(*track) < kSameTrack) {
    const Vector2d speed = (person.best_crop.centre - track->crop.centre) / ToSeconds(frame_.time - track->time);
    *track = {person.id = track->id, frame_.time, person.best_crop, speed};
  } else {
    tracks_.push_back({person.id = ++last_id_, frame_.time, person.best_crop});
  }
  return &seen_.emplace_back(std::move(person));
}

bool PeopleFinder::HasSeen(int id) const { return std::ranges::find(seen_, id, &Person::id) != seen_.end(); }

bool PeopleFinder::IsPassedOver(const Crop& crop) const {
  return sought_ == Whom::kUnheld && std::ranges::any_of(held_, [&](const Crop& it) { return it.Frames(crop.centre); });
}

void PeopleFinder::Scan(const Crop& region) {
  has_looked_ = true;
  ++runs_;
  ++fruitless_scans_;
  Try(network_->Detect(frame_, region), kMostPeople);
}

void PeopleFinder::Try(const std::vector<Crop>& crops, int most) {
  for (const Crop& crop : crops) {
    const auto is_there = [&](const Person& person) { return person.best_crop.Frames(crop.centre); };
    if (seen_.size() >= kMostPeople || std::ranges::any_of(seen_, is_there) || IsPassedOver(crop)) continue;
    if (most-- == 0) return;
    if (Approach(crop) != nullptr) fruitless_scans_ = 0;
  }
}

const std::deque<Person>& PeopleFinder::FindAll(std::size_t wanted, const Suggest& suggest, Whom whom) {
  if (sought_ == Whom::kAll || sought_ == whom) return seen_;
  sought_ = held_.empty() ? Whom::kAll : whom;
  if (sought_ == Whom::kUnheld) wanted -= std::min(held_.size(), wanted - 1);
  // Those who stay away are looked for only now and then, or they would cost the others their frames.
  const bool is_full = short_censuses_ < kEagerCensuses || frame_.time >= next_full_census_;
  Census(is_full ? wanted : std::min(std::max<std::size_t>(last_count_, 1), wanted), suggest);
  if (is_full) next_full_census_ = frame_.time + kPatientCensusInterval;
  const bool is_content = seen_.size() >= wanted || seen_.size() > last_count_;
  short_censuses_ = is_content ? 0 : std::min(short_censuses_ + 1, kEagerCensuses);
  if (is_content || is_full) last_count_ = seen_.size();
  return seen_;
}

void PeopleFinder::Census(std::size_t expected, const Suggest& suggest) {
  const bool is_idle_scan_due = censuses_++ % kCensusesPerIdleScan == 0;
  std::vector<Crop> crops;
  for (const Track& track : tracks_) {
    const Crop crop = track.CropAt(frame_.time);
    if (!HasSeen(track.id) && !IsPassedOver(crop) && IsSane(crop, frame_.size()) && crops.size() < kMostPeople)
      crops.push_back(crop);
  }
  network_->Expect(frame_, crops,
                   std::span(regions_).subspan(next_region_ % regions_.size(), is_idle_scan_due ? 1 : 0));

  for (const Track& track : std::vector(tracks_)) {
    const Crop crop = track.CropAt(frame_.time);
    if (HasSeen(track.id) || IsPassedOver(crop) || seen_.size() >= kMostPeople) continue;
    if (Approach(crop, track.id) == nullptr && seen_.size() < expected)
      Scan({crop.centre, {0, -1.7 * crop.up.norm()}, crop.pixel_aspect});
  }
  // A stage may be empty for hours, and whoever is on it needs the next frame.
  const int most_scans = seen_.empty() && fruitless_scans_ < regions_.size() ? kScansWhileShort : 1;
  if (suggest && (seen_.size() < expected || is_idle_scan_due))
    Try(suggest(), seen_.size() < expected ? most_scans : 1);
  for (int scan = 0; scan < most_scans && (seen_.size() < expected || (scan == 0 && is_idle_scan_due)); ++scan)
    Scan(regions_[next_region_++ % regions_.size()]);
}

}  // namespace driftless
