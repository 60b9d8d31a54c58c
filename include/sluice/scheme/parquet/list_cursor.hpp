#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <parquet/file_reader.h>
#include <span>
#include <string_view>
#include <utility>

#include <sluice/scheme/columnar/columnar_file.hpp>
#include <sluice/scheme/parquet/list_tree.hpp>
#include <sluice/scheme/parquet/slot_reader.hpp>
#include <sluice/support/arena.hpp>
#include <sluice/support/text_buffer.hpp>

namespace sluice::detail {

/// Reads a list or a map as JSON text, for `unnest`. A struct is an object, and a map is an array
/// of objects with a key and a value.
class list_cursor final : public column_cursor {
 public:
  list_cursor(pq::RowGroupReader& group, list_node const& root, std::span<bound_leaf const> leaves)
      : root_(root) {
    for (bound_leaf const& leaf : leaves) leaves_.emplace_back(group, leaf);
  }

  std::size_t seek(std::uint64_t row) override {
    target_row_ = row;
    return SIZE_MAX;
  }

  void read(std::size_t row_count, column_batch& batch) override {
    for (; next_row_ < target_row_; ++next_row_) skip_row();
    next_row_ += row_count;
    batch.reset(row_count);
    char* const output = batch.prepare_storage();
    rows_.clear();
    for (std::size_t row = 0; row < row_count; ++row) {
      json_.clear();
      state_ = is_null(root_) ? column_batch::null : column_batch::valid;
      write_node(root_);
      store(output + row * sizeof(std::string_view), rows_.copy(json_.view()));
      if (state_ != column_batch::valid) batch.set_state(row, state_);
    }
  }

 private:
  void skip_row() {
    for (slot_reader& leaf : leaves_) {
      do leaf.advance();
      while (leaf.get_repetition_level() != 0);
    }
  }

  bool is_null(list_node const& node) {
    return leaves_[node.first_leaf].get_definition_level() < node.present_level;
  }

  /// A null or an empty list has one slot in each of its leaves.
  void write_placeholder(list_node const& node, std::string_view text) {
    json_.append(text);
    for (std::size_t leaf = node.first_leaf; leaf < node.end_leaf; ++leaf) leaves_[leaf].advance();
  }

  void write_node(list_node const& node) {
    slot_reader& leaf = leaves_[node.first_leaf];
    if (is_null(node)) {
      write_placeholder(node, "null");
    } else if (node.children.empty()) {
      if (auto const state = leaf.write_value(json_); state != column_batch::valid) state_ = state;
      leaf.advance();
    } else if (!node.is_list) {
      write_object(node);
    } else if (leaf.get_definition_level() == node.present_level) {
      write_placeholder(node, "[]");
    } else {
      write_array(node);
    }
  }

  void write_array(list_node const& list) {
    char separator = '[';
    do {
      json_.push_back(std::exchange(separator, ','));
      write_node(list.children[0]);
    } while (leaves_[list.first_leaf].get_repetition_level() >= list.repetition_level);
    json_.push_back(']');
  }

  void write_object(list_node const& node) {
    for (char separator = '{'; list_node const& member : node.children) {
      json_.push_back(std::exchange(separator, ','));
      json_.append(member.json_name);
      json_.push_back(':');
      write_node(member);
    }
    json_.push_back('}');
  }

  list_node const& root_;
  std::deque<slot_reader> leaves_;
  std::uint64_t next_row_ = 0;
  std::uint64_t target_row_ = 0;
  text_buffer json_;
  column_batch::state state_ = column_batch::valid;  ///< Of the current row.
  arena rows_;
};

}  // namespace sluice::detail
