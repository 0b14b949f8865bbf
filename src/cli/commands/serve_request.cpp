#include "cli/commands/serve_request.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <utility>

#include "base/limits.hpp"
#include "base/spelling.hpp"
#include "jobs/failure.hpp"
#include "spec/json.hpp"
#include "spec/reader.hpp"

namespace offstage::cli {
namespace {

constexpr std::array<std::string_view, 7> request_keys{"id", "scene", "output", "frame", "time", "set", "scale"};

/// A number keeps its digits, which may be more than a double holds.
std::string id_of(const spec::Document& line) {
  const spec::Value* const id = line.root.find("id");
  if (id == nullptr) return "null";
  if (!id->is_number()) return spec::write_json(*id);
  const std::string_view rest = std::string_view(line.text).substr(id->offset());
  return std::string(rest.substr(0, rest.find_first_not_of("0123456789+-.eE")));
}

class RequestReader {
 public:
  explicit RequestReader(const spec::Document& line) : line_(line), reader_(line) {}

  jobs::RenderRequest read() {
    if (!line_.root.is_object()) {
      reader_.fail_expecting(line_.root, R"(an object with "scene" and "output")");
      reader_.give_up();
    }
    check_keys();
    jobs::RenderRequest request{.output = read_output()};
    request.frames = read_frames().value_or(jobs::default_frames(request.output));
    read_scene(request);
    if (const spec::Value* const values = line_.root.find("set")) {
      if (!values->is_object()) reader_.fail_expecting(*values, "an object of names and values");
      request.variables.values.push_back(part(*values));
    }
    const auto is_positive = [](double number) { return number > 0; };
    request.view.scale = number("scale", is_positive, "a number above 0").value_or(1);
    reader_.finish();
    return request;
  }

 private:
  /// Messages about it point into the line.
  spec::Document part(const spec::Value& value) const { return {line_.name, line_.text, value}; }

  void check_keys() {
    std::array<bool, request_keys.size()> seen{};
    for (const spec::Member& member : line_.root.members()) {
      const auto index = static_cast<std::size_t>(std::ranges::find(request_keys, member.key) - request_keys.begin());
      if (index == request_keys.size()) {
        const std::string hint = spelling_hint(member.key, request_keys);
        reader_.fail_at(member.offset,
                        "unknown key" + (hint.empty() ? "; expected " + alternatives(request_keys) : hint));
        // A line of a million wrong keys must not get a million messages.
        if (constexpr std::size_t max_told = 20; reader_.failures() >= max_told) reader_.give_up();
      } else if (std::exchange(seen[index], true)) {
        reader_.fail_at(member.offset, "repeated key");
        reader_.give_up();
      }
    }
  }

  const spec::Value* required(std::string_view key) {
    const spec::Value* const value = line_.root.find(key);
    if (value == nullptr) reader_.fail(line_.root, "{} is missing", in_quotes(key));
    return value;
  }

  static bool is_path(const spec::Value& value) {
    return value.is_string() && !value.string().empty() && value.string().find('\0') == std::string::npos;
  }

  /// After a failure it gives a stand-in, so that the other keys are checked too.
  jobs::OutputPattern read_output() {
    const spec::Value* const output = required("output");
    try {
      if (output != nullptr && is_path(*output)) return jobs::OutputPattern(output->string());
      if (output != nullptr) reader_.fail_expecting(*output, "a file's name");
    } catch (const Error& error) {
      reader_.fail(*output, error);
    }
    return jobs::OutputPattern::stream(image::Format::png);
  }

  void read_scene(jobs::RenderRequest& request) {
    const spec::Value* const scene = required("scene");
    if (scene == nullptr) return;
    if (scene->is_object()) {
      request.inline_scene = std::make_shared<const spec::Document>(part(*scene));
    } else if (is_path(*scene)) {
      request.inputs.emplace_back(scene->string());
    } else {
      reader_.fail_expecting(*scene, "a file's name, or a scene as an object");
    }
  }

  std::optional<double> number(std::string_view key, bool (*fits)(double), std::string_view expected) {
    const spec::Value* const value = line_.root.find(key);
    if (value == nullptr) return std::nullopt;
    if (value->is_number() && fits(value->number())) return value->number();
    reader_.fail_expecting(*value, expected);
    return std::nullopt;
  }

  std::optional<jobs::FrameChoice> read_frames() {
    const auto is_frame = [](double n) { return n >= 0 && n <= limits::frame && n == std::floor(n); };
    const auto frame =
        number("frame", is_frame, fmt::format("a whole number from 0 to the limit of {}", limits::frame));
    const auto time = number("time", [](double seconds) { return seconds >= 0; }, "seconds from 0");
    if (frame && time) reader_.fail(line_.root.place_of("time"), R"(give "frame" or "time", not both)");
    if (frame) return jobs::FrameRange::only(static_cast<std::int64_t>(*frame));
    if (time) return jobs::NearestFrame{*time};
    return std::nullopt;
  }

  const spec::Document& line_;
  spec::Reader reader_;
};

}  // namespace

ServeRequest parse_request(std::string_view line) {
  ServeRequest request;
  try {
    if (line.size() > limits::request_bytes) {
      throw bad_input("the request is longer than the limit of {} bytes; put the scene in a file",
                      limits::request_bytes);
    }
    const spec::Document document = spec::parse_json(as_bytes(line), "request");
    request.id = id_of(document);
    request.render = RequestReader(document).read();
  } catch (...) {
    request.error = jobs::current_error();
  }
  return request;
}

}  // namespace offstage::cli
