#pragma once

#include <cstddef>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <sluice/execution/morsel.hpp>
#include <sluice/execution/run_context.hpp>
#include <sluice/execution/worker_context.hpp>
#include <sluice/scheme/input_splitter.hpp>
#include <sluice/scheme/text/framing.hpp>
#include <sluice/scheme/text/record_loop.hpp>
#include <sluice/scheme/text/text_files.hpp>
#include <sluice/tap/tap.hpp>

namespace sluice::detail {

/// The source operator for text. Each worker has a copy of the `Parser`, which turns morsels into
/// rows and says how files are framed.
template <class Parser>
class text_scan {
  /// A reference, where the parser holds one.
  using framing = decltype(std::declval<Parser const&>().framing());

 public:
  text_scan(std::vector<input> const& inputs, std::string const& encoding, Parser parser,
            run_context& run)
      : parser_(std::move(parser)),
        framing_(parser_.framing()),
        files_(inputs, encoding, framing_, run) {}

  [[nodiscard]] std::size_t get_max_workers() const { return files_.get_max_workers(); }
  static constexpr bool is_splittable = true;
  [[nodiscard]] input_splitter get_splitter() const { return files_.get_splitter(); }

  class reader {
   public:
    reader(text_scan& scan, worker_context& context)
        : parser_(scan.parser_), morsels_(scan.files_, context) {}

    bool claim(morsel_id& id) { return morsels_.claim(id); }

    template <class Push>
    void read(Push& push) {
      morsels_.read([&](record_loop& records, line_framing const& of_file) {
        parser_.read(records, static_cast<std::decay_t<framing> const&>(of_file), push);
      });
    }

    void finish() {}

   private:
    Parser parser_;
    text_files::reader morsels_;
  };

 private:
  Parser parser_;
  framing framing_;
  text_files files_;
};

}  // namespace sluice::detail
