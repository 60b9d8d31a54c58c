#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <curl/curl.h>
#include <exception>
#include <memory>
#include <mutex>
#include <new>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <sluice/support/ascii.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/file_descriptor.hpp>
#include <sluice/support/interruptible_waits.hpp>
#include <sluice/tap/remote/environment.hpp>
#include <sluice/tap/remote/http_messages.hpp>

// HTTP on libcurl, with timeouts. TLS is verified, as libcurl does by default.

namespace sluice::detail {

/// Any thread may send. Connections are kept for later requests.
class http_client {
 public:
  /// `ca_bundle` is a file of certificates to trust in place of the system's.
  explicit http_client(std::string ca_bundle = {}) : ca_bundle_(std::move(ca_bundle)) {
    static CURLcode const started = ::curl_global_init(CURL_GLOBAL_DEFAULT);
    if (started != CURLE_OK)
      fail<io_error>("cannot start libcurl: {}", ::curl_easy_strerror(started));
  }

  http_response send(http_request const& request) {
    transfer state{request, timeout_};
    handle easy = take_handle();
    std::unique_ptr<curl_slist, void (*)(curl_slist*)> headers(nullptr, ::curl_slist_free_all);
    for (auto const& header : request.headers) {
      headers.reset(::curl_slist_append(headers.release(), header.c_str()));
      if (!headers) throw std::bad_alloc();
    }
    configure(easy.get(), state, headers.get());
    CURLcode const outcome = ::curl_easy_perform(easy.get());
    if (state.thrown) std::rethrow_exception(state.thrown);
    describe(easy.get(), outcome, url_parts(request.url).authority, state.response);
    std::scoped_lock const lock(mutex_);
    idle_.push_back(std::move(easy));
    return std::move(state.response);
  }

 private:
  using handle = std::unique_ptr<CURL, void (*)(CURL*)>;

  struct transfer {
    http_request const& request;
    std::chrono::seconds timeout;
    http_response response{};
    std::uint64_t sent = 0;
    curl_off_t moved = 0;
    std::chrono::steady_clock::time_point last_moved = std::chrono::steady_clock::now();
    std::exception_ptr thrown{};

    [[nodiscard]] std::uint64_t size() const {
      return request.file != nullptr ? request.file_bytes : request.text.size();
    }

    /// No exception may cross libcurl.
    static std::size_t call_guarded(transfer* self, std::size_t abort_code, auto work) try {
      return work();
    } catch (...) {
      self->thrown = std::current_exception();
      return abort_code;
    }

    static std::size_t read_body(char* to, std::size_t /*one*/, std::size_t max_count,
                                 transfer* self) {
      return call_guarded(self, CURL_READFUNC_ABORT, [&] {
        std::size_t const count = std::min<std::uint64_t>(max_count, self->size() - self->sent);
        if (self->request.file != nullptr) {
          self->request.file->read_at(self->request.file_offset + self->sent, to, count);
        } else {
          self->request.text.copy(to, count, self->sent);
        }
        self->sent += count;
        return count;
      });
    }

    static int rewind(transfer* self, curl_off_t offset, int /*from_start*/) {
      self->sent = static_cast<std::uint64_t>(offset);
      return CURL_SEEKFUNC_OK;
    }

    static std::size_t write_body(char const* from, std::size_t /*one*/, std::size_t count,
                                  transfer* self) {
      return call_guarded(self, 0, [&] {
        return self->response.body.append(from, count).size() <=
                       std::max<std::uint64_t>(self->request.max_response_bytes, 1 << 16)
                   ? count
                   : 0;
      });
    }

    /// A slow transfer may go on, but not one that has stalled, or whose run has been aborted.
    static int check_progress(transfer* self, curl_off_t /*to_get*/, curl_off_t got,
                              curl_off_t /*to_put*/, curl_off_t put) {
      auto const now = std::chrono::steady_clock::now();
      if (std::exchange(self->moved, got + put) != got + put) self->last_moved = now;
      return now - self->last_moved > self->timeout || interruptible_waits::must_end();
    }
  };

  handle take_handle() {
    std::scoped_lock const lock(mutex_);
    if (idle_.empty()) idle_.emplace_back(::curl_easy_init(), ::curl_easy_cleanup);
    handle easy = std::move(idle_.back());
    idle_.pop_back();
    if (!easy) throw std::bad_alloc();
    ::curl_easy_reset(easy.get());
    return easy;
  }

  void configure(CURL* easy, transfer& state, curl_slist const* headers) const {
    auto const set = [easy](CURLoption option, auto value) {
      if (CURLcode const code = ::curl_easy_setopt(easy, option, value); code != CURLE_OK) {
        fail<io_error>("libcurl rejects its option {}: {}", static_cast<int>(option),
                       ::curl_easy_strerror(code));
      }
    };
    std::string const& method = state.request.method;
    set(CURLOPT_URL, state.request.url.c_str());
    set(CURLOPT_PROTOCOLS_STR, "http,https");
    set(CURLOPT_PATH_AS_IS, 1L);
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_HTTPHEADER, headers);
    set(CURLOPT_CUSTOMREQUEST, method.c_str());
    if (method == "HEAD") set(CURLOPT_NOBODY, 1L);
    if (method == "PUT" || method == "POST") {
      set(CURLOPT_UPLOAD, 1L);
      set(CURLOPT_INFILESIZE_LARGE, static_cast<curl_off_t>(state.size()));
    }
    set(CURLOPT_BUFFERSIZE, 256L << 10);
    set(CURLOPT_READFUNCTION, transfer::read_body);
    set(CURLOPT_SEEKFUNCTION, transfer::rewind);
    set(CURLOPT_WRITEFUNCTION, transfer::write_body);
    set(CURLOPT_XFERINFOFUNCTION, transfer::check_progress);
    for (CURLoption const data :
         {CURLOPT_READDATA, CURLOPT_SEEKDATA, CURLOPT_WRITEDATA, CURLOPT_XFERINFODATA})
      set(data, &state);
    set(CURLOPT_NOPROGRESS, 0L);
    set(CURLOPT_CONNECTTIMEOUT, std::min<long>(10, timeout_.count()));
    if (!ca_bundle_.empty()) set(CURLOPT_CAINFO, ca_bundle_.c_str());
    if (!state.request.uses_spnego) return;
    if ((::curl_version_info(CURLVERSION_NOW)->features & CURL_VERSION_SPNEGO) == 0)
      fail<io_error>("the server requires Kerberos, and this libcurl was built without GSS-API");
    set(CURLOPT_HTTPAUTH, CURLAUTH_NEGOTIATE);
    set(CURLOPT_USERPWD, ":");  // libcurl authenticates only if it has a user, even an empty one.
  }

  /// Returns whether the server at `authority` has responded to this process, now or before.
  static bool record_contact(std::string const& authority, bool has_responded) {
    static std::mutex mutex;
    static std::set<std::string> known_servers;
    std::scoped_lock const lock(mutex);
    if (has_responded) known_servers.insert(authority);
    return known_servers.contains(authority);
  }

  static void describe_failure(CURLcode outcome, std::string const& authority,
                               http_response& response) {
    response.status = 0;
    response.failure = outcome == CURLE_ABORTED_BY_CALLBACK
                           ? "the server stopped responding (see SLUICE_REMOTE_TIMEOUT)"
                           : format_message("{} ({})", ::curl_easy_strerror(outcome),
                                            authority.substr(authority.rfind('@') + 1));
    response.is_failure_permanent =
        outcome == CURLE_UNSUPPORTED_PROTOCOL || outcome == CURLE_URL_MALFORMAT ||
        outcome == CURLE_PEER_FAILED_VERIFICATION || outcome == CURLE_SSL_CACERT_BADFILE ||
        outcome == CURLE_WRITE_ERROR || outcome == CURLE_AUTH_ERROR;
  }

  static void describe(CURL* easy, CURLcode outcome, std::string const& authority,
                       http_response& response) {
    long request_bytes = 0;
    ::curl_easy_getinfo(easy, CURLINFO_REQUEST_SIZE, &request_bytes);
    ::curl_easy_getinfo(easy, CURLINFO_RESPONSE_CODE, &response.status);
    response.was_sent = request_bytes != 0;
    response.is_server_unknown = !record_contact(authority, response.status != 0);
    if (outcome != CURLE_OK) {
      describe_failure(outcome, authority, response);
      return;
    }
    curl_off_t length = 0;
    char const* redirect = nullptr;
    ::curl_easy_getinfo(easy, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &length);
    ::curl_easy_getinfo(easy, CURLINFO_REDIRECT_URL, &redirect);
    response.length = static_cast<std::uint64_t>(length);
    if (redirect != nullptr) response.redirect = redirect;
    for (curl_header* header = ::curl_easy_nextheader(easy, CURLH_HEADER, -1, nullptr);
         header != nullptr; header = ::curl_easy_nextheader(easy, CURLH_HEADER, -1, header)) {
      std::string name = header->name;
      std::transform(name.begin(), name.end(), name.begin(), lower);
      response.headers[name] = header->value;
    }
  }

  std::string ca_bundle_;
  std::chrono::seconds timeout_ = read_remote_timeout();
  std::mutex mutex_;
  std::vector<handle> idle_;
};

}  // namespace sluice::detail
