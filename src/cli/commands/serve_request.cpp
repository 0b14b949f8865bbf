#include "cli/commands/serve_request.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <set>
#include <span>
#include <utility>

#include "base/limits.hpp"
#include "base/strings/data_uri.hpp"
#include "base/strings/spelling.hpp"
#include "cli/args/output_flags.hpp"
#include "cli/args/shared_flags.hpp"
#include "cli/args/tolerance_flags.hpp"
#include "image/svg/svg.hpp"
#include "image/svg/svg_source.hpp"
#include "jobs/failure.hpp"
#include "spec/json.hpp"
#include "spec/reader.hpp"

namespace offstage::cli {
namespace {

constexpr auto draw_keys =
    std::to_array<std::string_view>({"id", "command", "scene", "output", "format", "frame", "time", "set", "scale",
                                     "size", "fit", "quality", "matte", "lossless"});
constexpr auto diff_keys =
    std::to_array<std::string_view>({"id", "command", "expected", "actual", "max_delta", "max_pixels", "max_ratio",
                                     "preset", "threshold", "ignore", "mask"});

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

  void read(ServeRequest& request, const image::EncodeOptions& encoding) {
    if (!line_.root.is_object()) {
      reader_.fail_expecting(line_.root, R"(an object with "scene", and "output" or "format")");
      reader_.give_up();
    }
    constexpr auto commands = std::to_array<std::string_view>({"render", "diff"});
    if (choice("command", commands) == "diff") {
      DiffRequest diff = read_diff();
      reader_.finish();
      request.diff = std::move(diff);
    } else {
      DrawRequest draw = read_draw(encoding);
      draw.warnings = reader_.finish();
      request.draw = std::move(draw);
    }
  }

 private:
  DrawRequest read_draw(const image::EncodeOptions& encoding) {
    check_keys(draw_keys);
    DrawRequest draw{{.output = read_output(), .encoding = read_own_encoding(encoding)}};
    jobs::RenderRequest& request = draw.render;
    request.frames = read_frames().value_or(
        request.output.format() == image::Format::rgba ? jobs::UsualFrame{} : jobs::default_frames(request.output));
    warn_of_idle_keys(request);
    read_scene(draw);
    read_thumbnail(request);
    if (const spec::Value* const values = line_.root.find("set")) {
      if (!values->is_object()) reader_.fail_expecting(*values, "an object of names and values");
      request.variables.values.push_back(part("set"));
    }
    const auto is_positive = [](double number) { return number > 0; };
    request.view.scale = number("scale", is_positive, "a number above 0").value_or(1);
    return draw;
  }

  DiffRequest read_diff() {
    check_keys(diff_keys);
    DiffRequest diff;
    const auto read_side = [&](std::string_view key, std::filesystem::path& path, std::optional<Bytes>& bytes) {
      const spec::Value* const side = required(key);
      if (side == nullptr) return;
      if (!is_path(*side)) return reader_.fail_expecting(*side, "a file's name, or a data: URI");
      if (is_data_uri(side->string())) bytes = upload_in(*side);
      path = is_data_uri(side->string()) ? std::string(key) : side->string();
    };
    read_side("expected", diff.pair.expected, diff.pair.expected_bytes);
    read_side("actual", diff.pair.actual, diff.pair.actual_bytes);
    if (const spec::Value* const mask = line_.root.find("mask")) {
      const bool is_name = is_path(*mask) && !is_data_uri(mask->string());
      is_name ? void(diff.mask = mask->string()) : reader_.fail(*mask, "a mask must be a file's name");
    }

    const std::vector<Flag> flags = tolerance_flags();
    Arguments::Values given;
    for (const Flag& flag : flags) {
      std::string key(flag.name.substr(2));
      std::ranges::replace(key, '-', '_');
      if (key == "mask" || line_.root.find(key) == nullptr) continue;
      if (!flag.choices.empty() && !choice(key, flag.choices)) continue;
      if (const auto alone = as_flag(key, flag.name, read_tolerance)) given[flag.name] = alone->all(flag.name);
    }
    diff.tolerance = read_tolerance({{}, std::move(given)});
    return diff;
  }

  /// A key's value as the flag would be given, if `read` takes that. A list of lists repeats the flag.
  template <class Read>
  std::optional<Arguments> as_flag(std::string_view key, std::string_view flag, const Read& read) {
    const spec::Value* const value = line_.root.find(key);
    if (value == nullptr) return std::nullopt;
    const auto word_of = [&](const spec::Value& part) {
      if (part.is_string()) return part.string();
      std::string word;
      for (const spec::Value& item : part.items())
        word += (word.empty() ? "" : key == "size" ? "x" : ",") + spec::write_json(item);
      return word.empty() ? spec::write_json(part) : word;
    };
    std::vector<std::string> words;
    for (const spec::Value& part : key == "ignore" && value->is_array() ? value->items() : std::span(value, 1))
      words.push_back(word_of(part));
    try {
      Arguments arguments({}, {{flag, std::move(words)}});
      read(arguments);
      return arguments;
    } catch (const Error& error) {
      const std::string_view message = error.diagnostics().front().message;
      reader_.fail(*value, "{}",
                   message.substr(std::min(message.find_first_not_of(": ", flag.size()), message.size())));
      return std::nullopt;
    }
  }

  std::optional<std::string_view> choice(std::string_view key, std::span<const std::string_view> choices) {
    const spec::Value* const value = line_.root.find(key);
    if (value == nullptr) return std::nullopt;
    if (value->is_string() && std::ranges::count(choices, value->string()) > 0) return value->string();
    reader_.fail_expecting(*value, alternatives(choices));
    return std::nullopt;
  }

  image::EncodeOptions read_own_encoding(image::EncodeOptions encoding) {
    if (const auto given = as_flag("quality", "--quality", read_encoding))
      encoding.quality = read_encoding(*given).quality;
    if (const auto given = as_flag("matte", "--matte", read_encoding)) encoding.matte = read_encoding(*given).matte;
    if (const spec::Value* const lossless = line_.root.find("lossless")) {
      if (!lossless->is_boolean()) reader_.fail_expecting(*lossless, "true or false");
      encoding.is_lossless = lossless->is_boolean() && lossless->boolean();
    }
    return encoding;
  }

  /// The server's own flags are defaults, which not every request need use.
  void warn_of_idle_keys(const jobs::RenderRequest& request) {
    for (const std::string_view key : {"quality", "lossless"}) {
      const spec::Value* const value = line_.root.find(key);
      if (value == nullptr || (value->is_boolean() && !value->boolean())) continue;
      if (const auto cause = why_idle(fmt::format("--{}", key), request.output.format(), request.encoding.is_lossless))
        reader_.warn(*value, "it " + *cause);
    }
  }

  void read_thumbnail(jobs::RenderRequest& request) {
    constexpr auto fits = std::to_array<std::string_view>({"contain", "cover"});
    const image::Fit fit = choice("fit", fits) == "cover" ? image::Fit::cover : image::Fit::contain;
    if (const auto given = as_flag("size", "--size", read_open_sizes))
      request.thumbnails = {{read_open_sizes(*given).front(), fit}};
    const bool has_size = line_.root.find("size") != nullptr;
    if (const spec::Value* const idle = line_.root.find(has_size ? "scale" : "fit"))
      reader_.fail(*idle, R"(a thumbnail takes "size" and "fit", and any other picture "scale")");
  }

  /// It may be a stranger's, so an SVG among them is shown no file.
  std::optional<Bytes> upload_in(const spec::Value& uri) {
    try {
      Bytes file = from_data_uri(uri.string());
      if (!image::is_svg(file)) return file;
      const image::Svg alone(file, [](const std::filesystem::path&) -> std::shared_ptr<const Bytes> {
        throw bad_input("an SVG in a request cannot refer to a file");
      });
      return file;
    } catch (const Error& error) {
      if (error.fault() == Fault::machine) throw;
      reader_.fail(uri, error);
      return std::nullopt;
    }
  }

  /// Messages about it point into the line.
  spec::Document part(std::string_view key) const {
    return {line_.name, line_.text, line_.root.place_of(key), {}, fmt::format("/{}", key)};
  }

  void check_keys(std::span<const std::string_view> request_keys) {
    std::set<std::size_t> seen;
    for (const spec::Member& member : line_.root.members()) {
      const auto index = static_cast<std::size_t>(std::ranges::find(request_keys, member.key) - request_keys.begin());
      if (index == request_keys.size()) {
        const std::string hint = spelling_hint(member.key, request_keys);
        reader_.fail_at(member.offset,
                        "unknown key" + (hint.empty() ? "; expected " + alternatives(request_keys) : hint));
        // A line of a million wrong keys must not get a million messages.
        if (constexpr std::size_t max_told = 20; reader_.failures() >= max_told) reader_.give_up();
      } else if (!seen.insert(index).second) {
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
    const Flag flag = format_flag();
    const std::optional<std::string_view> format = choice("format", flag.choices);
    const spec::Value* const output = line_.root.find("output");
    if (output == nullptr) {
      if (line_.root.find("format") == nullptr)
        reader_.fail(line_.root, R"("output" is missing; or give "format", for bytes)");
      return jobs::OutputPattern::one_file_stream(format_named(format.value_or("png")));
    }
    try {
      if (!is_path(*output)) throw bad_input("expected a file's name, not {}", output->describe());
      jobs::OutputPattern pattern(output->string());
      if (format && format_named(*format) != pattern.format()) throw bad_input(R"(its ending is not that of "format")");
      return pattern;
    } catch (const Error& error) {
      reader_.fail(*output, error);
    }
    return jobs::OutputPattern::stream(image::Format::png);
  }

  void read_scene(DrawRequest& draw) {
    jobs::RenderRequest& request = draw.render;
    const spec::Value* const scene = required("scene");
    if (scene == nullptr) return;
    if (scene->is_object()) {
      request.inline_scene = std::make_shared<const spec::Document>(part("scene"));
    } else if (scene->is_string() && is_data_uri(scene->string())) {
      draw.upload = upload_in(*scene);
    } else if (is_path(*scene)) {
      request.inputs.emplace_back(scene->string());
    } else {
      reader_.fail_expecting(*scene, "a file's name, a data: URI, or a scene as an object");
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

ServeRequest parse_request(std::string_view line, const image::EncodeOptions& encoding) {
  ServeRequest request;
  try {
    if (line.size() > limits::request_bytes) {
      throw bad_input("the request is longer than the limit of {} bytes; give the scene or picture as a path",
                      limits::request_bytes);
    }
    const spec::Document document = spec::parse_json(as_bytes(line), "request");
    request.id = id_of(document);
    RequestReader(document).read(request, encoding);
  } catch (...) {
    request.error = jobs::current_error();
  }
  return request;
}

}  // namespace offstage::cli
