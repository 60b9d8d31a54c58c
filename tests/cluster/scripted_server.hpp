#pragma once

#include <functional>
#include <mutex>
#include <netinet/in.h>
#include <string>
#include <sys/socket.h>
#include <thread>
#include <utility>
#include <vector>

#include "cluster/servers.hpp"

namespace testing {

/// A port on loopback, which refuses connections until `listen` is called.
class loopback_socket {
 public:
  loopback_socket() {
    sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
    auto* const general = reinterpret_cast<sockaddr*>(&address);
    socklen_t size = sizeof address;
    REQUIRE(::bind(get_number(), general, size) == 0);
    REQUIRE(::getsockname(get_number(), general, &size) == 0);
    authority_ = fmt::format("127.0.0.1:{}", ntohs(address.sin_port));
  }

  void listen() const { REQUIRE(::listen(get_number(), 64) == 0); }
  [[nodiscard]] int get_number() const { return socket_.number(); }
  [[nodiscard]] std::string const& get_authority() const { return authority_; }
  [[nodiscard]] std::string get_url() const { return "http://" + authority_; }

 private:
  sluice::detail::file_descriptor socket_{::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0),
                                          "a socket"};
  std::string authority_;
};

struct received_request {
  std::string line;  ///< The method and the target.
  std::string head;  ///< That line and the headers.
  std::string body;

  /// Empty if there is no such header.
  [[nodiscard]] std::string get_header(std::string const& name) const {
    std::size_t const start = head.find("\r\n" + name + ": ");
    if (start == std::string::npos) return "";
    std::string const rest = head.substr(start + name.size() + 4);
    return rest.substr(0, rest.find('\r'));
  }
};

struct scripted_response {
  int status = 200;  ///< 0 closes the connection with no response.
  std::string body{};
  std::string header = "ETag: tag";
};

/// An HTTP server on loopback, for what a real server does too seldom. It serves one request at a
/// time.
class scripted_server : public loopback_socket {
 public:
  using handler = std::function<scripted_response(received_request const&)>;

  explicit scripted_server(handler respond) : respond_(std::move(respond)) {
    listen();
    thread_ = std::jthread([this] {
      while (serve_request()) continue;
    });
  }

  /// Gives these responses in turn, and then repeats the last.
  explicit scripted_server(std::vector<scripted_response> responses)
      : scripted_server(
            [script = std::move(responses), count = std::size_t{0}](auto const&) mutable {
              return script.at(std::min(count++, script.size() - 1));
            }) {}

  scripted_server(scripted_server const&) = delete;
  scripted_server& operator=(scripted_server const&) = delete;
  ~scripted_server() { ::shutdown(get_number(), SHUT_RDWR); }

  [[nodiscard]] std::vector<received_request> get_requests() const {
    std::scoped_lock const lock(mutex_);
    return requests_;
  }

  [[nodiscard]] std::ptrdiff_t count_requests(std::string const& line) const {
    return std::ranges::count(get_requests(), line, &received_request::line);
  }

 private:
  /// Returns false at the end of the stream.
  static bool receive(int client, std::string& text) {
    std::string buffer(1 << 16, ' ');
    auto const count = ::recv(client, buffer.data(), buffer.size(), 0);
    if (count > 0) text.append(buffer, 0, static_cast<std::size_t>(count));
    return count > 0;
  }

  static void transmit(int client, std::string_view text) {
    ::send(client, text.data(), text.size(), MSG_NOSIGNAL);
  }

  static optional<received_request> read_request(int client) {
    std::string text;
    while (!text.contains("\r\n\r\n")) {
      if (!receive(client, text)) return std::nullopt;
    }
    std::size_t const head_size = text.find("\r\n\r\n") + 4;
    received_request request{text.substr(0, text.find(" HTTP/")), text.substr(0, head_size),
                             text.substr(head_size)};
    if (!request.get_header("Expect").empty()) transmit(client, "HTTP/1.1 100 Continue\r\n\r\n");
    std::size_t const body_size = std::stoul('0' + request.get_header("Content-Length"));
    while (request.body.size() < body_size) {
      if (!receive(client, request.body)) return std::nullopt;
    }
    return request;
  }

  /// Returns false once the socket is shut down.
  bool serve_request() {
    sluice::detail::file_descriptor const client(
        ::accept4(get_number(), nullptr, nullptr, SOCK_CLOEXEC), "a client");
    if (client.number() < 0) return false;
    auto const request = read_request(client.number());
    if (!request) return true;
    {
      std::scoped_lock const lock(mutex_);
      requests_.push_back(*request);
    }
    auto const [status, body, header] = respond_(*request);
    if (status != 0)
      transmit(
          client.number(),
          fmt::format("HTTP/1.1 {} x\r\n{}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{}",
                      status, header, body.size(), body));
    return true;
  }

  handler respond_;
  mutable std::mutex mutex_;
  std::vector<received_request> requests_;
  std::jthread thread_;
};

/// A scripted server that is the endpoint of S3 while it lives.
class scripted_s3 : public scripted_server {
 public:
  using scripted_server::scripted_server;

  static scripted_response make_page(
      std::string const& content = "<IsTruncated>false</IsTruncated>") {
    return {200, "<ListBucketResult>" + content + "</ListBucketResult>"};
  }

  static scripted_response make_error(int status, std::string const& code,
                                      std::string const& message = "") {
    return {status,
            fmt::format("<Error><Code>{}</Code><Message>{}</Message></Error>", code, message)};
  }

 private:
  with_variable endpoint_{"AWS_ENDPOINT_URL_S3", get_url()};
};

}  // namespace testing
