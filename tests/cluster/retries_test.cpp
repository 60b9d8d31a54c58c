#include "cluster/scripted_server.hpp"

using namespace sluice;
using namespace testing;

TEST_CASE("delays double from 0.1 s to 15 s, less up to half for jitter") {
  using namespace std::chrono_literals;
  detail::retry_policy const policy;
  CHECK(policy.get_delay(0, 1) == 100ms);
  CHECK(policy.get_delay(0, 0) == 50ms);
  CHECK(policy.get_delay(7, 1) == 12800ms);
  CHECK(policy.get_delay(100, 1) == 15s);
  with_variable const retry_time("SLUICE_REMOTE_RETRY_TIME", "soon");
  CHECK_THAT(get_error([] { return detail::retry_policy(); }),
             contains("SLUICE_REMOTE_RETRY_TIME must be a number of seconds"));
}

TEST_CASE("retries outlast a series of SlowDowns, errors and dropped connections") {
  with_variable const retry_time("SLUICE_REMOTE_RETRY_TIME", "10");
  std::vector script(5, scripted_s3::make_error(503, "SlowDown"));
  script.insert(script.end(), {{0}, {500}, {429}, scripted_s3::make_page()});
  scripted_s3 const server(script);
  CHECK(detail::open_store("s3://b/")->list("s3://b/", false).empty());
  CHECK(server.get_requests().size() == script.size());
}

TEST_CASE("a request that must not be repeated is retried only if the server has refused it") {
  scripted_s3 const server({{503}, {500}, {200}});
  CHECK(detail::s3_bucket("b").send({"POST", "k"}, {}, detail::repeatable::no).status == 500);
}

TEST_CASE("a server that has never responded is given up on long before the retry time") {
  with_variable const retry_time("SLUICE_REMOTE_RETRY_TIME", "999999");
  loopback_socket const closed;
  CHECK_THAT(get_listing_error("webhdfs://" + closed.get_authority() + "/in"),
             contains("connect") && contains("(" + closed.get_authority() + ")"));
}

TEST_CASE("cancelling a job ends its retries") {
  with_variable const retry_time("SLUICE_REMOTE_RETRY_TIME", "999999");
  // The listing, a read, the opening of the sink, and the upload of a part.
  std::string const failing = GENERATE("HEAD /b/in", "GET /b/in", "POST /b/out", "PUT /b/out");
  CAPTURE(failing);
  std::stop_source stop;
  scripted_s3 const server([&, failure_count = 0](received_request const& request) mutable {
    if (request.line.starts_with(failing)) {
      if (++failure_count == 2) stop.request_stop();
      return scripted_s3::make_error(503, "SlowDown");
    }
    if (request.line.starts_with("HEAD /b/out")) return scripted_response{404};
    if (request.line.contains("/b/in")) return scripted_response{200, "a\n"};
    if (request.line.starts_with("GET")) return scripted_s3::make_page();
    return scripted_response{
        200,
        "<InitiateMultipartUploadResult><UploadId>7</UploadId></InitiateMultipartUploadResult>"};
  });
  CHECK_THROWS_AS(run(source("s3://b/in"s) | sink("s3://b/out"s), {.stop = stop.get_token()}),
                  cancelled);
  if (failing == "PUT /b/out") CHECK(server.count_requests("DELETE /b/out?uploadId=7") == 1);
}
