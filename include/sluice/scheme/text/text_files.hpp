#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include <sluice/execution/morsel.hpp>
#include <sluice/execution/run_context.hpp>
#include <sluice/execution/worker_context.hpp>
#include <sluice/scheme/input_splitter.hpp>
#include <sluice/scheme/text/framing.hpp>
#include <sluice/scheme/text/record_loop.hpp>
#include <sluice/support/function_ref.hpp>
#include <sluice/support/text_buffer.hpp>
#include <sluice/tap/tap.hpp>

namespace sluice::detail {

class text_file;

/// Hands out the morsels of a source's files.
class text_files {
 public:
  /// It keeps referring to `framing`.
  text_files(std::vector<input> const& inputs, std::string_view encoding,
             line_framing const& framing, run_context& run);
  text_files(text_files const&) = delete;
  text_files& operator=(text_files const&) = delete;
  ~text_files();

  [[nodiscard]] std::size_t get_max_workers() const;

  /// Splits of plain lines get a boundary scan only for a trap, which needs their line numbers.
  [[nodiscard]] input_splitter get_splitter() const;

  /// One worker's morsels.
  class reader {
   public:
    reader(text_files& files, worker_context& context);
    reader(reader const&) = delete;
    reader& operator=(reader const&) = delete;
    ~reader();

    bool claim(morsel_id& id);

    /// Gives `parse` the morsel that was claimed, and its file's framing.
    void read(function_ref<void(record_loop&, line_framing const&)> parse);

   private:
    static void release(text_morsel const& morsel) {
      if (morsel.mapping != nullptr) morsel.mapping->release(morsel.text);
    }

    text_files& files_;
    record_loop records_;
    std::shared_ptr<text_file> file_;
    std::uint32_t min_file_index_ = 0;
    text_buffer storage_;
  };

 private:
  struct open_file {
    std::uint32_t number;
    std::shared_ptr<text_file> text;
  };

  /// A worker joins the others on a large file. It takes a small file or a stream for itself while
  /// any is left, since only one can read that at a time. It never goes back to a file below
  /// `min_file_index`, which keeps its morsels in input order.
  std::shared_ptr<text_file> next_file(std::uint32_t& min_file_index);

  std::vector<input> inputs_;
  std::string encoding_;
  line_framing const& framing_;
  run_context& run_;
  std::mutex mutex_;
  std::vector<open_file> open_;
  std::uint32_t opened_ = 0;
};

}  // namespace sluice::detail
