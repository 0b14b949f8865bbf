#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "assets/library.hpp"
#include "base/error.hpp"
#include "spec/document.hpp"

namespace offstage::assets {

class FrameCache;

struct MeshCorner {
  Vec2 position;  ///< In the untrimmed picture.
  Vec2 stored;    ///< In the sheet.
};

/// How a frame was turned to be stored.
enum class Turn : std::uint8_t { none, clockwise, half, anticlockwise };

/// One named picture of an atlas.
struct AtlasFrame {
  std::string name;
  PixelSize size;     ///< Untrimmed.
  PixelRect trimmed;  ///< Where the stored pixels go in the untrimmed picture, from its top-left.
  PixelRect stored;   ///< Where they lie in the sheet.
  Turn turn = Turn::none;
  std::vector<MeshCorner> mesh;  ///< Three for each triangle. If there are any, only the triangles are shown.
  std::size_t page = 0;
  double milliseconds = 0;                     ///< How long a tag shows it.
  std::optional<std::array<double, 4>> slice;  ///< As a sprite's.
};

struct AtlasPage {
  std::string picture_name;  ///< As the file gives it, or empty.
  bool is_premultiplied = false;
};

/// A named run of frames.
struct AtlasTag {
  std::string name;
  int first = 0;
  int last = 0;
  bool is_reversed = false;
  bool turns_back = false;
  /// Why it cannot be played, with its place. Tools write such tags, so it is an error only where it is used.
  std::string flaw;

  /// The frames of one round, which another can follow: a tag that turns back ends before its first frame.
  std::vector<int> round() const;
};

/// No two frames have one name, nor two tags.
struct AtlasListing {
  std::vector<AtlasPage> pages;
  std::vector<AtlasFrame> frames;
  std::vector<AtlasTag> tags;
};

/// What an atlas's file says.
class Atlas {
 public:
  explicit Atlas(AtlasListing listing);
  Atlas(const Atlas&) = delete;
  Atlas& operator=(const Atlas&) = delete;
  ~Atlas() = default;

  /// In the file's order. An alias is a frame of its own, after the one that it stands for.
  std::span<const AtlasFrame> frames() const { return listing_.frames; }
  /// Null if no frame has that name.
  const AtlasFrame* find(std::string_view name) const;
  /// The frames whose names fit a pattern in which `*` is any text, in an order that puts 2 before 10.
  std::vector<const AtlasFrame*> matching(std::string_view pattern) const;
  /// The end of a message about a name that no frame has.
  std::string hint_for(std::string_view name) const;
  std::span<const AtlasTag> tags() const { return listing_.tags; }
  /// These two are as for frames.
  const AtlasTag* find_tag(std::string_view name) const;
  std::string hint_for_tag(std::string_view name) const;
  std::span<const AtlasPage> pages() const { return listing_.pages; }
  /// The size of the smallest sheet that holds every frame of a page.
  PixelSize extent(std::size_t page) const { return extents_[page]; }

 private:
  AtlasListing listing_;
  std::unordered_map<std::string_view, const AtlasFrame*> by_name_;
  std::vector<PixelSize> extents_;
};

/// An atlas with its pictures, in which every frame lies.
struct LoadedAtlas {
  std::shared_ptr<const Atlas> atlas;
  std::vector<image::SharedPicture> sheets;  ///< By page.
  std::vector<File> files;                   ///< The atlas's own, then its pictures'.
  std::shared_ptr<FrameCache> cache;
  std::vector<Diagnostic> warnings{};  ///< Of its pictures.

  const image::Picture& sheet_of(const AtlasFrame& frame) const { return *sheets[frame.page]; }
};

/// Whether a parsed plist or JSON file means to be an atlas: it has `frames` at the top, or in its `textures`.
bool is_atlas(const spec::Document& document);

/// Its format is known by its bytes. `premultiplied` overrides what the files say of the pictures.
/// Once the library holds the files, the cost does not depend on the number of frames.
LoadedAtlas load_atlas(Library& library, const std::filesystem::path& path,
                       std::optional<bool> premultiplied = std::nullopt);

}  // namespace offstage::assets
