#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <map>
#include <utility>

#include "formats/fbx/curve.h"
#include "formats/fbx/record_readers.h"

namespace driftless {
namespace {

FbxRecord Entry70(const std::string& name, FbxValue value) {
  return {"P", {name, std::string(), std::string(), std::string(), std::move(value)}};
}

// Version 7 adds a label after each entry's type.
FbxRecord UpgradedProperties(const FbxRecord& object) {
  FbxRecord properties{"Properties70", {}, ChildOf(object, "Properties60").children};
  for (FbxRecord& entry : properties.children) {
    entry.name = std::string("P");
    if (entry.values.size() >= 2) entry.values.emplace(entry.values.begin() + 2, std::string());
  }
  return properties;
}

// Keys are one list of numbers and letters: a time, a value, a letter for what follows, and that one's parameters.
FbxRecord UpgradedCurve(const std::vector<double>& list) {
  std::size_t at = 0;
  const auto next = [&] {
    if (at == list.size()) FailAsDamagedFbx("a curve ends inside a key");
    return list[at++];
  };
  const auto weight = [&] { return static_cast<std::uint32_t>(std::clamp(next(), 0.0, 1.0) * kFullTangentWeight); };
  std::vector<std::int64_t> times;
  std::vector<float> values, tangents;
  std::vector<std::int32_t> flags;
  while (at < list.size()) {
    times.push_back(static_cast<std::int64_t>(std::clamp(next(), -9e18, 9e18)));
    values.push_back(static_cast<float>(next()));
    std::int32_t flag = kLinearKey;
    std::array<float, 4> tangent{};
    if (const double mode = next(); mode == 'C') {
      // Blender's old exporter leaves the letter out.
      const bool has_letter = at < list.size() && (list[at] == 's' || list[at] == 'n');
      flag = kConstantKey | (has_letter && next() == 'n' ? kTakesNextValue : 0);
    } else if (mode == 'U') {
      const double slopes = next();
      const bool has_slopes = slopes == 's' || slopes == 'b';
      flag = kCubicKey | (has_slopes ? kGivenSlopes : 0) | (slopes == 'p' ? kNeverOvershoots : 0);
      for (int index = 0; index < (slopes == 'a' ? 0 : slopes == 't' ? 3 : 2); ++index) tangent[index] = next();
      if (slopes == 'p') next();
      const double weights = slopes == 't' ? 'n' : next();
      const bool has_right = weights == 'a' || weights == 'r', has_left = weights == 'a' || weights == 'l';
      const std::uint32_t right = has_right ? weight() : 0, left = has_left ? weight() : 0;
      flag |= (has_right ? kWeightedStart : 0) | (has_left ? kWeightedEnd : 0);
      tangent[2] = std::bit_cast<float>(right | left << 16);
    } else if (mode != 'L') {
      FailAsDamagedFbx("a key is of an unknown kind");
    }
    flags.push_back(flag);
    tangents.insert(tangents.end(), tangent.begin(), tangent.end());
  }
  // Keys that are alike share their flags and tangents.
  std::vector<std::int32_t> run_flags, run_lengths;
  std::vector<float> run_tangents;
  for (std::size_t key = 0; key < flags.size(); ++key) {
    const auto tangent = tangents.begin() + 4 * key;
    if (key == 0 || flags[key] != flags[key - 1] || !std::equal(tangent, tangent + 4, tangent - 4)) {
      run_flags.push_back(flags[key]);
      run_tangents.insert(run_tangents.end(), tangent, tangent + 4);
      run_lengths.push_back(0);
    }
    ++run_lengths.back();
  }
  return {.children = {{"KeyTime", {std::move(times)}},
                       {"KeyValueFloat", {std::move(values)}},
                       {"KeyAttrFlags", {std::move(run_flags)}},
                       {"KeyAttrDataFloat", {std::move(run_tangents)}},
                       {"KeyAttrRefCount", {std::move(run_lengths)}}}};
}

class Fbx6Upgrade {
 public:
  explicit Fbx6Upgrade(FbxBudget& budget) : budget_(budget) {}

  FbxRecord Of(FbxRecord& old) {
    for (const FbxRecord& model : ChildOf(old, "Objects").children) {
      // Every file has the cameras of MotionBuilder's views.
      if (model.name != "Model" || FbxText(model, 1).starts_with("Camera")) continue;
      ids_.try_emplace(FbxText(model), Add("Model", FbxText(model), {UpgradedProperties(model)}, FbxText(model, 1)));
    }
    for (const FbxRecord& link : ChildOf(old, "Connections").children) {
      if (FbxText(link) == "OO") Connect(IdOf(FbxText(link, 1)), IdOf(FbxText(link, 2)));
    }
    for (FbxRecord& section : old.children) {
      for (FbxRecord& take : section.children) {
        if (section.name == "Takes" && take.name == "Take") AddTake(take);
      }
    }
    FbxRecord root;
    root.children.push_back({"GlobalSettings", {}, {Settings(old)}});
    root.children.push_back(std::move(objects_));
    root.children.push_back(std::move(connections_));
    return root;
  }

 private:
  static FbxRecord Settings(const FbxRecord& old) {
    FbxRecord settings = UpgradedProperties(ChildOf(ChildOf(old, "Objects"), "GlobalSettings"));
    const std::string_view rate = FbxText(ChildOf(ChildOf(ChildOf(old, "Version5"), "Settings"), "FrameRate"));
    double rate_hz = 0;
    std::from_chars(rate.data(), rate.data() + rate.size(), rate_hz);
    // Of two entries of one name, the last counts.
    settings.children.insert(settings.children.begin(), Entry70("CustomFrameRate", rate_hz));
    return settings;
  }

  std::int64_t IdOf(std::string_view name) const { return ids_.contains(name) ? ids_.at(name) : 0; }

  std::int64_t Add(const char* kind, std::string_view name, std::vector<FbxRecord> children,
                   std::string_view object_class = {}) {
    budget_.Spend(8, sizeof(FbxRecord));
    const auto id = static_cast<std::int64_t>(objects_.children.size()) + 1;
    objects_.children.push_back({kind, {id, std::string(name), std::string(object_class)}, std::move(children)});
    return id;
  }

  void Connect(std::int64_t source, std::int64_t destination, const std::string& property = {}) {
    connections_.children.push_back(
        {"C", {std::string(property.empty() ? "OO" : "OP"), source, destination, property}});
  }

  void AddTake(FbxRecord& take) {
    const FbxRecord& span = ChildOf(take, "LocalTime");
    const FbxRecord properties{"Properties70",
                               {},
                               {Entry70("LocalStart", FbxInteger(span, 0).value_or(0)),
                                Entry70("LocalStop", FbxInteger(span, 1).value_or(0))}};
    const std::int64_t stack = Add("AnimationStack", FbxText(take), {properties}),
                       layer = Add("AnimationLayer", "", {});
    Connect(layer, stack);
    for (FbxRecord& model : take.children) {
      const std::int64_t id = IdOf(FbxText(model));
      for (FbxRecord& transform : model.children) {
        if (FbxText(transform) != "Transform") continue;
        for (FbxRecord& channel : transform.children) AddChannel(channel, id, layer);
      }
    }
  }

  void AddChannel(FbxRecord& channel, std::int64_t model, std::int64_t layer) {
    const std::string_view name = FbxText(channel);
    if (name != "T" && name != "R" && name != "S") return;
    const std::int64_t node = Add("AnimationCurveNode", name, {{"Properties70"}});
    Connect(node, layer);
    Connect(node, model, name == "T" ? "Lcl Translation" : name == "R" ? "Lcl Rotation" : "Lcl Scaling");
    for (FbxRecord& axis : channel.children) {
      if (axis.name != "Channel") continue;
      const std::string property = std::string("d|").append(FbxText(axis));
      if (const std::optional<double> value = FbxNumber(ChildOf(axis, "Default")))
        objects_.children[node - 1].children[0].children.push_back(Entry70(property, *value));
      Connect(Add("AnimationCurve", "", UpgradedCurve(FbxArray<double>(ChildOf(axis, "Key"))).children), node,
              property);
      axis.children.clear();  // So that the keys are not held twice.
    }
  }

  FbxBudget& budget_;
  FbxRecord objects_{"Objects"}, connections_{"Connections"};
  std::map<std::string_view, std::int64_t> ids_;
};

}  // namespace

void KeepFbxValues(FbxRecord& record, int version, FbxBudget& budget) {
  constexpr std::size_t kLongestPlainList = 32;
  if (version < kFbxVersion7 && record.values.size() > kLongestPlainList) {
    budget.Spend(record.values.size(), sizeof(double));
    std::vector<double> numbers(record.values.size());
    for (std::size_t index = 0; index < numbers.size(); ++index) numbers[index] = FbxNumber(record, index).value_or(0);
    record.values.clear();
    record.values.emplace_back(std::move(numbers));
  }
  record.values.shrink_to_fit();
  // Its parent's list has room to grow, and the index of objects may get an entry for it.
  budget.Spend(3 * sizeof(FbxRecord) + record.name.size() + record.values.size() * sizeof(FbxValue));
}

FbxRecord UpgradeFbx6(FbxRecord old, FbxBudget& budget) { return Fbx6Upgrade(budget).Of(old); }

}  // namespace driftless
