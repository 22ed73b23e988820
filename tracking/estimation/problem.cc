#include "tracking/estimation/problem.h"

#include <Eigen/LU>
#include <numeric>

#include "tracking/estimation/terms/floor.h"
#include "tracking/estimation/terms/sensor_wander.h"

namespace driftless {
namespace {

// Rather than weigh down views that share their errors, which would blind them to what changes, the priors count more.
double Firmness(double views) { return 1 + views / kNoise.most_independent_views; }

}  // namespace

Problem::Problem(Body body, std::span<const Camera> cameras, const Cues& cues, Belief belief)
    : body_(std::move(body)),
      belief_(std::move(belief)),
      height_(body_, belief_),
      cameras_(cameras.begin(), cameras.end()),
      priors_(cameras, belief_),
      outlines_(cameras.size()),
      first_wander_(belief_.mean.WanderAt(0)),
      wander_size_(static_cast<int>(belief_.mean.values.size()) - first_wander_),
      setting_(cameras, cues),
      equations_(2 * key_size() + setting().shared_size() + first_wander_),
      slots_(SlotsOfKey(false)) {
  Forget();
}

// Keys take the slots at the two ends in turn.
KeySlots Problem::SlotsOfKey(bool is_at_end) const {
  const int moment = is_at_end ? static_cast<int>(equations_.size()) - key_size() : 0;
  return {.moment = moment,
          .hips = moment + MomentAt::kSize,
          .wander = moment + MomentAt::kSize + KeySlots::kPlacementSize,
          .shared = key_size(),
          .corrections = key_size() + setting().shared_size(),
          .first_wander = first_wander_};
}

// In the order of Chain::OpenSlots().
FewSlots Problem::SlotsBetween(const KeySlots& before, const KeySlots& after) const {
  return SlotsOf(
      {{after.moment, MomentAt::kSize}, {after.shared, setting().shared_size()}, {before.moment, MomentAt::kSize}});
}

Corrections Problem::corrections() const {
  Corrections corrections = belief_.mean;
  corrections.values << equations_.values.segment(slots_.corrections, first_wander_),
      equations_.values.segment(slots_.wander, wander_size_);
  corrections.values[Corrections::kScale] = 0;
  return corrections;
}

Placement Problem::hips() const {
  return {equations_.values.segment<3>(slots_.hips), equations_.values[slots_.hips + 3]};
}

void Problem::SetKey(const Moment& moment, const Corrections& corrections) {
  equations_.values.segment<MomentAt::kSize>(slots_.moment) = moment.values;
  equations_.values.segment(slots_.corrections, first_wander_) = corrections.values.head(first_wander_);
  equations_.values.segment(slots_.wander, wander_size_) = corrections.values.tail(wander_size_);
}

void Problem::Reshape() {
  body_.Reshape(corrections());
  for (OutlineTerm& outline : outlines_) outline.SetBody(body_);
}

void Problem::Forget() {
  equations_.values.setZero();
  for (OutlineTerm& outline : outlines_) outline.Forget();
  fit_shifts_.setZero(belief_.mean.values.size());
  Start({}, belief_.mean);
  Solve();
}

void Problem::Start(const Moment& first, const Corrections& corrections) {
  equations_.Clear();
  views_ = epoch_views_ = 0;
  SetKey(first, corrections);
  Reshape();
  AddStart({slots_.moment}, first.roughness, equations_);
  AddSensorWander(nullptr, 0);
}

void Problem::Leap(const Moment& first) {
  Conditional forgotten;
  equations_.Eliminate(slots_.moment, MomentAt::kSize + KeySlots::kPlacementSize, forgotten);
  equations_.values.segment<MomentAt::kSize>(slots_.moment) = first.values;
  AddStart({slots_.moment}, first.roughness, equations_);
}

void Problem::AddSensorWander(const KeySlots* before, double dt_s) {
  constexpr double kNoWanderRad = 1e-7;
  for (int index = 0; index < wander_size_; ++index) {
    const int slot = slots_.wander + index;
    if (!setting().cues.mounting || before == nullptr) {
      const double level_rad = SensorWander(index % 3, 0, equations_.values[slot]).level_rad;
      equations_.AddPrior(slot, 0, setting().cues.mounting ? level_rad : kNoWanderRad);
      continue;
    }
    const int slot_before = before->wander + index;
    const double estimate_rad = std::max(std::abs(equations_.values[slot_before]), std::abs(equations_.values[slot]));
    AddTerm(equations_, SensorWander(index % 3, dt_s, estimate_rad), Block<1>{slot_before}, Block<1>{slot});
  }
}

void Problem::AddMountingBelief(Equations& equations, int first_correction_slot) const {
  const int first = belief_.mean.MountingAt(0);
  AddBelief(belief_, first, first_wander_ - first, first_correction_slot + first, Firmness(epoch_views_), equations);
}

Chain Problem::Sweep(std::span<const Moment> stretch, std::vector<Conditional>& conditionals) const {
  Chain chain(setting_, true);
  chain.Start(stretch.front(), equations_.values.segment(slots_.shared, setting_.shared_size()));
  chain.Sweep(stretch, conditionals);
  return chain;
}

Problem::Step Problem::Advance(std::span<const Moment> stretch, const Chain& swept, const Corrections& corrections,
                               double kept) {
  if (kept < 1) equations_.Fade(kept);
  views_ *= kept;
  epoch_views_ *= kept;
  const KeySlots before = std::exchange(slots_, SlotsOfKey(slots_.moment == 0));
  SetKey(stretch.back(), corrections);
  equations_.Include(swept.equations(), swept.OpenSlots(), SlotsBetween(before, slots_));

  const bool begins_epoch = stretch.back().sample.begins_epoch;
  const auto add_dt = [](double sum, const Moment& moment) { return sum + moment.sample.dt_s; };
  AddSensorWander(begins_epoch ? nullptr : &before, std::accumulate(stretch.begin() + 1, stretch.end(), 0.0, add_dt));
  Step step;
  equations_.Eliminate(before.moment, key_size(), step.key);
  if (begins_epoch) {
    const int first = belief_.mean.MountingAt(0);
    AddMountingBelief(equations_, slots_.corrections);
    equations_.Eliminate(slots_.Of(first), first_wander_ - first, step.mountings.emplace());
    epoch_views_ = 0;
  }
  return step;
}

void Problem::AddView(const View& view, double reach_m) {
  equations_.values.segment<KeySlots::kPlacementSize>(slots_.hips) << view.hips.centre, view.hips.heading_rad;
  const Corrections at = corrections();
  const Viewpoint& viewpoint = setting().viewpoints[view.camera];
  Linkage linkage(body_, at, view, viewpoint, slots_, equations_.values);
  outlines_[view.camera].Add(linkage, view.move.Of(cameras_[view.camera]), reach_m, equations_);
  FindFitShifts(view.hips.centre - viewpoint.position);
  AddViewDepth(linkage, viewpoint, equations_);
  if (setting().cues.floor) AddFloor(linkage, viewpoint, estimate_, equations_);
  const double count = view.weight * (view.is_crossed ? kNoise.crossed_view_count : 1);
  views_ += count;
  epoch_views_ += count;
}

// While the outline is all that is said of the view's placement.
void Problem::FindFitShifts(const Eigen::Vector3d& sight) {
  const auto column = [&](int slot) {
    return Eigen::Vector4d::NullaryExpr([&](int row) { return equations_.Entry(slots_.hips + row, slot); }).eval();
  };
  Eigen::Matrix4d own;
  for (int index = 0; index < KeySlots::kPlacementSize; ++index) own.col(index) = column(slots_.hips + index);
  const Eigen::Vector4d share_by_push = own.inverse().leftCols<3>() * sight / sight.squaredNorm();
  for (int index = 0; index < fit_shifts_.size(); ++index)
    fit_shifts_[index] = -share_by_push.dot(column(slots_.Of(index)));
}

const Gaussian& Problem::Solve(bool with_covariance) {
  // The few unknowns come last, so that the choice among their priors is cheap.
  const int many = first_wander_ + key_size() - MomentAt::kSize;
  const auto slots = SlotsOf<Eigen::VectorXi>({{slots_.corrections, first_wander_},
                                               {slots_.hips, many - first_wander_},
                                               {slots_.moment, MomentAt::kSize},
                                               {slots_.shared, setting().shared_size()}});
  const auto packed_slots = SlotsOf<Eigen::VectorXi>({{0, slots.size()}});
  Equations packed(slots.size());
  packed.Include(equations_, slots, packed_slots);
  AddBelief(belief_, 0, belief_.mean.MountingAt(0), 0, Firmness(views_), packed);
  AddMountingBelief(packed, 0);
  height_.Add(0, Firmness(views_), packed);
  Conditional rest;
  packed.Eliminate(0, many, rest);
  evidence_ = packed.Extract(packed_slots.tail(slots.size() - many));
  priors_.Solve(evidence_.first, evidence_.second, estimate_);

  const Eigen::Index few = estimate_.mean.size();
  packed.values.tail(few) = estimate_.mean;
  rest.Recover(packed.values);
  // A wild mask must not teach a body that nobody has.
  constexpr double kMostSigmas = 5;
  const auto mean = belief_.mean.values.head(first_wander_), sigmas = belief_.sigmas.head(first_wander_);
  auto solved = packed.values.head(first_wander_);
  solved = solved.cwiseMax(mean - kMostSigmas * sigmas).cwiseMin(mean + kMostSigmas * sigmas);
  equations_.values(slots) = packed.values;
  Reshape();

  covariance_.resize(0, 0);
  if (!with_covariance) return estimate_;
  Eigen::MatrixXd covariance(packed.size(), packed.size());
  covariance.bottomRightCorner(few, few) = estimate_.covariance;
  rest.Recover(covariance);
  covariance_.setZero(equations_.size(), equations_.size());
  covariance_(slots, slots) = covariance;
  return estimate_;
}

std::pair<Eigen::VectorXd, Eigen::MatrixXd> Problem::StepBack(const Step& step) {
  for (const Conditional* conditional : {step.mountings ? &*step.mountings : nullptr, &step.key}) {
    if (conditional != nullptr) conditional->Recover(equations_.values);
    if (conditional != nullptr && covariance_.size() > 0) conditional->Recover(covariance_);
  }
  const KeySlots after = std::exchange(slots_, SlotsOfKey(slots_.moment == 0));
  const FewSlots open = SlotsBetween(slots_, after);
  return {equations_.values(open), covariance_.size() > 0 ? covariance_(open, open).eval() : covariance_};
}

void Problem::HoldPlace() {
  for (const int slot : {slots_.moment + MomentAt::kCentre, slots_.moment + MomentAt::kCentre + 2})
    equations_.AddPrior(slot, equations_.values[slot], kNoise.hips_m);
}

void Problem::Recalibrate(const Eigen::VectorXd& changes) {
  for (int camera = 0; camera < std::ssize(cameras_); ++camera)
    cameras_[camera] = cameras_[camera].Changed(changes.segment<CameraAt::kSize>(camera * CameraAt::kSize));
  setting_ = TermSetting(cameras_, setting_.cues);
  priors_.Recalibrate(changes);
  equations_.values.segment(slots_.shared + CameraInShared(0), changes.size()) -= changes;
  estimate_.mean.tail(changes.size()) -= changes;
  evidence_.second -= evidence_.first.rightCols(changes.size()) * changes;
}

CameraPath Problem::Estimated(int camera, const CameraPath& path) const {
  const int first = Gaussian::CameraSlot(camera);
  CameraPath estimated = path.Changed(estimate_.mean.segment<CameraAt::kSize>(first));
  if (path.camera.covariance)
    estimated.camera.covariance = estimate_.covariance.block<CameraAt::kDelay, CameraAt::kDelay>(first, first);
  return estimated;
}

Eigen::VectorXd Problem::Sigmas() const {
  Eigen::VectorXd variances = Firmness(views_) * covariance_.diagonal().segment(slots_.corrections, first_wander_);
  variances[Corrections::kScale] = covariance_.diagonal()[slots_.shared + ActorAt::kScale];
  return variances.cwiseSqrt();
}

}  // namespace driftless
