#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "offstage/error.hpp"
#include "offstage/handle.hpp"

namespace offstage {

struct SaveOptions {
  int quality = 90;       ///< Of a JPEG, a WebP, an AVIF or a video, from 1 to 100.
  std::string matte{};    ///< A CSS colour that lies under the picture. Empty is white for a JPEG, else nothing.
  bool small = false;     ///< As `--compression small`.
  int chroma = 0;         ///< Of a JPEG or an AVIF: 444 or 420. With 0 it is 444 from a quality of 90.
  bool lossless = false;  ///< For a WebP or an AVIF.
};

/// Pixels in memory. They never change, so threads share them.
class Picture {
 public:
  /// Any format that a sprite takes, known by its bytes. It is turned upright and converted to sRGB.
  static Picture load(const std::filesystem::path& file);
  static Picture decode(std::span<const std::uint8_t> file);
  /// A copy of `pixels`, which are laid out as pixels() gives them.
  static Picture from_pixels(int width, int height, std::span<const std::uint8_t> pixels);

  /// What was wrong with the file that it was read from, such as an unusable colour profile.
  const std::vector<Diagnostic>& warnings() const;

  int width() const;
  int height() const;
  /// Red, green, blue and straight alpha, in rows from the top with no padding. Valid while any copy of this lives.
  std::span<const std::uint8_t> pixels() const;
  /// One of them, counted from the top-left.
  std::array<std::uint8_t, 4> pixel(int x, int y) const;

  /// The ending picks the format. Folders are made, and the file appears whole or not at all.
  /// Colours are multiplied by alpha on the way, which can round those of a translucent picture that was not drawn.
  void save(const std::filesystem::path& file, const SaveOptions& options = {}) const;
  /// The bytes that save() would write. `format` is an ending without its dot, such as "png" or "jpg".
  std::vector<std::uint8_t> encode(std::string_view format, const SaveOptions& options = {}) const;

 private:
  friend api::Access;
  struct State;
  explicit Picture(const api::Handle<State>& state) : state_(state) {}
  api::Handle<State> state_;
};

}  // namespace offstage
