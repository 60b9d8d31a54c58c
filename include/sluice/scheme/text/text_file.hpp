#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <sluice/execution/morsel.hpp>
#include <sluice/execution/run_context.hpp>
#include <sluice/execution/run_options.hpp>
#include <sluice/execution/serial_time.hpp>
#include <sluice/scheme/text/framing.hpp>
#include <sluice/scheme/text/line_ends.hpp>
#include <sluice/scheme/text/line_feed_source.hpp>
#include <sluice/scheme/text/record_loop.hpp>
#include <sluice/scheme/text/scanner.hpp>
#include <sluice/scheme/text/seeking.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/make_as.hpp>
#include <sluice/support/text_buffer.hpp>
#include <sluice/support/utf8.hpp>
#include <sluice/tap/tap.hpp>

namespace sluice::detail {

/// The size of the morsel at an offset. The first are small, so that a small file is shared evenly
/// too.
inline std::size_t get_morsel_bytes(std::uint64_t offset, run_options const& options) {
  return std::min<std::size_t>(std::max<std::uint64_t>(offset / 8, 128 << 10), options.piece_bytes);
}

/// One input, split into morsels for any number of workers.
class text_file {
 public:
  text_file(input const& origin, std::uint32_t number, line_framing const& framing,
            run_context& run)
      : origin_(origin), next_{number}, framing_(framing.copy()), run_(run) {}

  [[nodiscard]] line_framing const& framing() const { return *framing_; }
  [[nodiscard]] bool is_finished() const { return finished_; }

  /// For a boundary scan, which does not know where records start.
  void split_at_any_line() { splits_at_any_line_ = true; }

  /// Reads the head of the file into its framing. The first claim calls it.
  void open(scanner const& model) {
    source_ = origin_.open();
    whole_ = source_->whole();
    detect_line_ends();
    text_buffer skipped;
    if (peek(byte_order_mark.size(), byte_order_mark.size()).starts_with(byte_order_mark)) {
      advance(byte_order_mark.size(), skipped, {});
    }
    if (framing_->has_head()) skip_head(model, skipped);
    if (origin_.split) narrow_to(*origin_.split);
  }

  /// Takes the next morsel, if there is one. A stream's text is put in `storage`. Sets `id` first,
  /// so that a failure to read has a position in the order of errors.
  bool claim_morsel(morsel_id& id, record_loop& records, text_buffer& storage) {
    std::unique_lock lock(mutex_);
    lookahead const ahead = whole_ ? scan_ahead(lock) : lookahead{};
    if (finished_) return false;
    id = {next_.input, next_.index, false, id.base};
    try {
      serial_time::span const timed(run_.serial());
      if (!source_) open(records.scanning());
      records.morsel() = split_next(ahead, records.scanning(), storage);
    } catch (...) {
      finished_ = true;
      if (whole_) source_->release(whole_->substr(0, 0));  // A file that shrank explains any error.
      throw;
    }
    id.is_last = finished_;
    next_ = id.next();
    return true;
  }

 private:
  static constexpr std::size_t max_footer_bytes = 64 << 20;

  /// What a worker has found in a byte range of a mapped file, before it knows where its morsel
  /// starts.
  struct lookahead {
    std::size_t begin = 0;
    std::size_t end = 0;
    bool is_plain = false;
    std::uint64_t lines = 0;
  };

  /// Reads the next stretch without the lock, and then waits for those before it to be cut. So the
  /// work that is done one morsel at a time does not grow with their size.
  lookahead scan_ahead(std::unique_lock<std::mutex>& lock) {
    std::string_view const whole = whole_.value_or("");
    lookahead scanned{.begin = std::max<std::size_t>(scanned_offset_, offset_)};
    scanned.end =
        std::min(scanned.begin + get_morsel_bytes(scanned.begin, run_.options()), whole.size());
    scanned_offset_ = scanned.end;
    std::uint64_t const ticket = tickets_++;
    lock.unlock();
    std::string_view const text = whole.substr(scanned.begin, scanned.end - scanned.begin);

    scanned.is_plain = framing_->is_plain(text);
    if (counts_lines()) scanned.lines = count_lines(text);
    lock.lock();
    served_changed_.wait(lock, [&] { return served_ == ticket; });
    ++served_;
    served_changed_.notify_all();
    return scanned;
  }

  /// With a trap, errors may be many, and counting each from the top of a mapped file too slow.
  [[nodiscard]] bool counts_lines() const { return !whole_ || run_.get_trap() != nullptr; }

  /// Only the first MiB decides, so that the result does not depend on how the file is split.
  void detect_line_ends() {
    constexpr std::size_t max_probe_bytes = 1 << 20;
    std::optional<bool> has_cr;
    for (std::string_view top; !has_cr;) {
      top = peek(std::clamp<std::size_t>(16 * top.size(), 256, max_probe_bytes), top.size() + 1);
      has_cr =
          framing_->has_cr_line_ends(top, is_rest_of_file(top) || top.size() == max_probe_bytes);
    }
    has_cr_line_ends_ = *has_cr;
    if (!has_cr_line_ends_) return;
    source_ =
        make_as<byte_source, line_feed_source>(std::move(source_), std::string(pending_.view()));
    whole_.reset();
    pending_.clear();
    drained_ = false;
  }

  void skip_head(scanner const& model, text_buffer& skipped) {
    std::optional<file_head> head;
    for (std::string_view text; !head;) {
      text = peek(std::max<std::size_t>(4 * text.size(), 32 << 10), text.size() + 1);
      head = framing_->read_head({&origin_, text, offset_}, is_rest_of_file(text), model);
    }
    advance(head->bytes, skipped, {});
    if (!origin_.split || origin_.split->begin == 0) run_.add_counts(head->counts);
  }

  /// A file that cannot be split goes whole to its first split.
  void narrow_to(input_split split) {
    if (!framing_->can_split()) {
      if (split.begin == 0) return;
      split.begin = split.end = origin_.size.value_or(0);
    }
    std::uint64_t const begin = std::max(offset_, find_line_start(*source_, split.begin));
    std::uint64_t const end = std::max(begin, find_line_start(*source_, split.end));
    if (begin > offset_) {
      lines_ = split.lines_before.value_or(0);
      uncounted_ = split.lines_before ? 0 : begin;
      if (whole_) line_above_ = get_last_line_tail(whole_->substr(0, begin));
    }
    offset_ = begin;
    if (whole_) {
      whole_ = whole_->substr(0, end);
    } else {
      source_->seek(begin, end);
      pending_.clear();
      drained_ = false;
    }
  }

  text_morsel split_next(lookahead const& ahead, scanner const& model, text_buffer& storage) {
    bool is_scanned = ahead.begin >= offset_ && ahead.end > ahead.begin;
    std::size_t requested_bytes =
        is_scanned ? ahead.end - offset_ : get_morsel_bytes(offset_, run_.options());
    for (std::string_view text;;
         requested_bytes = std::max(requested_bytes, 2 * text.size()), is_scanned = false) {
      text = peek(requested_bytes, text.size() + 1);
      bool reaches_end = is_rest_of_file(text);
      bool const is_lines =
          splits_at_any_line_ || (is_scanned && ahead.is_plain &&
                                  framing_->is_plain(text.substr(0, ahead.begin - offset_)));
      std::size_t size = reaches_end ? text.size() : get_whole_size(text, is_lines);
      if (auto const end = framing_->find_end(text.substr(0, size), model)) {
        text = text.substr(0, size = *end);
        reaches_end = true;
      }
      // A record past the limit ends the file here, and the scanner rejects it.
      bool const is_too_long = size == 0 && text.size() > run_.options().record_limit;
      std::size_t const body_size = get_body_size(text.substr(0, size), reaches_end);
      finished_ = reaches_end || is_too_long;
      if (finished_ || body_size != 0) {
        text_morsel morsel =
            advance(finished_ ? text.size() : body_size, storage, is_scanned ? ahead : lookahead{});
        morsel.line_above = std::exchange(line_above_, get_last_line_tail(morsel.text));
        if (reaches_end) mark_as_last(morsel, body_size);
        return morsel;
      }
      if (text.size() > run_.options().record_limit + max_footer_bytes)
        fail<io_error>(
            "{}: the footer from byte {}, with the lines after it, is longer than {} bytes",
            origin_.name, offset_, max_footer_bytes);
    }
  }

  /// `text` is the result of the last `peek`.
  [[nodiscard]] bool is_rest_of_file(std::string_view text) const {
    return whole_ ? offset_ + text.size() == whole_->size()
                  : drained_ && text.size() == pending_.size();
  }

  [[nodiscard]] std::size_t get_whole_size(std::string_view text, bool is_lines) const {
    return is_lines ? get_whole_lines_size(text) : framing_->get_whole_records_size(text);
  }

  [[nodiscard]] bool has_end_of_file() const {
    return !splits_at_any_line_ && (!origin_.split || origin_.split->end >= origin_.size);
  }

  void mark_as_last(text_morsel& morsel, std::size_t footer_offset) const {
    morsel.is_last = has_end_of_file();
    morsel.footer = morsel.text.substr(footer_offset);
    morsel.text = morsel.text.substr(0, footer_offset);
  }

  /// The size of `text` without its footer or, unless it `is_last`, what the next morsel must have.
  [[nodiscard]] std::size_t get_body_size(std::string_view text, bool is_last) const {
    if (!has_end_of_file()) return text.size();
    return is_last ? framing_->find_footer(text) : framing_->find_trailer(text);
  }

  /// The next `requested_bytes` bytes, or fewer at the end. From a slow pipe it gives what has come
  /// in a short time, once that is `min_bytes`, so that a `limit` need not wait for more.
  std::string_view peek(std::size_t requested_bytes, std::size_t min_bytes) {
    if (whole_) return whole_->substr(offset_, requested_bytes);
    auto const deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(50);
    while (pending_.size() < requested_bytes && !drained_) {
      if (pending_.size() >= min_bytes && !source_->wait_for_bytes(deadline)) break;
      constexpr std::size_t first_read = 64 << 10;  // A small file needs no large buffer.
      std::size_t const max_count =
          std::min(requested_bytes - pending_.size(), std::max(first_read, pending_.size()));
      char* const to = pending_.prepare(max_count);
      std::size_t const count = source_->read(to, max_count);
      pending_.extend_to(to + count);
      drained_ = count == 0;
    }
    return pending_.view().substr(0, requested_bytes);
  }

  text_morsel advance(std::size_t size, text_buffer& storage, lookahead const& ahead) {
    std::uint64_t const offset = std::exchange(offset_, offset_ + size);
    if (whole_) {
      std::string_view const text = whole_->substr(offset, size);
      if (!counts_lines()) return {&origin_, text, offset, 0, whole_->data(), source_.get()};
      auto const lines_between = [this](std::size_t from, std::size_t to) {
        return count_lines(whole_->substr(from, to - from));
      };
      std::uint64_t const lines = ahead.end == 0
                                      ? count_lines(text)
                                      : lines_between(offset, ahead.begin) + ahead.lines -
                                            lines_between(offset_, ahead.end);
      return {&origin_,    text,         offset, std::exchange(lines_, lines_ + lines),
              text.data(), source_.get()};
    }
    std::swap(storage, pending_);
    pending_.clear();
    pending_.append(storage.view().substr(size));
    std::string_view const text = storage.view().substr(0, size);
    return {&origin_,    text,    offset,     std::exchange(lines_, lines_ + count_lines(text)),
            text.data(), nullptr, uncounted_, has_cr_line_ends_};
  }

  input const& origin_;
  morsel_id next_;
  std::unique_ptr<line_framing> framing_;
  run_context& run_;

  std::mutex mutex_;
  bool splits_at_any_line_ = false;
  bool has_cr_line_ends_ = false;
  std::atomic<bool> finished_ = false;
  std::unique_ptr<byte_source> source_;
  std::optional<std::string_view> whole_;
  std::uint64_t offset_ = 0;
  std::uint64_t lines_ = 0;
  std::uint64_t uncounted_ = 0;
  std::string line_above_;
  // For a mapped file:
  std::size_t scanned_offset_ = 0;
  std::uint64_t tickets_ = 0;
  std::uint64_t served_ = 0;
  std::condition_variable served_changed_;

  // For a stream:
  text_buffer pending_;
  bool drained_ = false;
};

}  // namespace sluice::detail
