#pragma once

#include <deque>
#include <functional>
#include <memory>

#include "calibration/camera.h"
#include "tracking/perception/person.h"

namespace driftless {

// What the actors of a frame know beforehand.
struct Outlook {
  std::vector<Crop> looks;  // They will ask for these, which may so be made together.
  std::vector<Crop> held;   // Of those who are tracked well without.
};

enum class Whom { kAll, kUnheld };

// Finds the people in a camera's frames, and follows them from one frame that it looks at to the next.
class PeopleFinder {
 public:
  using Suggest = std::function<std::vector<Crop>()>;

  PeopleFinder(const Camera& camera, std::unique_ptr<PersonNetwork> network);

  // The frame's pixels must stay valid until the next. Times may start again.
  void SetFrame(const FrameView& frame);
  void Expect(const Outlook& outlook);
  // The person in a crop of it, or null. People are valid until the next frame.
  const Person* Look(const Crop& crop);
  // Looks again at one who was there lately. Null if they have gone, or if the crop shows somebody already seen.
  const Person* Follow(int id);
  // Looks at everybody who was there lately, and through a part of the picture for others: through more of it, while
  // there are fewer than `wanted`, and then first at the places that `suggest` gives.
  const std::deque<Person>& FindAll(std::size_t wanted, const Suggest& suggest = nullptr, Whom whom = Whom::kAll);

  // Those that it has come across in this frame.
  const std::deque<Person>& seen() const { return seen_; }
  bool has_looked() const { return has_looked_; }
  // Of either network, since the start.
  long runs() const { return runs_; }

 private:
  struct Track {
    int id;
    VideoTime time;
    Crop crop;
    Eigen::Vector2d pixels_per_s = Eigen::Vector2d::Zero();

    Crop CropAt(VideoTime later) const;
  };

  std::optional<Person> Run(const Crop& crop);
  // Runs again if the crop was a poor one.
  std::optional<Person> RunWell(const Crop& crop);
  // Null also for somebody who has been seen in this frame.
  const Person* Approach(const Crop& crop, int id = 0);
  const Person* Keep(Person person);
  void Census(std::size_t expected, const Suggest& suggest);
  void Scan(const Crop& region);
  void Try(const std::vector<Crop>& crops, int most);
  bool HasSeen(int id) const;
  bool IsPassedOver(const Crop& crop) const;

  std::unique_ptr<PersonNetwork> network_;
  std::vector<Crop> regions_;  // In the order in which they are scanned.
  std::size_t next_region_ = 0;
  std::size_t fruitless_scans_ = 0;
  int censuses_ = 0;
  int short_censuses_ = 0;  // In a row, that found too few and no more than `last_count_`.
  std::size_t last_count_ = 0;
  VideoTime next_full_census_;
  long runs_ = 0;

  FrameView frame_;
  bool has_looked_ = false;
  std::optional<Whom> sought_;
  std::vector<Crop> held_;
  std::deque<Person> seen_;
  std::vector<Track> tracks_;
  int last_id_ = 0;
};

}  // namespace driftless
