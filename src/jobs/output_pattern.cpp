#include "jobs/output_pattern.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "base/error.hpp"
#include "base/spelling.hpp"

namespace offstage::jobs {
namespace {

struct Ending {
  std::string_view text;
  image::Format format;
};

constexpr std::array endings{Ending{".png", image::Format::png},   Ending{".jpg", image::Format::jpeg},
                             Ending{".jpeg", image::Format::jpeg}, Ending{".bmp", image::Format::bmp},
                             Ending{".tga", image::Format::tga},   Ending{".webp", image::Format::webp},
                             Ending{".apng", image::Format::apng}, Ending{".gif", image::Format::gif}};

Error bad_pattern(std::string_view pattern, std::string_view cause) {
  return bad_input("output {}: {}", in_quotes(pattern), cause);
}

image::Format format_of(std::string_view pattern) {
  const std::string lowered = lower_case(pattern);
  std::vector<std::string_view> known;
  for (const Ending& ending : endings) {
    if (lowered.ends_with(ending.text)) return ending.format;
    known.push_back(ending.text);
  }
  throw bad_pattern(pattern, fmt::format("the ending picks the format, and must be {}", alternatives(known)));
}

/// The 4 of `{frame:04}`.
int padded_digits(std::string_view pattern, std::string_view padding) {
  constexpr int most_digits = 20;
  int digits = 0;
  const char* const end = std::from_chars(padding.data(), padding.data() + padding.size(), digits).ptr;
  if (!padding.starts_with('0') || end != padding.data() + padding.size() || digits < 1 || digits > most_digits) {
    throw bad_pattern(pattern, fmt::format("{} is not a padding; write 0 and then 1 to {} digits, as in {{frame:04}}",
                                           in_quotes(padding), most_digits));
  }
  return digits;
}

bool leads_out(const std::string& path) {
  if (path.starts_with('/')) return true;
  return path.find("..") != std::string::npos && *std::filesystem::path(path).lexically_normal().begin() == "..";
}

}  // namespace

OutputPattern::OutputPattern(std::string text) : text_(std::move(text)) {
  split();
  format_ = format_of(text_);

  std::string& start = pieces_.front().literal;
  const std::size_t slash = start.rfind('/');
  if (slash == std::string::npos) return;
  folder_ = start.substr(0, slash + 1);
  start.erase(0, slash + 1);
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

OutputPattern::Piece OutputPattern::placeholder(std::string_view inside) const {
  const std::size_t colon = inside.find(':');
  const bool padded = colon != std::string_view::npos;
  const std::string_view key = inside.substr(0, colon);
  if (key == "frame") {
    return {.kind = Piece::Kind::frame, .digits = padded ? padded_digits(text_, inside.substr(colon + 1)) : 1};
  }
  if (key == "name") {
    if (padded) throw bad_pattern(text_, "{name} is not a number, so it takes no padding");
    return {.kind = Piece::Kind::name};
  }
  constexpr std::array<std::string_view, 2> known{"name", "frame"};
  const std::string hint = spelling_hint(key, known);
  throw bad_pattern(text_, fmt::format("unknown placeholder {}{}", in_quotes(key),
                                       hint.empty() ? "; expected " + alternatives(known) : hint));
}

bool OutputPattern::has_frame() const {
  return std::any_of(pieces_.begin(), pieces_.end(),
                     [](const Piece& piece) { return piece.kind == Piece::Kind::frame; });
}

std::filesystem::path OutputPattern::path_for(const OutputValues& values) const {
  std::string below;
  for (const Piece& piece : pieces_) {
    switch (piece.kind) {
      case Piece::Kind::literal: below += piece.literal; break;
      case Piece::Kind::name: below += values.name; break;
      case Piece::Kind::frame: below += fmt::format("{:0{}}", values.frame, piece.digits); break;
    }
  }
  if (leads_out(below)) {
    throw bad_pattern(text_, fmt::format("{} leads out of the folder {}", in_quotes(folder_ + below),
                                         in_quotes(folder_.empty() ? "." : folder_)));
  }
  return folder_ + below;
}

}  // namespace offstage::jobs
