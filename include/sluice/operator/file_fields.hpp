#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>

#include <sluice/execution/morsel.hpp>
#include <sluice/execution/worker_context.hpp>
#include <sluice/operation/parameters.hpp>
#include <sluice/operation/prepared.hpp>
#include <sluice/operator/scan.hpp>
#include <sluice/operator/streaming.hpp>
#include <sluice/pipe/filter.hpp>
#include <sluice/schema/field.hpp>
#include <sluice/schema/row.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/scheme/partition.hpp>
#include <sluice/support/arena.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/flat_tuple.hpp>
#include <sluice/support/padded_vector.hpp>

// The fields that a row gets from the path of its file.
namespace sluice::detail {

/// Their values for each input that is read. It skips a file whose values fail one of the
/// `Filters`.
template <class Partitions, class FileName, class... Filters>
class file_fields_table;

template <class... Partitions, class... FileName, class... Filters>
class file_fields_table<columns<Partitions...>, columns<FileName...>, Filters...> final
    : public input_selector {
 public:
  using values = row<Partitions..., FileName...>;

  file_fields_table(flat_tuple<Filters const*...> const& filters, partition_layout const& layout)
      : filters_(filters), layout_(layout) {}

  bool select(input const& file, [[maybe_unused]] worker_context& context) override {
    values const parsed = parse(file.name);
    bool const is_selected = [&]<std::size_t... I>(std::index_sequence<I...>) {
      return (may_pass(*get_at<I>(filters_), parsed, context) && ...);
    }(std::index_sequence_for<Filters...>{});
    if (!is_selected) return false;
    files.push_back(parsed);
    return true;
  }

  padded_vector<values> files;

 private:
  values parse(std::string const& path) {
    try {
      using partitions = columns<Partitions...>;
      [[maybe_unused]] auto const texts = read_partition_texts(path, partitions::names, layout_);
      return values{std::in_place,
                    parse_partition_value<Partitions>(
                        texts[field_index<partitions, Partitions::name>], text_)...,
                    typename FileName::type(text_.copy(path))...};
    } catch (error const&) {
      rethrow_at(path, {path});
    }
  }

  /// A filter that throws skips no file. It will throw again, for a record.
  template <class Arguments, class F>
  static bool may_pass(filter_stage<Arguments, F> const& filter, values const& parsed,
                       worker_context& context) try {
    bool passes = false;
    prepared<F> predicate(filter.function, context);
    function_parameters<F, typename values::schema_type, Arguments>::apply(
        parsed, [&](auto const&... arguments) { passes = (*predicate)(arguments...); });
    return passes;
  } catch (...) {
    return true;
  }

  flat_tuple<Filters const*...> filters_;
  partition_layout const& layout_;
  arena text_;
};

/// Adds the `Fields` of each row's file.
template <class Fields>
struct file_fields_stage : pipeable {
  template <class In>
  static constexpr concat<In, Fields> output(In /*in*/) {
    return {};
  }
  template <class In, class Live>
  using input = only<In, Live>;
  static constexpr bool preserves(std::string_view /*name*/) { return true; }

  [[nodiscard]] auto get_state() const { return std::tie(); }
  static std::string name() { return "add the fields of each file"; }

  padded_vector<row_of<Fields>> const* files;
};

template <class Fields, class In, class Live>
class kernel<file_fields_stage<Fields>, In, Live> {
 public:
  using reads = fields<>;

  kernel(file_fields_stage<Fields> const& stage, worker_context& /*context*/)
      : files_(*stage.files) {}
  void begin_morsel(morsel_id morsel) { file_ = files_.data() + morsel.input; }
  [[gnu::always_inline]] void operator()(row<> /*none*/, auto const& push) const { push(*file_); }
  void finish() {}

 private:
  padded_vector<row_of<Fields>> const& files_;
  row_of<Fields> const* file_ = nullptr;
};

}  // namespace sluice::detail
