#pragma once

#include <utility>

#include <sluice/scheme/text/boundary_scan.hpp>
#include <sluice/scheme/text/text_file.hpp>
#include <sluice/scheme/text/text_files.hpp>
#include <sluice/support/linkage.hpp>
#include <sluice/tap/compression/coding.hpp>

namespace sluice::detail {

SLUICE_INLINE text_files::text_files(std::vector<input> const& inputs, std::string_view encoding,
                                     line_framing const& framing, run_context& run)
    : inputs_(inputs), encoding_(encoding), framing_(framing), run_(run) {
  // Workers decode several files side by side.
  auto const threads_per_file =
      static_cast<unsigned>(run.options().threads / std::max<std::size_t>(inputs.size(), 1));
  for (input& each : inputs_)
    each = decoded(std::move(each), encoding_, &run_.meter(), threads_per_file);
}

SLUICE_DEFAULTED text_files::~text_files() = default;

SLUICE_INLINE std::size_t text_files::get_max_workers() const {
  std::size_t morsels = 0;
  for (auto const& each : inputs_) {
    morsels +=
        each.size ? *each.size / get_morsel_bytes(0, run_.options()) + 1 : run_.options().threads;
  }
  return morsels;
}

SLUICE_INLINE input_splitter text_files::get_splitter() const {
  input_splitter splitter{[this](input const& whole) {
    return whole.can_seek && !needs_decoding(whole, encoding_) && framing_.can_split();
  }};
  if (!framing_.spans_lines() && run_.get_trap() == nullptr) return splitter;
  splitter.scan_boundaries = [this](input const& split) {
    text_file text(split, 0, framing_, run_);
    worker_context context{run_};
    record_loop records(context, scanner(run_.options().record_limit));
    return scan_split_boundaries(text, records);
  };
  return splitter;
}

SLUICE_INLINE text_files::reader::reader(text_files& files, worker_context& context)
    : files_(files),
      records_(context, scanner(files.run_.options().record_limit, files.encoding_)) {}

SLUICE_DEFAULTED text_files::reader::~reader() = default;

SLUICE_INLINE bool text_files::reader::claim(morsel_id& id) {
  while (!file_ || !file_->claim_morsel(id, records_, storage_)) {
    file_ = files_.next_file(min_file_index_);
    if (!file_) return false;
  }
  return true;
}

SLUICE_INLINE void text_files::reader::read(
    function_ref<void(record_loop&, line_framing const&)> parse) {
  text_morsel const& morsel = records_.morsel();
  try {
    parse(records_, file_->framing());
    if (!morsel.footer.empty()) file_->framing().read_footer(records_);
  } catch (...) {
    release(morsel);  // A file that changed explains any error.
    throw;
  }
  release(morsel);
  if (!needs_decoding(*morsel.origin, files_.encoding_))
    files_.run_.meter().add(morsel.text.size());
}

inline std::shared_ptr<text_file> text_files::next_file(std::uint32_t& min_file_index) {
  std::scoped_lock const lock(mutex_);
  std::erase_if(open_, [](open_file const& each) { return each.text->is_finished(); });
  for (auto const& [number, text] : open_) {
    bool const is_large = inputs_[number].size > run_.options().piece_bytes;
    if (number >= min_file_index && (is_large || opened_ == inputs_.size())) {
      min_file_index = number + 1;
      return text;
    }
  }
  if (opened_ == inputs_.size()) return nullptr;
  auto text = std::make_shared<text_file>(inputs_[opened_], opened_, framing_, run_);
  open_.push_back({opened_, text});
  min_file_index = ++opened_;
  return text;
}

}  // namespace sluice::detail
