#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <sluice/execution/morsel.hpp>
#include <sluice/support/row_error.hpp>

namespace sluice {

/// A record or a row that has an error.
struct trapped_record {
  std::string origin;      ///< A file's name, or else the operator that the row came from.
  std::uint64_t line = 0;  ///< 0 where there is none.
  std::string reason{};
  std::string record{};

  [[nodiscard]] std::string get_location() const;
};

namespace detail {

/// Where a run's trapped records go. It is given those of every morsel, even if there are none.
class record_trap {
 public:
  record_trap() = default;
  record_trap(record_trap const&) = delete;
  record_trap& operator=(record_trap const&) = delete;
  virtual ~record_trap() = default;

  /// Consumes `records`, which are the last of `morsel` if `is_last`.
  virtual void consume(morsel_id morsel, std::vector<trapped_record>& records, bool is_last) = 0;
};

/// Consumes a worker's row errors instead of the trap, so that a later pipeline can raise them.
class error_deferrer {
 public:
  error_deferrer() = default;
  error_deferrer(error_deferrer const&) = delete;
  error_deferrer& operator=(error_deferrer const&) = delete;
  virtual ~error_deferrer() = default;

  virtual void defer(morsel_id morsel, trapped_record const& record, row_error const& cause) = 0;
};

/// An operator that holds a worker's rows back, and must push them before a later row's error is
/// handled.
class buffering_operator {
 public:
  virtual void flush_rows() = 0;

 protected:
  ~buffering_operator() = default;
};

}  // namespace detail
}  // namespace sluice
