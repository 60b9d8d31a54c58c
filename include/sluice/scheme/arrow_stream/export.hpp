#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <sluice/scheme/arrow_stream/formats.hpp>
#include <sluice/scheme/columnar/records.hpp>
#include <sluice/support/padded_vector.hpp>
#include <sluice/support/text_buffer.hpp>

// Records as Arrow's schemas and arrays. Each struct owns its own parts, since a consumer may move
// a child away from its parent.
namespace sluice::detail {

template <class Struct>
struct exported_parts {
  explicit exported_parts(std::size_t child_count = 0) : children(child_count) {
    for (auto& child : children) child_pointers.push_back(&child.value);
  }

  std::vector<arrow_owner<Struct>> children;
  std::vector<Struct*> child_pointers;
};

/// Gives `exported` the ownership of `parts`.
template <class Struct, class Parts>
void hand_over(std::unique_ptr<Parts> parts, Struct& exported) {
  exported.n_children = std::ssize(parts->children);
  exported.children = parts->child_pointers.data();
  exported.private_data = parts.release();
  exported.release = [](Struct* released) {
    delete static_cast<Parts*>(released->private_data);
    released->release = nullptr;
  };
}

struct schema_parts : exported_parts<ArrowSchema> {
  using exported_parts::exported_parts;

  std::string format = "+s";
  std::string name;
};

inline void export_schema(std::vector<column_field> const& fields, ArrowSchema& result) {
  auto const finish = [](std::unique_ptr<schema_parts> parts, bool is_nullable,
                         ArrowSchema& exported) {
    exported = {};
    exported.format = parts->format.c_str();
    exported.name = parts->name.c_str();
    exported.flags = is_nullable ? ARROW_FLAG_NULLABLE : 0;
    hand_over(std::move(parts), exported);
  };
  auto parent = std::make_unique<schema_parts>(fields.size());
  for (std::size_t index = 0; index < fields.size(); ++index) {
    auto child = std::make_unique<schema_parts>();
    child->format = make_arrow_format(fields[index].type);
    child->name = fields[index].name;
    finish(std::move(child), fields[index].is_nullable, parent->children[index].value);
  }
  finish(std::move(parent), false, result);
}

struct array_parts : exported_parts<ArrowArray> {
  using exported_parts::exported_parts;

  padded_vector<std::uint8_t> validity;
  padded_vector<char> values;
  text_buffer text;
  std::array<void const*, 3> buffers{};
};

/// Takes the next field of each record, whose cursors it advances. A null has the value 0.
inline void export_column(column_field const& field, std::span<char const*> records,
                          ArrowArray& result) {
  using enum arrow_format::storage;
  arrow_format const format = parse_arrow_format(make_arrow_format(field.type));
  auto parts = std::make_unique<array_parts>();
  parts->validity.resize(records.size() / 8 + 1);
  std::fill(parts->validity.begin(), parts->validity.end(), 0xFF);
  parts->values.resize((records.size() + 1) * format.width);
  parts->text.prepare(1);
  char* const values = parts->values.data();
  result = {};
  // A store may be wider than a value. The next one, or the padding, takes the rest.
  auto const for_each_value = [&](auto store_value) {
    static constexpr std::array<char, padding> zeros{};
    for (std::size_t row = 0; row < records.size(); ++row) {
      auto const bytes = read_record_field(field, records[row]);
      if (!bytes) {
        parts->validity[row / 8] ^= static_cast<std::uint8_t>(1U << row % 8);
        ++result.null_count;
      }
      store_value(row, bytes.value_or(std::string_view(zeros.data(), 0)));
    }
  };
  if (format.layout == offsets) {
    store(values, std::size_t{0});
    for_each_value([&](std::size_t row, std::string_view bytes) {
      parts->text.append_padded(bytes);
      store(values + 8 * (row + 1), parts->text.size());
    });
  } else if (format.layout == bits) {
    std::fill(parts->values.begin(), parts->values.end(), 0);
    for_each_value([&](std::size_t row, std::string_view bytes) {
      values[row / 8] = static_cast<char>(values[row / 8] | load_count(bytes) << row % 8);
    });
  } else if (format.layout == floats && format.width == 4) {
    for_each_value([&](std::size_t row, std::string_view bytes) {
      store(values + 4 * row, static_cast<float>(load<double>(bytes.data())));
    });
  } else {
    for_each_value([&](std::size_t row, std::string_view bytes) {
      store(values + format.width * row, load_count(bytes));
    });
  }
  parts->buffers = {result.null_count == 0 ? nullptr : parts->validity.data(), values,
                    parts->text.view().data()};
  result.length = std::ssize(records);
  result.n_buffers = format.layout == offsets ? 3 : 2;
  result.buffers = parts->buffers.data();
  hand_over(std::move(parts), result);
}

/// `bytes` is padded, and holds `row_count` records.
inline void export_batch(std::vector<column_field> const& fields, char const* bytes,
                         std::size_t row_count, ArrowArray& result) {
  padded_vector<char const*> records(row_count);
  for (char const*& record : records) {
    record = bytes;
    for (column_field const& field : fields) read_record_field(field, bytes);
  }
  auto parts = std::make_unique<array_parts>(fields.size());
  for (std::size_t index = 0; index < fields.size(); ++index)
    export_column(fields[index], {records.data(), row_count}, parts->children[index].value);
  result = {};
  result.length = static_cast<std::int64_t>(row_count);
  result.n_buffers = 1;
  result.buffers = parts->buffers.data();
  hand_over(std::move(parts), result);
}

}  // namespace sluice::detail
