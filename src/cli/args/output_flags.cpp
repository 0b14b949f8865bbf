#include "cli/args/output_flags.hpp"

#include <unistd.h>

#include "base/io/standard_streams.hpp"
#include "base/strings/spelling.hpp"

namespace offstage::cli {

image::Format format_named(std::string_view name) {
  return name == "rgba" ? image::Format::rgba : jobs::format_of(fmt::format(".{}", name));
}

Flag output_flag() {
  return {.name = "--output",
          .value = "OUT",
          .help =
              "The file to write. Its ending picks the format: .png, .jpg, .jpeg, .webp, .avif, .bmp, .tga, or "
              "animated .apng, .gif, .mp4 or .webm. It may hold {name}, {dir}, {sprite}, {frame}, {frame:04}, {row} "
              "and any variable or column. "
              "Folders are made. - is standard output, and needs --format",
          .times = Times::required,
          .short_name = "-o"};
}

Flag format_flag() {
  return {
      .name = "--format",
      .value = "FORMAT",
      .help = "What -o - writes: png, jpg, jpeg, webp, avif, bmp, tga, apng, gif, mp4, webm, or rgba for raw frames",
      .choices = {"png", "jpg", "jpeg", "webp", "avif", "bmp", "tga", "apng", "gif", "mp4", "webm", "rgba"}};
}

Flag chroma_flag() {
  return {
      .name = "--chroma",
      .value = "SAMPLING",
      .help = "A JPEG's or an AVIF's colour: 444 for each pixel, or 420 for each four. Default: 444 from --quality 90",
      .choices = {"444", "420"}};
}

std::optional<image::Chroma> read_chroma(const Arguments& arguments) {
  const std::optional<std::string> sampling = arguments.text("--chroma");
  if (!sampling) return std::nullopt;
  return sampling == "444" ? image::Chroma::full : image::Chroma::quarter;
}

std::optional<std::string> why_idle(std::string_view flag, image::Format format, bool asks_lossless) {
  using enum image::Format;
  const auto is_among = [&](std::initializer_list<image::Format> some) { return std::ranges::count(some, format) > 0; };
  const bool is_lossless = asks_lossless && is_among({webp, avif});
  const auto because = [](std::string_view cause) { return fmt::format("has no effect: the output is {}", cause); };
  if (flag == "--lossless" && !is_lossless) return because("not a WebP or an AVIF");
  if (is_lossless && (flag == "--quality" || (flag == "--chroma" && format == avif))) return because("lossless");
  if (flag == "--quality" && !is_among({jpeg, webp, avif, mp4, webm}))
    return because("not a JPEG, a WebP, an AVIF or a video");
  if (flag == "--chroma" && !is_among({jpeg, avif})) return because("not a JPEG or an AVIF");
  if (flag == "--compression" && !is_among({png, apng, avif, mp4, webm}))
    return because("not a PNG, an AVIF or a video");
  return std::nullopt;
}

jobs::OutputPattern read_output(const Arguments& arguments) {
  const std::string name = arguments.all("--output").front();
  const std::optional<std::string> format = arguments.text("--format");
  if (!is_standard_stream(name)) {
    if (format == "rgba") throw bad_value("--format", *format, "raw frames go only to standard output; give -o -");
    jobs::OutputPattern output(name);
    if (format && format_named(*format) != output.format()) {
      throw bad_value("--format", *format, fmt::format("the ending of {} picks another format", in_quotes(name)));
    }
    return output;
  }
  if (!format) throw bad_input("-o - needs --format, which can be {}", alternatives(format_flag().choices));
  if (arguments.has("--json")) throw bad_input("--json and -o - would both write to standard output; give only one");
  if (arguments.has("--incremental")) throw bad_input("--incremental skips files, and -o - writes none");
  if (isatty(STDOUT_FILENO) != 0) {
    throw bad_input("-o - would write a picture's bytes to the terminal; add | PROGRAM or > FILE");
  }
  return jobs::OutputPattern::stream(format_named(*format));
}

}  // namespace offstage::cli
