#include "tracking/learning/self_calibrator.h"

#include <Eigen/Cholesky>
#include <algorithm>

namespace driftless {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr std::size_t kMaxViews = 120;
constexpr double kShortestIntervalS = 0.12;
// A view's errors last as long as its pose does.
constexpr double kViewMemoryS = 0.5;
// Wide at first, to draw in limbs that start far off.
constexpr std::array kResidualScalesM = {0.06, 0.05, 0.04, 0.03, 0.025, 0.025};
constexpr double kLeastAgreement = 0.4;
constexpr double kLeastSlack = 0.3;
constexpr double kMostSigmas = 5;
constexpr double kHeightSigmaM = 0.001;

// Part of the model's error is the same in every view, so their evidence has a ceiling.
double ShareOfEvidence(double total_weight) { return 1 / (1 + total_weight / 15); }

// From 1 before any view, and halved by three different poses.
double Inexperience(double total_weight) { return 1 / (1 + total_weight / 3); }

VectorXd SolveLower(const MatrixXd& lower, const VectorXd& right) { return Eigen::LLT<MatrixXd>(lower).solve(right); }

MatrixXd InverseOfLower(const MatrixXd& lower) {
  return Eigen::LLT<MatrixXd>(lower).solve(MatrixXd::Identity(lower.rows(), lower.cols()));
}

}  // namespace

SelfCalibrator::SelfCalibrator(Body body, const Camera& camera, const Belief& belief)
    : body_(std::move(body)), corrections_(belief.mean), lineariser_(camera), belief_(belief) {
  belief_.mean.values[Corrections::kScale] = belief_.sigmas[Corrections::kScale] = 0;
  const Eigen::Index size = belief_.sigmas.size();
  hessian_.setZero(size, size);
  prior_hessian_.setIdentity(size, size);
  right_ = prior_right_ = VectorXd::Zero(size);
  Solve();
  if (belief_.height_m) PinHeight(*belief_.height_m);
}

// The views tell only proportions, so this settles the size of all else.
void SelfCalibrator::PinHeight(double height_m) {
  const double believed_m = body_.HeightM(corrections_);
  Corrections corrections = corrections_;
  VectorXd slopes = VectorXd::Zero(belief_.sigmas.size());
  for (int index = 0; index < corrections.MountingAt(0); ++index) {
    corrections.values[index] += belief_.sigmas[index];
    body_.Reshape(corrections);
    slopes[index] = (body_.HeightM(corrections) - believed_m) / kHeightSigmaM;
    corrections.values[index] -= belief_.sigmas[index];
  }
  prior_hessian_ += slopes * slopes.transpose();
  prior_right_ += slopes * (height_m - believed_m) / kHeightSigmaM;
  Solve();
}

void SelfCalibrator::StartFrom(const Corrections& corrections) {
  corrections_ = corrections;
  body_.Reshape(corrections);
  lineariser_.SetBody(body_);
}

bool SelfCalibrator::Wants(SuitTime time, double agreement) const {
  if (agreement < kLeastAgreement) return false;
  if (entries_.empty()) return true;
  const double span_s = ToSeconds(time - entries_.front().view.time);
  return ToSeconds(time - entries_.back().view.time) >= std::max(kShortestIntervalS, span_s / kMaxViews);
}

void SelfCalibrator::Add(KeyView view, const PosedBody& posed) {
  const int hips = body_.sensor_joints().front();
  view.placement.centre =
      view.placement.StageFromBody() * (posed.suit_from_joint[hips].translation - posed.centre_in_suit);
  const double gap_s = entries_.empty() ? kShortestIntervalS : ToSeconds(view.time - entries_.back().view.time);
  entries_.push_back({std::move(view), std::min(gap_s / kViewMemoryS, 1.0)});
  if (entries_.size() > kMaxViews) ThinOut();
}

// Drops the view whose neighbours are closest, so that the rest stay spread over the take.
void SelfCalibrator::ThinOut() {
  const auto gap_around = [](auto entry) { return entry[1].view.time - entry[-1].view.time; };
  auto crowded = entries_.begin() + 1;
  for (auto entry = crowded; entry + 1 != entries_.end(); ++entry) {
    if (gap_around(entry) < gap_around(crowded)) crowded = entry;
  }
  Count(*crowded, -1);
  entries_.erase(crowded);
}

void SelfCalibrator::Count(const Entry& entry, double sign) {
  if (!entry.equations) return;
  hessian_ += sign * entry.weight * entry.equations->hessian;
  right_ += sign * entry.weight * entry.equations->right;
  total_weight_ += sign * entry.weight;
  for (int part = 0; part < kPartCount; ++part)
    presence_[part] += sign * entry.weight * entry.equations->presence[part];
}

// Where a part that is mostly missing seems present, it has probably been fitted to something else.
std::array<double, kPartCount> SelfCalibrator::PartWeights() const {
  constexpr double kSeldom = 0.2, kMostly = 0.5;
  std::array<double, kPartCount> weights;
  std::ranges::transform(presence_, weights.begin(), [&](double sum) {
    return std::clamp((sum / std::max(total_weight_, 0.1) - kSeldom) / (kMostly - kSeldom), 0.0, 1.0);
  });
  return weights;
}

void SelfCalibrator::Linearise(Entry& entry, double residual_scale_m) {
  Count(entry, -1);
  if (entry.equations) entry.view.placement = entry.equations->Moved(entry.view.placement, corrections().values);
  entry.equations = lineariser_.Linearise(body_, corrections_, entry.view, residual_scale_m, PartWeights());
  entry.linearised_at = ++linearisations_;
  Count(entry, 1);
}

MatrixXd SelfCalibrator::Information() const {
  return prior_hessian_ +
         ShareOfEvidence(total_weight_) * belief_.sigmas.asDiagonal() * hessian_ * belief_.sigmas.asDiagonal();
}

void SelfCalibrator::Solve() {
  const VectorXd pull = right_ - hessian_.selfadjointView<Eigen::Lower>() * belief_.mean.values;
  const VectorXd in_sigmas =
      SolveLower(Information(), prior_right_ + ShareOfEvidence(total_weight_) * belief_.sigmas.cwiseProduct(pull));
  Corrections solved = belief_.mean;
  solved.values += belief_.sigmas.cwiseProduct(in_sigmas.cwiseMax(-kMostSigmas).cwiseMin(kMostSigmas));
  StartFrom(solved);
}

void SelfCalibrator::Improve() {
  const double residual_scale_m =
      std::lerp(kResidualScalesM.back(), kResidualScalesM.front(), Inexperience(total_weight_));
  Linearise(entries_.back(), residual_scale_m);
  if (entries_.size() > 1) Linearise(*std::ranges::min_element(entries_, {}, &Entry::linearised_at), residual_scale_m);
  Solve();
}

void SelfCalibrator::Converge() {
  for (const double residual_scale_m : kResidualScalesM) {
    for (Entry& entry : entries_) Linearise(entry, residual_scale_m);
    Solve();
  }
}

void SelfCalibrator::ForgetViewsSince(SuitTime time) {
  for (; !entries_.empty() && entries_.back().view.time >= time; entries_.pop_back()) Count(entries_.back(), -1);
  Solve();
}

void SelfCalibrator::ForgetViewsBefore(SuitTime time) {
  for (; !entries_.empty() && entries_.front().view.time < time; entries_.erase(entries_.begin()))
    Count(entries_.front(), -1);
}

void SelfCalibrator::BeginEpoch() {
  const Eigen::Index kept = corrections().MountingAt(0);
  const VectorXd in_sigmas = (corrections().values - belief_.mean.values).cwiseQuotient(belief_.sigmas.cwiseMax(1e-12));
  const MatrixXd kept_hessian = InverseOfLower(InverseOfLower(Information()).topLeftCorner(kept, kept));
  prior_hessian_.setIdentity();
  prior_hessian_.topLeftCorner(kept, kept) = kept_hessian;
  prior_right_.setZero();
  prior_right_.head(kept) = kept_hessian * in_sigmas.head(kept);
  ForgetViewsSince(SuitTime::min());
}

VectorXd SelfCalibrator::Sigmas() const {
  return InverseOfLower(Information()).diagonal().cwiseSqrt().cwiseProduct(belief_.sigmas);
}

double SelfCalibrator::Slack() const {
  const bool learns_mounting = belief_.sigmas.tail<1>()[0] > 0;
  return learns_mounting ? std::lerp(kLeastSlack, 1.0, Inexperience(total_weight_)) : 1;
}

}  // namespace driftless
