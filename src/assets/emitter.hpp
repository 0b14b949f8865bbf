#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "assets/library.hpp"
#include "spec/document.hpp"

namespace offstage::assets {

/// A particle plist, as the engine reads it.
struct Emitter {
  /// By the plist's own keys, whether they were written as numbers, strings or booleans.
  std::map<std::string, double, std::less<>> numbers;
  /// What was written where no number could be read, by key.
  std::map<std::string, std::string, std::less<>> others;

  /// 0 for a key that is absent.
  double number(std::string_view key) const;
  /// Empty for a key that is absent.
  std::string_view text(std::string_view key) const;
  /// In seconds.
  double longest_life() const;
};

/// Whether a parsed plist describes particles.
bool is_emitter(const spec::Document& document);

Loaded<Emitter> load_emitter(Library& library, const std::filesystem::path& path);

/// The picture that the plist names, if that is beside it, else the one that it holds. Having neither is bad input.
Loaded<image::Picture> load_emitter_picture(Library& library, const Loaded<Emitter>& emitter);

/// Why it has neither. Nothing if it has a picture.
std::optional<std::string> lack_of_picture(const Library& library, const Loaded<Emitter>& emitter);

/// A picture to show in its place: white, and fading from the middle to the rim.
std::string soft_dot_uri();

}  // namespace offstage::assets
