#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include <sluice/support/assert.hpp>
#include <sluice/support/error.hpp>
#include <sluice/tap/remote/file_upload.hpp>
#include <sluice/tap/remote/remote_source.hpp>
#include <sluice/tap/remote/store.hpp>
#include <sluice/tap/sink_mode_checks.hpp>
#include <sluice/tap/tap.hpp>

namespace sluice::detail {

class remote_file_output final : public remote_output {
 public:
  remote_file_output(std::shared_ptr<remote_store> store, std::string uri, sink_mode mode,
                     output_request request)
      : remote_output(std::move(store), std::move(uri), mode, std::move(request)) {
    auto const existing = store_->find(uri_);
    check_existing_sink(uri_, existing.has_value(), mode);
    if (!existing && !store_->list(uri_ + '/', false).empty()) fail_sink_is_directory(uri_);
    if (mode == sink_mode::update) {
      if (existing && existing->size > 0)
        request_.joint(make_remote_input(store_, *existing));  // To fail before any work.
      upload_ = start_file(get_records_uri(), {});
    } else {
      upload_ = start_file(uri_, {.must_be_new = mode == sink_mode::keep});
      upload_->write(request_.header);
    }
  }

  void write(std::string_view /*partition*/, std::string_view records) override {
    upload_->write(records);
  }
  void commit_file(std::string_view /*partition*/, input const& file) override {
    upload_->append_file(to_remote_file(file), source_use::move);
  }
  void finish() override { upload_->finish(); }

  void prepare() override {
    if (mode_ == sink_mode::keep && store_->find(uri_)) fail_sink_exists(uri_);
    if (mode_ != sink_mode::update) return;
    if (!upload_->commit()) fail_sink_exists(uri_);
    joined_ = upload_joined();
  }

  /// There are no locks, so an update that loses a race starts again from the winner's file.
  void commit() override {
    if (mode_ != sink_mode::update) {
      if (!upload_->commit()) fail_sink_exists(uri_);
      return;
    }
    SLUICE_ASSERT(joined_ != nullptr);
    while (!joined_->commit()) joined_ = upload_joined();
  }

 private:
  /// Where the new records wait until they are added.
  std::string get_records_uri() { return get_staging_directory() + "records"; }

  /// Uploads the file as it will be with the new records, without committing it.
  std::unique_ptr<file_upload> upload_joined() {
    while (attempt_count_++ < 20) {
      auto const existing = store_->find(uri_);
      bool const adds = existing && existing->size > 0;
      bool const is_appended = adds && store_->can_append(uri_, get_records_uri());
      auto joined = start_file(uri_, {!existing, existing, is_appended});
      std::size_t swap_size = 0;
      try {
        if (adds && !is_appended) joined->append_file(*existing, source_use::copy);
        joined->write(adds ? request_.joint(make_remote_input(store_, *existing))
                           : request_.header);
        if (adds) swap_size = request_.get_swap_size(make_remote_input(store_, *existing));
      } catch (file_changed const&) {
        continue;
      }
      auto const added = store_->find(get_records_uri());
      if (!added) fail<io_error>("cannot update {}: its staging directory has been removed", uri_);
      // An attempt that may be lost must not use the records up.
      if (swap_size != 0) {
        copy_swapped(make_remote_input(store_, *added), 0, swap_size,
                     [&](std::string_view bytes) { joined->write(bytes); });
      } else {
        joined->append_file(*added, is_appended ? source_use::move : source_use::copy);
      }
      joined->finish();
      return joined;
    }
    fail<io_error>("cannot update {}: other jobs keep changing it", uri_);
  }

  std::unique_ptr<file_upload> upload_;
  std::unique_ptr<file_upload> joined_;
  int attempt_count_ = 0;
};

}  // namespace sluice::detail
