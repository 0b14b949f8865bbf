#include "jobs/plan/output_pattern.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <climits>
#include <utility>

#include "base/error.hpp"
#include "base/strings/spelling.hpp"

namespace offstage::jobs {
namespace {

struct Ending {
  std::string_view text;
  image::Format format;
};

constexpr std::array endings{
    Ending{".png", image::Format::png},   Ending{".jpg", image::Format::jpeg},  Ending{".jpeg", image::Format::jpeg},
    Ending{".bmp", image::Format::bmp},   Ending{".tga", image::Format::tga},   Ending{".webp", image::Format::webp},
    Ending{".avif", image::Format::avif}, Ending{".apng", image::Format::apng}, Ending{".gif", image::Format::gif},
    Ending{".mp4", image::Format::mp4},   Ending{".webm", image::Format::webm}};

/// In the order of their kinds.
constexpr std::array<std::string_view, 6> built_in{"name", "dir", "frame", "row", "sprite", "ext"};

Error bad_pattern(std::string_view pattern, std::string_view cause) {
  return bad_input("output {}: {}", in_quotes(pattern), cause);
}

/// The 4 of `{frame:04}`.
int padded_digits(std::string_view pattern, std::string_view padding) {
  constexpr int max_digits = 20;
  int digits = 0;
  const char* const end = std::from_chars(padding.data(), padding.data() + padding.size(), digits).ptr;
  if (!padding.starts_with('0') || end != padding.data() + padding.size() || digits < 1 || digits > max_digits) {
    throw bad_pattern(pattern, fmt::format("{} is not a padding; write 0 and then 1 to {} digits, as in {{frame:04}}",
                                           in_quotes(padding), max_digits));
  }
  return digits;
}

bool leads_out(const std::string& path) {
  if (path.starts_with('/')) return true;
  return path.find("..") != std::string::npos && *std::filesystem::path(path).lexically_normal().begin() == "..";
}

void check_lengths(std::string_view pattern, std::string_view path) {
  if (path.size() >= PATH_MAX) {
    throw bad_pattern(pattern, fmt::format("a path of {} bytes is over the limit of {}", path.size(), PATH_MAX - 1));
  }
  for (std::size_t start = 0; start < path.size();) {
    const std::string_view name = path.substr(start, path.find('/', start) - start);
    if (name.size() > NAME_MAX) {
      throw bad_pattern(pattern, fmt::format("the name {} has {} bytes, over the limit of {}", in_quotes(name),
                                             name.size(), NAME_MAX));
    }
    start += name.size() + 1;
  }
}

}  // namespace

image::Format format_of(std::string_view pattern) {
  const std::string lowered = lower_case(pattern);
  std::vector<std::string_view> known;
  for (const Ending& ending : endings) {
    if (lowered.ends_with(ending.text)) return ending.format;
    known.push_back(ending.text);
  }
  throw bad_pattern(pattern, fmt::format("the ending picks the format, and must be {}", alternatives(known)));
}

std::span<const std::string_view> OutputPattern::built_in_names() { return built_in; }

OutputPattern::OutputPattern(std::string text) : text_(std::move(text)) {
  split();
  format_ = format_of(text_);

  std::string& start = pieces_.front().literal;
  const std::size_t slash = start.rfind('/');
  if (slash == std::string::npos) return;
  folder_ = start.substr(0, slash + 1);
  start.erase(0, slash + 1);
}

OutputPattern OutputPattern::stream(image::Format format) {
  OutputPattern pattern;
  pattern.text_ = "-";
  pattern.format_ = format;
  pattern.is_one_file_ = image::is_animated(format);
  pattern.split();
  return pattern;
}

OutputPattern OutputPattern::one_file_stream(image::Format format) {
  OutputPattern pattern = stream(format);
  pattern.is_one_file_ = true;
  return pattern;
}

void OutputPattern::split() {
  pieces_.emplace_back();
  for (std::string_view rest = text_; !rest.empty();) {
    const bool doubled = rest.starts_with("{{") || rest.starts_with("}}");
    if (doubled || (rest.front() != '{' && rest.front() != '}')) {
      pieces_.back().literal += rest.front();
      rest.remove_prefix(doubled ? 2 : 1);
      continue;
    }
    const std::size_t close = rest.find('}');
    if (close == 0 || close == std::string_view::npos) {
      throw bad_pattern(text_, "a brace has no partner; write {{ or }} for a brace in a name");
    }
    pieces_.push_back(placeholder(rest.substr(1, close - 1)));
    pieces_.emplace_back();
    rest.remove_prefix(close + 1);
  }
}

OutputPattern::Piece OutputPattern::placeholder(std::string_view inside) {
  const std::size_t colon = inside.find(':');
  const std::string_view key = inside.substr(0, colon);
  if (key.empty()) throw bad_pattern(text_, "a placeholder has no name");

  Piece piece{.kind = static_cast<Piece::Kind>(std::ranges::find(built_in, key) - built_in.begin()), .digits = 1};
  if (colon != std::string_view::npos) {
    if (piece.kind != Piece::Kind::frame && piece.kind != Piece::Kind::row && piece.kind != Piece::Kind::variable) {
      throw bad_pattern(text_, fmt::format("{{{}}} is not a number, so it takes no padding", key));
    }
    piece.digits = padded_digits(text_, inside.substr(colon + 1));
  }
  if (piece.kind == Piece::Kind::variable) {
    piece.variable = variables_.size();
    variables_.emplace_back(key);
  }
  return piece;
}

bool OutputPattern::has(Piece::Kind kind) const { return std::ranges::count(pieces_, kind, &Piece::kind) > 0; }

void OutputPattern::check_value(std::string_view name, std::string_view value, int digits, bool is_alone) const {
  if (value.empty() && is_alone) throw bad_pattern(text_, fmt::format("{{{}}} is empty, which leaves no name", name));
  if (std::ranges::any_of(value, [](unsigned char letter) { return letter < ' '; })) {
    throw bad_pattern(text_, fmt::format("{{{}}} is {}, and a name cannot hold a line break or a control character",
                                         name, in_quotes(value)));
  }
  if (digits > 1 && value.find_first_not_of("0123456789") != std::string::npos) {
    throw bad_pattern(text_,
                      fmt::format("{{{}}} is {}, and only a whole number takes padding", name, in_quotes(value)));
  }
}

std::string OutputPattern::filled(const OutputValues& values) const {
  std::string below = pieces_.front().literal;
  for (std::size_t index = 1; index < pieces_.size(); index += 2) {
    const Piece& piece = pieces_[index];
    std::string_view after = pieces_[index + 1].literal;
    const bool is_alone = (below.empty() || below.ends_with('/')) && after.starts_with('/');
    switch (piece.kind) {
      case Piece::Kind::name: below += values.name; break;
      case Piece::Kind::ext:
        check_value("ext", values.ending, 1, is_alone);
        below += values.ending;
        break;
      case Piece::Kind::dir:
        below += values.folder;
        if (values.folder.empty() && is_alone) after.remove_prefix(1);
        break;
      case Piece::Kind::frame: below += fmt::format("{:0{}}", values.frame, piece.digits); break;
      case Piece::Kind::row: below += fmt::format("{:0{}}", values.row, piece.digits); break;
      case Piece::Kind::sprite:
        check_value("sprite", values.sprite, 1, is_alone);
        below += values.sprite;
        break;
      case Piece::Kind::variable:
        check_value(variables_[piece.variable], values.variables[piece.variable], piece.digits, is_alone);
        if (const std::string& value = values.variables[piece.variable]; !value.empty()) {
          below += fmt::format("{:0>{}}", value, piece.digits);
        }
        break;
      case Piece::Kind::literal: break;
    }
    below += after;
  }
  return below;
}

bool OutputPattern::may_give(const std::filesystem::path& file) const {
  if (is_stream()) return false;
  std::error_code error;
  const std::string below = std::filesystem::relative(file, folder_.empty() ? "." : folder_, error).string();
  const std::string& start = pieces_.front().literal;
  return !error && !leads_out(below) && below.starts_with(start.substr(0, start.rfind('.'))) &&
         below.ends_with(text_.substr(text_.rfind('.')));
}

std::filesystem::path OutputPattern::path_for(const OutputValues& values) const {
  const std::string below = filled(values);
  std::string path = folder_ + below;
  if (leads_out(below)) {
    throw bad_pattern(text_, fmt::format("{} leads out of the folder {}", in_quotes(below),
                                         in_quotes(folder_.empty() ? "." : folder_)));
  }
  if (const std::size_t dot = below.rfind('.'); has_placeholders() && (dot == 0 || below[dot - 1] == '/')) {
    throw bad_pattern(text_, fmt::format("the name in {} is empty before its ending", in_quotes(path)));
  }
  check_lengths(text_, path);
  return path;
}

}  // namespace offstage::jobs
