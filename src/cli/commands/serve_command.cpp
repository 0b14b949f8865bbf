#include <memory>
#include <mutex>
#include <utility>

#include "base/limits.hpp"
#include "base/spelling.hpp"
#include "base/standard_streams.hpp"
#include "cli/args/shared_flags.hpp"
#include "cli/commands/line_reader.hpp"
#include "cli/commands/serve_request.hpp"
#include "cli/program.hpp"
#include "jobs/failure.hpp"
#include "jobs/serve/dispatcher.hpp"
#include "jobs/serve/request_order.hpp"
#include "spec/json.hpp"

namespace offstage::cli {
namespace {

using Turn = jobs::RequestOrder::Turn;

std::string reply_line(std::string_view id, const jobs::RenderReport& report) {
  spec::Value reply = spec::Value::object({{"ok", report.errors.empty()}});
  if (!report.written.empty()) reply.set("written", spec::Value::array({report.written.begin(), report.written.end()}));
  if (!report.errors.empty()) {
    const Error error = jobs::joined(report.errors);
    reply.set("error", error.what());
    reply.set("status", static_cast<int>(error.fault()));
    reply.set("errors", diagnostics_json(error.diagnostics()));
  }
  if (!report.warnings.empty()) reply.set("warnings", diagnostics_json(report.warnings));
  return fmt::format("{{\"id\":{},{}\n", id, spec::write_json(reply).substr(1));
}

/// A pipe would hold a worker for ever, or swallow the requests that follow.
void refuse_streams(const jobs::RenderRequest& request, const ReadRoot& root) {
  for (const std::filesystem::path& path : request.inputs) {
    if (!is_standard_stream(path)) root.require(path);
    if (can_be_read_only_once(path)) {
      throw bad_input("a request's scene must be a file, or an object in the request").at({.file = input_label(path)});
    }
  }
}

class Server {
 public:
  Server(const Arguments& arguments, Session& session)
      : encoding_(read_encoding(arguments)),
        is_strict_(arguments.has("--strict")),
        loader_(session.loader(arguments)),
        dispatcher_(session.workers(arguments, Workload::batch)) {}

  void serve() {
    LineReader lines(limits::request_bytes + 1);
    while (std::optional<std::string> line = lines.next()) {
      if (line->size() <= limits::request_bytes && trimmed(*line).empty()) continue;
      dispatcher_.submit([this, line = std::move(*line), turn = std::make_shared<Turn>(order_)](jobs::Workers& own) {
        answer(line, *turn, own);
      });
    }
    dispatcher_.finish();
  }

 private:
  void answer(std::string_view line, Turn& turn, jobs::Workers& own) {
    ServeRequest request = parse_request(line);
    jobs::RenderReport report;
    if (request.error) report.errors.push_back(*request.error);
    if (request.render) report = draw(std::move(*request.render), turn, own);
    const std::string reply = reply_line(request.id, report);
    const std::lock_guard lock(output_mutex_);
    write_standard_output(as_bytes(reply));
  }

  jobs::RenderReport draw(jobs::RenderRequest request, Turn& turn, jobs::Workers& own) {
    request.encoding = encoding_;
    request.is_strict = is_strict_;
    try {
      jobs::Loader loader(loader_, request.inputs.empty() ? "." : request.inputs.front());
      refuse_streams(request, loader.library().root());
      return turn.render(std::move(request), loader, own);
    } catch (...) {
      return {.errors = {jobs::current_error()}};
    }
  }

  image::EncodeOptions encoding_;
  bool is_strict_;
  jobs::Loader& loader_;
  jobs::RequestOrder order_;
  std::mutex output_mutex_;
  jobs::Dispatcher dispatcher_;  ///< Last, as its jobs use the rest.
};

void run_serve(const Arguments& arguments, Session& session) {
  Server server(arguments, session);
  session.reply().as_json = false;  // From here on, each line of output answers a request.
  server.serve();
}

}  // namespace

Command serve_command() {
  return {.name = "serve",
          .summary = "Answer JSON requests, one a line, from standard input, with the renderer and caches kept warm",
          .flags = flags_of({{jobs_flag()}, reading_flags(), encoding_flags(), renderer_flags()}),
          .examples = {{R"(Answer lines such as {"id": 1, "scene": "card.json", "output": "a.png", "set": {"n": 7}})",
                        "offstage serve --jobs 2"}},
          .run = run_serve};
}

}  // namespace offstage::cli
