#include "tracking/estimation/terms/shared_priors.h"

#include <Eigen/Cholesky>

namespace driftless {
namespace {

constexpr double kHeldSigma = 1e-7;

Eigen::MatrixXd UsualCovariance(std::span<const Camera> cameras, const Belief& belief) {
  const int size = SharedSize(static_cast<int>(cameras.size()));
  Eigen::MatrixXd covariance = Eigen::MatrixXd::Zero(size, size);
  covariance(ActorAt::kScale, ActorAt::kScale) = Squared(std::max(belief.sigmas[Corrections::kScale], kHeldSigma));
  covariance(ActorAt::kFloor, ActorAt::kFloor) = Squared(kNoise.floor_level_m);
  for (int camera = 0; camera < std::ssize(cameras); ++camera) {
    const int first = CameraInShared(camera), delay = first + CameraAt::kDelay;
    covariance.block<CameraAt::kDelay, CameraAt::kDelay>(first, first) =
        cameras[camera].covariance.value_or(BoardCovariance());
    covariance(delay, delay) = Squared(camera == 0 ? kHeldSigma : kNoise.clock_delay_s);
  }
  return covariance;
}

template <typename Matrix>
double LogRootOfDeterminant(const Eigen::LLT<Matrix>& cholesky) {
  return cholesky.matrixLLT().diagonal().array().log().sum();
}

}  // namespace

CameraCovariance BoardCovariance() {
  Eigen::Vector<double, CameraAt::kDelay> sigmas;
  sigmas << Eigen::Vector3d::Constant(kNoise.camera_shift_m), Eigen::Vector3d::Constant(kNoise.camera_turn_rad),
      kNoise.camera_zoom_share, kNoise.camera_bulge;
  return sigmas.cwiseAbs2().asDiagonal();
}

SharedPriors::SharedPriors(std::span<const Camera> cameras, const Belief& belief) {
  const Eigen::MatrixXd usual = UsualCovariance(cameras, belief);
  const Eigen::Index size = usual.rows(), of_cameras = size - ActorAt::kSize;
  mean_ = kNoise.usual_floor_level_m * Eigen::VectorXd::Unit(size, ActorAt::kFloor);
  others_ = {Eigen::MatrixXd::Zero(of_cameras, of_cameras), Eigen::VectorXd::Zero(of_cameras)};
  const auto add_case = [&](double odds, const Eigen::VectorXd& further_sigmas) {
    const Eigen::LLT<Eigen::MatrixXd> cholesky(usual + Eigen::MatrixXd(further_sigmas.cwiseAbs2().asDiagonal()));
    cases_.push_back(
        {cholesky.solve(Eigen::MatrixXd::Identity(size, size)), std::log(odds) - LogRootOfDeterminant(cholesky)});
  };
  add_case(1, Eigen::VectorXd::Zero(size));
  if (!belief.height_m)
    add_case(kNoise.wrong_size_odds, kNoise.wrong_size_share * Eigen::VectorXd::Unit(size, ActorAt::kScale));
  for (int camera = 0; camera < std::ssize(cameras); ++camera) {
    // The floor shows only that a camera has been raised. Any other move takes a second camera, and is laid to it.
    Eigen::VectorXd sigmas =
        kNoise.moved_camera_m * Eigen::VectorXd::Unit(size, CameraInShared(camera) + CameraAt::kShift + 1);
    if (camera > 0) {
      sigmas.segment<3>(CameraInShared(camera) + CameraAt::kShift).setConstant(kNoise.moved_camera_m);
      sigmas.segment<3>(CameraInShared(camera) + CameraAt::kTurn).setConstant(kNoise.moved_camera_rad);
    }
    add_case(camera == 0 ? kNoise.moved_camera_odds : kNoise.moved_further_camera_odds, sigmas);
  }
}

void SharedPriors::Recalibrate(const Eigen::VectorXd& changes) { mean_.tail(changes.size()) -= changes; }

void SharedPriors::Solve(const Gaussian::Matrix& information, const Gaussian::Vector& right, Gaussian& estimate) const {
  const Eigen::Index size = right.size(), shared = mean_.size(), of_cameras = others_.right.size();
  std::vector<Gaussian> solved(cases_.size());
  Eigen::ArrayXd weights(cases_.size());
  for (int index = 0; index < weights.size(); ++index) {
    const Case& prior = cases_[index];
    Gaussian::Matrix all = information;
    Gaussian::Vector all_right = right;
    all.bottomRightCorner(shared, shared) += prior.information;
    all.bottomRightCorner(of_cameras, of_cameras) += others_.information;
    all_right.tail(shared) += prior.information * mean_;
    all_right.tail(of_cameras) += others_.right;
    const Eigen::LLT<Gaussian::Matrix> cholesky(all);
    solved[index] = {cholesky.solve(all_right), cholesky.solve(Gaussian::Matrix::Identity(size, size))};
    weights[index] = prior.log_weight - LogRootOfDeterminant(cholesky) +
                     (all_right.dot(solved[index].mean) - mean_.dot(prior.information * mean_)) / 2;
  }
  weights = (weights - weights.maxCoeff()).unaryExpr([](double logarithm) { return std::exp(logarithm); }).eval();
  weights /= weights.sum();
  estimate.mean.setZero(size);
  estimate.covariance.setZero(size, size);
  for (int index = 0; index < weights.size(); ++index) estimate.mean += weights[index] * solved[index].mean;
  for (int index = 0; index < weights.size(); ++index) {
    const Gaussian::Vector away = solved[index].mean - estimate.mean;
    estimate.covariance += weights[index] * (solved[index].covariance + away * away.transpose());
  }
}

CameraEvidence SharedPriors::OfCameras(Gaussian::Matrix information, Gaussian::Vector right) const {
  // The actor's own unknowns are as loose as in any case.
  Eigen::Vector2d loosest = Eigen::Vector2d::Constant(HUGE_VAL);
  for (const Case& prior : cases_) loosest = loosest.cwiseMin(prior.information.diagonal().head<ActorAt::kSize>());
  information.diagonal().segment<ActorAt::kSize>(Gaussian::kActor) += loosest;
  right.segment<ActorAt::kSize>(Gaussian::kActor) += loosest.cwiseProduct(mean_.head<ActorAt::kSize>());
  const Eigen::Index own = Gaussian::CameraSlot(0), size = right.size() - own;
  const Eigen::MatrixXd coupling = information.topRightCorner(own, size);
  const Eigen::MatrixXd gain = Eigen::MatrixXd(information.topLeftCorner(own, own)).llt().solve(coupling).transpose();
  return {information.bottomRightCorner(size, size) - gain * coupling, right.tail(size) - gain * right.head(own)};
}

}  // namespace driftless
