#include "tracking/perception/network/tflite_file.h"

#include <flatbuffers/flatbuffers.h>

#include <Eigen/Core>
#include <algorithm>
#include <functional>
#include <numeric>

namespace driftless {
namespace {

using flatbuffers::Table;

// Places of fields in the schema's tables.
constexpr int kModelCodes = 1, kModelGraphs = 2, kModelBuffers = 4;
constexpr int kGraphTensors = 0, kGraphInputs = 1, kGraphOutputs = 2, kGraphOperators = 3;
constexpr int kOperatorCode = 0, kOperatorInputs = 1, kOperatorOutputs = 2, kOperatorOptions = 4;
constexpr int kTensorShape = 0, kTensorType = 1, kTensorBuffer = 2, kTensorSparsity = 6;
constexpr int kSparsityDimensions = 2;
constexpr int kDimensionSegments = 3, kDimensionIndices = 5;  // Unions: the field before each gives its type.

constexpr int kHalfType = 1;
constexpr int kInt32Indices = 1, kUint16Indices = 2;

flatbuffers::voffset_t Slot(int field) { return static_cast<flatbuffers::voffset_t>(4 + 2 * field); }

const Table* Child(const Table* table, int field) { return table->GetPointer<const Table*>(Slot(field)); }

const flatbuffers::Vector<flatbuffers::Offset<Table>>& Children(const Table* table, int field) {
  return *table->GetPointer<const flatbuffers::Vector<flatbuffers::Offset<Table>>*>(Slot(field));
}

template <typename Value>
std::span<const Value> Values(const Table* table, int field) {
  const auto* values = table->GetPointer<const flatbuffers::Vector<Value>*>(Slot(field));
  return values != nullptr ? std::span(values->data(), values->size()) : std::span<const Value>();
}

std::vector<int> SparseIndices(const Table* dimension, int field) {
  const auto copy = [](auto values) { return std::vector<int>(values.begin(), values.end()); };
  const Table* indices = Child(dimension, field);
  const int type = dimension->GetField<std::uint8_t>(Slot(field - 1), 0);
  return type == kInt32Indices    ? copy(Values<std::int32_t>(indices, 0))
         : type == kUint16Indices ? copy(Values<std::uint16_t>(indices, 0))
                                  : copy(Values<std::uint8_t>(indices, 0));
}

}  // namespace

int TfliteFile::Operator::IntOption(int field) const { return options->GetField<std::int32_t>(Slot(field), 0); }

int TfliteFile::Operator::ByteOption(int field) const {
  return options != nullptr ? options->GetField<std::uint8_t>(Slot(field), 0) : 0;
}

TfliteFile::TfliteFile(std::span<const std::uint8_t> bytes)
    : model_(flatbuffers::GetRoot<Table>(bytes.data())), graph_(Children(model_, kModelGraphs).Get(0)) {
  for (const Table* entry : Children(graph_, kGraphOperators)) {
    const Table* code = Children(model_, kModelCodes).Get(entry->GetField<std::uint32_t>(Slot(kOperatorCode), 0));
    const std::span inputs = Values<std::int32_t>(entry, kOperatorInputs);
    operators_.push_back({static_cast<Code>(code->GetField<std::uint8_t>(Slot(0), 0)),
                          {inputs.begin(), inputs.end()},
                          Values<std::int32_t>(entry, kOperatorOutputs).front(),
                          Child(entry, kOperatorOptions)});
  }
}

int TfliteFile::input() const { return Values<std::int32_t>(graph_, kGraphInputs).front(); }

int TfliteFile::Output(int index) const { return Values<std::int32_t>(graph_, kGraphOutputs)[index]; }

const Table* TfliteFile::Tensor(int tensor) const { return Children(graph_, kGraphTensors).Get(tensor); }

std::vector<std::size_t> TfliteFile::ShapeOf(int tensor) const {
  const std::span shape = Values<std::int32_t>(Tensor(tensor), kTensorShape);
  return {shape.begin(), shape.end()};
}

std::size_t TfliteFile::SizeOf(int tensor) const {
  const std::vector<std::size_t> shape = ShapeOf(tensor);
  return std::reduce(shape.begin(), shape.end(), std::size_t{1}, std::multiplies());
}

const TfliteFile::Operator* TfliteFile::MakerOf(int tensor) const {
  const auto maker = std::ranges::find(operators_, tensor, &Operator::output);
  return maker != operators_.end() ? &*maker : nullptr;
}

bool TfliteFile::IsWeights(int tensor) const {
  const Operator* maker = MakerOf(tensor);
  return maker != nullptr ? maker->code == Code::kDequantize || maker->code == Code::kDensify : tensor != input();
}

std::span<const std::uint8_t> TfliteFile::BytesOf(int tensor) const {
  const auto buffer = Tensor(tensor)->GetField<std::uint32_t>(Slot(kTensorBuffer), 0);
  return Values<std::uint8_t>(Children(model_, kModelBuffers).Get(buffer), 0);
}

std::span<const std::int32_t> TfliteFile::IntegersOf(int tensor) const {
  return {reinterpret_cast<const std::int32_t*>(BytesOf(tensor).data()), SizeOf(tensor)};
}

std::vector<float> TfliteFile::WeightsOf(int tensor) const {
  if (const Operator* maker = MakerOf(tensor)) return WeightsOf(maker->inputs.front());
  const auto read = [bytes = BytesOf(tensor)]<typename Number>(Number) {
    const auto* first = reinterpret_cast<const Number*>(bytes.data());
    const std::span numbers(first, bytes.size() / sizeof(Number));
    return std::vector<float>(numbers.begin(), numbers.end());
  };
  std::vector<float> stored =
      Tensor(tensor)->GetField<std::uint8_t>(Slot(kTensorType), 0) == kHalfType ? read(Eigen::half()) : read(float());
  const Table* sparsity = Child(Tensor(tensor), kTensorSparsity);
  if (sparsity == nullptr) return stored;

  // Compressed rows: only the last dimension is sparse.
  const Table* last = *Children(sparsity, kSparsityDimensions).rbegin();
  const std::vector<int> starts = SparseIndices(last, kDimensionSegments);
  const std::vector<int> columns = SparseIndices(last, kDimensionIndices);
  const std::size_t width = ShapeOf(tensor).back();
  std::vector<float> dense(SizeOf(tensor));
  for (std::size_t row = 0; row + 1 < starts.size(); ++row) {
    for (int at = starts[row]; at < starts[row + 1]; ++at) dense[row * width + columns[at]] = stored[at];
  }
  return dense;
}

}  // namespace driftless
