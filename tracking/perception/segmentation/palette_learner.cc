#include "tracking/perception/segmentation/palette_learner.h"

#include <Eigen/Core>
#include <array>

namespace driftless {
namespace {

using Shares = Eigen::Map<Eigen::ArrayXf>;

constexpr int kBins = kClueCount * Palette::kColors;
constexpr float kKeptOfEarlier = 0.7F;
constexpr float kSurestLogit = 6;

// Shares that every colour is taken to have, by clue, so that one which has never been seen follows the stage.
constexpr float kUnit = 1e-5F;
constexpr std::array<float, kClueCount> kActorPrior = {kUnit, 20 * kUnit, kUnit};
constexpr std::array<float, kClueCount> kSurroundingsPrior = {30 * kUnit, kUnit, 3 * kUnit};
// The network misses hands and feet, which then pass for surroundings.
constexpr float kBenefitOfDoubt = 2;
// Cells of the actor that look like the stage are a loss, but the stage's that pass for the actor are a lie.
constexpr float kCaution = 0.5F;

// Gives a little of each bin to its neighbours, `stride` away.
void Spread(const Eigen::ArrayXf& source, int stride, float part, Eigen::ArrayXf& shares) {
  const Eigen::Index count = source.size() - 2 * stride;
  const float kept = 1 - 2 * part;
  shares.head(stride) = kept * source.head(stride) + part * source.segment(stride, stride);
  shares.segment(stride, count) =
      kept * source.segment(stride, count) + part * (source.head(count) + source.tail(count));
  shares.tail(stride) = kept * source.tail(stride) + part * source.segment(count, stride);
}

void Blend(std::span<const int> cells, std::vector<float>& known) {
  if (cells.empty()) return;
  Eigen::ArrayXf counted = Eigen::ArrayXf::Zero(kBins), shares(kBins);
  for (const int index : cells) counted[index] += 1.0F / static_cast<float>(cells.size());
  // A bin at the end of a row has the next row's first as its neighbour. Those are the purest black and white.
  Spread(counted, 1, 0.2F, shares);
  Spread(shares, Palette::kLumaBins, 0.1F, counted);
  Spread(counted, Palette::kLumaBins * Palette::kChromaBins, 0.1F, shares);
  Shares kept(known.data(), kBins);
  const float weight = kept.sum() > 0 ? kKeptOfEarlier : 0;
  // Keeps what fades from becoming denormal, and slow.
  kept = (weight * kept + (1 - weight) * shares).max(1e-12F);
}

}  // namespace

PaletteLearner::PaletteLearner() : actor_(kBins), surroundings_(kBins) { Learn({}, {}); }

void PaletteLearner::Learn(std::span<const int> on_actor, std::span<const int> beside_actor) {
  Blend(on_actor, actor_);
  Blend(beside_actor, surroundings_);
  const auto of = [](std::vector<float>& shares, int clue) {
    return Shares(&shares[static_cast<std::size_t>(clue) * Palette::kColors], Palette::kColors);
  };
  const auto store = [&](Clue clue, const auto& actor, const auto& surroundings) {
    const auto logits = ((actor + kActorPrior[clue]) / (surroundings + kSurroundingsPrior[clue])).log();
    const Eigen::ArrayXf odds = kOddsPerLogit * logits.max(-kSurestLogit).min(kSurestLogit);
    Eigen::Map<Eigen::Array<std::int8_t, Palette::kColors, 1>>(&palette_->odds[clue * Palette::kColors]) =
        odds.cast<std::int8_t>();
  };
  const auto all_of = [&](std::vector<float>& shares) {
    return of(shares, kLikeStage) + of(shares, kUnlikeStage) + of(shares, kStageUnseen);
  };
  store(kLikeStage, kCaution * of(actor_, kLikeStage), of(surroundings_, kLikeStage));
  store(kUnlikeStage, kBenefitOfDoubt * (of(actor_, kUnlikeStage) + of(actor_, kStageUnseen)),
        of(surroundings_, kUnlikeStage));
  // Where the stage is unknown, colour alone must tell.
  store(kStageUnseen, all_of(actor_), all_of(surroundings_));
}

}  // namespace driftless
