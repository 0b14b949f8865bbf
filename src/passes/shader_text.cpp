#include "passes/shader_text.hpp"

#include <algorithm>
#include <functional>
#include <memory>
#include <set>
#include <string_view>
#include <utility>

#include "base/error.hpp"
#include "base/io/paths.hpp"
#include "base/limits.hpp"
#include "base/strings/unicode.hpp"

namespace offstage::passes {
namespace {

namespace fs = std::filesystem;

assets::Library::Decoded plain_text(ByteView bytes, const Digest& /*digest*/) {
  if (bytes.size() > limits::text_bytes)
    throw bad_input("a shader of {} bytes is over the limit of {}", bytes.size(), limits::text_bytes);
  std::string text;
  char last = 0;
  for (const char letter : decode_text(bytes)) {
    if (letter == '\0') throw bad_input("it holds a zero byte, so it is not GLSL text");
    if (letter != '\n' || last != '\r') text += letter == '\r' ? '\n' : letter;
    last = letter;
  }
  return {std::make_shared<const std::string>(std::move(text)), bytes.size()};
}

/// What stands in quotes after `#include`. Empty if the line holds anything else.
std::string_view included_name(glsl::Tokens directive) {
  if (directive.size() < 3 || directive[1].text != "\"" || directive.back().text != "\"") return {};
  const std::string_view name(directive[1].text.end(), directive.back().text.begin());
  return name.find_first_of("\"\n") == std::string_view::npos ? name : std::string_view();
}

class Includer {
 public:
  explicit Includer(assets::Library& library) : library_(library) {}

  ShaderText run(const fs::path& path, const glsl::Defines& defines) && {
    const std::string& text = read(path);
    if (text.find("include") == std::string::npos) {
      result_.text = text;
      return std::move(result_);
    }
    open_.push_back({path, settled(path)});
    try {
      glsl::visit_lines(text, defines, [&](const glsl::LogicalLine& line, const auto& enter) { take(line, enter); });
    } catch (const Error& error) {
      throw error.at({.file = open_.back().path.string()});
    }
    if (!mistakes_.empty()) throw Error(Fault::input, std::move(mistakes_));
    return std::move(result_);
  }

 private:
  using Enter = std::function<void(std::string_view)>;
  struct Open {
    fs::path path;
    fs::path identity;
  };

  const std::string& read(const fs::path& path) {
    assets::Loaded<std::string> loaded = library_.load<std::string>(path, "shader text", plain_text);
    result_.files.push_back(std::move(loaded.file));
    return *texts_.emplace_back(std::move(loaded.content));
  }

  void take(const glsl::LogicalLine& line, const Enter& enter) {
    const auto says = [&](std::size_t i, std::string_view word) {
      return i < line.directive.size() && line.directive[i].text == word;
    };
    if (says(0, "pragma") && says(1, "once")) only_once_.insert(open_.back().identity);
    const auto breaks = static_cast<int>(std::ranges::count(line.text, '\n'));
    if (!says(0, "include")) {
      result_.text += line.text;
      next_line_ += breaks;
      return;
    }
    const Place place{.file = open_.back().path.string(), .line = line.number};
    include(included_name(line.directive), place, enter);
    result_.stretches.push_back({next_line_, {.file = place.file, .line = place.line + breaks}});
  }

  void include(std::string_view name, const Place& place, const Enter& enter) {
    if (++count_ > limits::shader_includes)
      throw bad_input("the shader includes more files than the limit of {}", limits::shader_includes).at(place);
    if (name.empty())
      return mistakes_.push_back({place, R"(#include takes one file's name in quotes: #include "common.glsl")"});
    const fs::path path = open_.back().path.parent_path() / name;
    const std::string* text = nullptr;
    try {
      text = &read(path);
    } catch (const Error& error) {
      if (error.fault() == Fault::machine) throw;
      for (const Diagnostic& each : error.diagnostics()) mistakes_.push_back({place, each.text()});
      return;
    }
    Open file{path, settled(path)};
    if (only_once_.contains(file.identity)) return;
    refuse_cycle(file, place);
    if (bytes_ += text->size(); bytes_ + texts_.front()->size() > limits::text_bytes)
      throw bad_input("with its includes, the shader is over the limit of {} bytes", limits::text_bytes).at(place);

    result_.stretches.push_back({next_line_, {.file = path.string(), .line = 1}});
    open_.push_back(std::move(file));
    enter(*text);
    open_.pop_back();
    // The second ends a last line that has no break, or that a backslash carries on.
    result_.text += "\n\n";
    next_line_ += 2;
  }

  /// A file may come round once, for its guard to stop it.
  void refuse_cycle(const Open& file, const Place& place) const {
    if (std::ranges::count(open_, file.identity, &Open::identity) < 2) return;
    std::string cycle;
    const auto first = std::ranges::find(open_, file.identity, &Open::identity);
    for (auto member = first; member == first || member->identity != file.identity; ++member)
      cycle += member->path.string() + " includes ";
    throw bad_input("a cycle of includes: {}{}; give it `#pragma once`", cycle, first->path.string()).at(place);
  }

  assets::Library& library_;
  ShaderText result_;
  std::vector<std::shared_ptr<const std::string>> texts_;
  std::vector<Open> open_;
  std::set<fs::path> only_once_;
  std::vector<Diagnostic> mistakes_;
  std::size_t count_ = 0;
  std::size_t bytes_ = 0;
  int next_line_ = 1;
};

}  // namespace

ShaderText read_with_includes(assets::Library& library, const fs::path& path, const glsl::Defines& defines) {
  return Includer(library).run(path, defines);
}

}  // namespace offstage::passes
