#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "offstage/error.hpp"
#include "offstage/handle.hpp"

namespace offstage {

/// A scene with its variables' values and all its files, checked. It never changes, so threads share it.
class Scene {
 public:
  int width() const;
  int height() const;
  double fps() const;
  /// At least 1. Later frames can be drawn too.
  std::int64_t frame_count() const;
  /// What the program would print as warnings, such as text that overflows.
  const std::vector<Diagnostic>& warnings() const;

 private:
  friend api::Access;
  struct State;
  explicit Scene(const api::Handle<State>& state) : state_(state) {}
  api::Handle<State> state_;
};

/// Values for a scene's variables. A name in `set` that the scene does not declare is an error.
struct Variables {
  /// As `--set`: the text takes the type of the variable's default. These beat `json`.
  std::map<std::string, std::string> set{};
  /// As a file for `--vars` holds it: an object of names and values. Or empty.
  std::string json{};
};

struct LoadOptions {
  bool allow_missing_glyphs = false;                      ///< As `--missing-glyphs warn`.
  std::optional<std::array<std::uint32_t, 4>> ccz_key{};  ///< As `--ccz-key`, in four parts.
  /// As `--root`: no file outside this folder is read, and "/" allows all. Without it, a scene reads only in its own
  /// project and in that of the current folder: the git work tree that holds it, or else that folder.
  std::optional<std::filesystem::path> root{};
};

/// Loads scenes, and decodes only once the pictures and fonts that they share. A file that has changed on disk is
/// read again. Threads share it. One Error holds all of a scene's mistakes.
class Loader {
 public:
  Loader() : Loader(LoadOptions{}) {}
  explicit Loader(const LoadOptions& options);

  Scene load(const std::filesystem::path& file, const Variables& variables = {}) const;
  /// As if the file `name` held `json`: messages call it that, and its paths start from that file's folder.
  Scene load_text(std::string_view json, const Variables& variables = {},
                  const std::filesystem::path& name = "<text>") const;

 private:
  struct State;
  api::Handle<State> state_;
};

}  // namespace offstage
