#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include <sluice/exchange/records.hpp>
#include <sluice/execution/worker_context.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/support/text_buffer.hpp>

// An exchange of serialized rows under serialized keys. Joins and unions use it for what they hold
// back, so that none of that code is compiled for each row type.
namespace sluice::detail {

class run_store;

/// Records of one key come out by `order`, and one worker's ties in the order of their appending.
using byte_record = stored_row<schema<field<"order", std::uint64_t>, "bytes">, false>;

/// Keys that fit a word take less memory, and are quicker to sort.
enum class byte_key_kind : std::uint8_t { word, text };

/// One worker's sink into such an exchange.
class byte_run_writer {
 public:
  byte_run_writer(run_store& store, byte_key_kind key_kind, worker_context& context);
  byte_run_writer(byte_run_writer const&) = delete;
  byte_run_writer& operator=(byte_run_writer const&) = delete;
  ~byte_run_writer();

  /// Appends a record of the bytes in `buffer`, and clears that. A key that is text is padded.
  /// For a writer of words, it is the word's eight bytes from the most significant.
  void append(std::uint64_t key, std::uint64_t order);
  void append(std::string_view key, std::uint64_t order);
  void end_morsel();
  void finish();

  text_buffer buffer;

 private:
  struct state;
  std::unique_ptr<state> state_;
};

}  // namespace sluice::detail
