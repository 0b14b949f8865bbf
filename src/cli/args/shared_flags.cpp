#include "cli/args/shared_flags.hpp"

#include <algorithm>
#include <charconv>
#include <limits>

#include "base/io/standard_streams.hpp"
#include "base/limits.hpp"
#include "base/strings/spelling.hpp"
#include "cli/args/output_flags.hpp"
#include "geometry/color.hpp"

namespace offstage::cli {
namespace {

jobs::FrameRange frame_range(std::string_view value) {
  constexpr std::string_view form = "A:B or A:B:STEP in whole numbers, such as 0:60";
  const std::vector<std::int64_t> numbers = whole_numbers("--frames", value, ':', limits::frame + 1, form);
  if (numbers.size() < 2 || numbers.size() > 3) throw bad_value("--frames", value, fmt::format("expected {}", form));

  const jobs::FrameRange range{numbers[0], numbers[1], numbers.size() == 3 ? numbers[2] : 1};
  if (range.end <= range.first) {
    throw bad_value("--frames", value, "holds no frame: it runs from A up to but not including B");
  }
  if (range.step == 0) throw bad_value("--frames", value, "the step must be at least 1");
  return range;
}

gl::Device device_named(const Arguments& arguments) {
  using Kind = gl::Device::Kind;
  const std::optional<std::string> name = arguments.text("--device");
  if (!name) return {};
  if (name == "software") return {Kind::software};
  if (name == "gpu") return {Kind::gpu};

  constexpr std::string_view form = R"("software", "gpu" or a device's number)";
  const std::vector<std::int64_t> numbers =
      whole_numbers("--device", *name, ',', std::numeric_limits<int>::max(), form);
  if (numbers.size() != 1) throw bad_value("--device", *name, fmt::format("expected {}", form));
  return {Kind::numbered, static_cast<int>(numbers.front())};
}

/// The engine's four parts, in order. The message leaves the key out: it is a secret, and logs are kept.
std::optional<std::array<std::uint32_t, 4>> read_ccz_key(const Arguments& arguments) {
  constexpr std::size_t digits_in_part = 8;
  const std::optional<std::string> text = arguments.text("--ccz-key");
  if (!text) return std::nullopt;
  const std::string lowered = lower_case(*text);
  const std::string_view digits = std::string_view(lowered).substr(lowered.starts_with("0x") ? 2 : 0);
  std::array<std::uint32_t, 4> key{};
  const bool is_hexadecimal = digits.find_first_not_of("0123456789abcdef") == std::string_view::npos;
  if (!is_hexadecimal || digits.size() != key.size() * digits_in_part) {
    throw bad_input("--ccz-key: expected 32 hexadecimal digits, and {}",
                    is_hexadecimal ? fmt::format("there are {}", digits.size()) : "it has other characters");
  }
  for (const char* start = digits.data(); std::uint32_t& part : key) {
    start = std::from_chars(start, start + digits_in_part, part, 16).ptr;
  }
  return key;
}

ReadRoot read_root(const Arguments& arguments) {
  const std::vector<std::string> folders = arguments.all("--root");
  std::vector<std::filesystem::path> named(arguments.operands().begin(), arguments.operands().end());
  for (std::filesystem::path& file : variable_files(arguments)) named.push_back(std::move(file));
  if (const auto mask = arguments.text("--mask"); mask && !mask->empty()) named.emplace_back(*mask);
  // The slash tells that it is a folder, which it may not be yet.
  if (const auto goldens = arguments.text("--golden"); goldens && !goldens->empty()) named.emplace_back(*goldens + '/');
  return {std::vector<std::filesystem::path>(folders.begin(), folders.end()), named};
}

PixelSize size_of(const std::string& value, std::string_view form) {
  const std::vector<std::int64_t> sides = whole_numbers("--size", value, 'x', limits::side, form);
  if (sides.size() > 2) throw bad_value("--size", value, fmt::format("expected {}", form));
  if (sides.front() == 0 || sides.back() == 0) throw bad_value("--size", value, "a side must be at least 1");
  return {static_cast<int>(sides.front()), static_cast<int>(sides.back())};
}

}  // namespace

std::vector<Flag> flags_of(std::initializer_list<std::vector<Flag>> groups) {
  std::vector<Flag> flags;
  for (const std::vector<Flag>& group : groups) flags.insert(flags.end(), group.begin(), group.end());
  return flags;
}

std::vector<Flag> moment_flags() {
  return {{"--frame", "N", "One frame, counted from 0"}, {"--time", "SECONDS", "The frame nearest to a time"}};
}

Flag frames_flag() {
  return {"--frames", "A:B[:STEP]",
          "Frames from A up to but not including B. Default: all frames if OUT has {frame} or is animated, else frame "
          "0, or half the longest life of a particle plist"};
}

std::optional<jobs::FrameChoice> read_frames(const Arguments& arguments) {
  arguments.allow_one_of({"--frame", "--time", "--frames"});
  if (const auto frame = arguments.integer("--frame", 0, limits::frame)) return jobs::FrameRange::only(*frame);
  if (const auto seconds = arguments.number("--time")) return jobs::NearestFrame{*seconds};
  if (const auto range = arguments.text("--frames")) return frame_range(*range);
  return std::nullopt;
}

std::vector<Flag> subtree_flags() {
  return {{"--node", "ID", "Only this subtree, in its place, with no background. Repeats", Times::repeated},
          {"--exclude", "ID", "Everything but this subtree. Repeats", Times::repeated}};
}

Flag texture_flag() { return {"--texture", "NAME", "This render texture instead of the scene"}; }

std::vector<Flag> view_flags() {
  const Flag scale{"--scale", "K", "Draw at K times the size; shapes stay sharp"};
  return flags_of({{scale}, subtree_flags(), {texture_flag()}});
}

scene::View read_view(const Arguments& arguments) {
  const double scale = arguments.number("--scale").value_or(1);
  if (scale == 0) throw bad_value("--scale", arguments.all("--scale").front(), "must be more than 0");
  return {.scale = scale,
          .only = arguments.all("--node"),
          .excluded = arguments.all("--exclude"),
          .texture = arguments.text("--texture")};
}

std::optional<PixelSize> read_size(const Arguments& arguments) {
  if (!arguments.has("--size")) return std::nullopt;
  return size_of(lower_case(arguments.all("--size").front()), "N or WxH in whole pixels, such as 256 or 320x180");
}

std::vector<PixelSize> read_open_sizes(const Arguments& arguments) {
  constexpr std::string_view form = "N, WxH, Wx or xH in whole pixels, such as 256, 320x180 or 320x";
  std::vector<PixelSize> sizes;
  for (const std::string& given : arguments.all("--size")) {
    const std::string value = lower_case(given);
    const bool is_open = std::ranges::count(value, 'x') == 1 && value.size() > 1;
    PixelSize size;
    if (is_open && value.ends_with('x')) {
      size.width = size_of(value.substr(0, value.size() - 1), form).width;
    } else if (is_open && value.starts_with('x')) {
      size.height = size_of(value.substr(1), form).height;
    } else {
      size = size_of(value, form);
    }
    if (std::ranges::count(sizes, size) == 0) sizes.push_back(size);
  }
  return sizes;
}

std::vector<Flag> access_flags() {
  return {
      {"--root", "DIR",
       "Read files only in DIR, and not in the projects of the current folder and the inputs. / allows all. Repeats",
       Times::repeated},
      {"--ccz-key", "HEX", "The key to encrypted CCZ pictures: 32 hexadecimal digits"}};
}

Flag strict_flag() { return {"--strict", "", "Make every warning an error"}; }

Flag skip_flag() {
  return {"--skip", "GLOB",
          "Leave these files out of folders: a name, or a path below the folder, with * and **. Repeats",
          Times::repeated};
}

jobs::SkipList read_skipped(const Arguments& arguments) { return jobs::SkipList(arguments.all("--skip")); }

std::vector<Flag> reading_flags() {
  const std::vector<Flag> strictness{
      strict_flag(),
      {.name = "--missing-glyphs",
       .value = "ACTION",
       .help = "For a character that no font has: error (default), or warn and draw a box",
       .choices = {"error", "warn"}}};
  return flags_of({access_flags(), strictness});
}

std::vector<Flag> loading_flags() {
  const std::vector<Flag> variables{
      {"--set", "NAME=VALUE", "A variable's value. It beats --data and --vars. Repeats", Times::repeated},
      {"--vars", "FILE", "A JSON object of variables' values. Repeats", Times::repeated},
      {"--data", "FILE",
       "A picture for each row of CSV, TSV, JSON, JSON Lines, FILE#/POINTER or a folder of Markdown. Repeat it for "
       "each combination of rows",
       Times::repeated},
      {"--list", "NAME=FILE", "A whole table, named as for --data, as the value of a list variable. Repeats",
       Times::repeated},
      {"--encoding", "NAME", "The tables' encoding, as iconv names it, such as windows-1250. Default: UTF-8"}};
  return flags_of({variables, reading_flags()});
}

jobs::VariableSources read_variables(const Arguments& arguments) {
  jobs::VariableSources sources;
  for (const std::string& path : arguments.all("--vars")) sources.value_files.emplace_back(path);
  const auto table_at = [&](const std::string& argument) {
    jobs::TableSource table = jobs::TableSource::parse(argument);
    table.skipped = read_skipped(arguments);
    return table;
  };
  for (const std::string& path : arguments.all("--data")) sources.tables.push_back(table_at(path));
  for (const std::string& list : arguments.all("--list")) {
    const std::size_t equals = list.find('=');
    if (equals == 0 || equals == std::string::npos || equals + 1 == list.size())
      throw bad_value("--list", list, "expected NAME=FILE");
    sources.lists.emplace_back(list.substr(0, equals), table_at(list.substr(equals + 1)));
  }
  sources.table_encoding = arguments.text("--encoding").value_or("");
  for (const std::string& setting : arguments.all("--set")) sources.settings.push_back(data::Setting::parse(setting));
  if (std::ranges::count(arguments.operands(), "-") + std::ranges::count_if(sources.files(), is_standard_stream) > 1) {
    throw bad_input("- is given more than once, and standard input can be read only once");
  }
  return sources;
}

std::vector<std::filesystem::path> variable_files(const Arguments& arguments) {
  return read_variables(arguments).files();
}

assets::Options read_asset_options(const Arguments& arguments) {
  return {.allows_missing_glyphs = arguments.text("--missing-glyphs") == "warn",
          .ccz_key = read_ccz_key(arguments),
          .root = read_root(arguments)};
}

std::vector<Flag> encoding_flags() {
  return {{"--quality", "Q", "JPEG, WebP, AVIF and video quality, from 1 to 100. Default: 90"},
          {"--lossless", "", "Keep every pixel of a WebP or an AVIF exact"},
          chroma_flag(),
          {"--matte", "COLOR", "What lies under the picture. Default: white for a JPEG or an MP4, else nothing"},
          {.name = "--compression",
           .value = "EFFORT",
           .help = "PNG, AVIF and video effort: fast (default) or small",
           .choices = {"fast", "small"}}};
}

image::EncodeOptions read_encoding(const Arguments& arguments) {
  image::EncodeOptions options;
  if (const auto quality = arguments.integer("--quality", 1, 100)) options.quality = static_cast<int>(*quality);
  options.is_lossless = arguments.has("--lossless");
  options.chroma = read_chroma(arguments);
  if (arguments.text("--compression") == "small") options.compression = image::Compression::small;
  if (const auto matte = arguments.text("--matte")) {
    try {
      options.matte = parse_color(*matte);
    } catch (const Error& error) {
      throw bad_input("--matte: {}", error.what());
    }
  }
  return options;
}

Flag stats_flag() {
  return {"--stats", "", "Show the time of each stage, draw calls, peak memory and the costliest nodes"};
}

Flag jobs_flag() { return {"--jobs", "N", "Pictures drawn at once. Default: the cores allowed"}; }

std::optional<int> read_jobs(const Arguments& arguments) {
  const std::optional<std::int64_t> jobs = arguments.integer("--jobs", 1, limits::jobs);
  return jobs ? std::optional(static_cast<int>(*jobs)) : std::nullopt;
}

std::vector<Flag> gl_flags() {
  return {{.name = "--backend",
           .value = "NAME",
           .help = "The way to GL: auto (default: EGL, then OSMesa), egl or osmesa",
           .choices = {"auto", "egl", "osmesa"}},
          {"--device", "DEVICE", "software, gpu, or an EGL device's number. Default: software where there is one"}};
}

std::vector<Flag> renderer_flags() {
  const Flag renderer{.name = "--renderer",
                      .value = "NAME",
                      .help = "What draws: cpu or gl. Default: cpu, unless --backend or --device names a GL",
                      .choices = {"cpu", "gl"}};
  return flags_of({{renderer}, gl_flags()});
}

render::Choice read_renderer(const Arguments& arguments) {
  gl::Choice choice{.device = device_named(arguments)};
  if (arguments.text("--backend") == "egl") choice.backend = gl::Backend::egl;
  if (arguments.text("--backend") == "osmesa") choice.backend = gl::Backend::osmesa;
  const std::optional<std::string> renderer = arguments.text("--renderer");
  return {.uses_gl = renderer ? renderer == "gl" : choice.is_named(), .gl = choice};
}

}  // namespace offstage::cli
