#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "assets/library.hpp"
#include "spec/document.hpp"

namespace offstage::assets {

class FrameCache;

struct MeshCorner {
  Vec2 position;  ///< In the untrimmed picture.
  Vec2 stored;    ///< In the sheet.
};

/// One named picture of an atlas.
struct AtlasFrame {
  std::string name;
  PixelSize size;                ///< Untrimmed.
  PixelRect trimmed;             ///< Where the stored pixels go in the untrimmed picture, from its top-left.
  PixelRect stored;              ///< Where they lie in the sheet.
  bool rotated = false;          ///< They are stored a quarter turn clockwise.
  std::vector<MeshCorner> mesh;  ///< Three for each triangle. If there are any, only the triangles are shown.
};

/// What an atlas's file says.
class Atlas {
 public:
  /// No two frames have one name.
  Atlas(std::vector<AtlasFrame> frames, std::string picture_name, bool premultiplied);
  Atlas(const Atlas&) = delete;
  Atlas& operator=(const Atlas&) = delete;
  ~Atlas() = default;

  /// In the file's order. An alias is a frame of its own, after the one that it stands for.
  std::span<const AtlasFrame> frames() const { return frames_; }
  /// Null if no frame has that name.
  const AtlasFrame* find(std::string_view name) const;
  /// The frames whose names fit a pattern in which `*` is any text, in an order that puts 2 before 10.
  std::vector<const AtlasFrame*> matching(std::string_view pattern) const;
  /// The end of a message about a name that no frame has.
  std::string hint_for(std::string_view name) const;
  /// As the file gives it, or empty.
  const std::string& picture_name() const { return picture_name_; }
  bool is_premultiplied() const { return premultiplied_; }
  /// The least size of a sheet that holds every frame.
  PixelSize extent() const { return extent_; }

 private:
  std::vector<AtlasFrame> frames_;
  std::unordered_map<std::string_view, const AtlasFrame*> by_name_;
  std::string picture_name_;
  bool premultiplied_;
  PixelSize extent_;
};

/// An atlas with its picture, in which every frame lies.
struct LoadedAtlas {
  std::shared_ptr<const Atlas> atlas;
  std::shared_ptr<const image::Picture> sheet;
  std::vector<File> files;  ///< The atlas's own, then its picture's.
  std::shared_ptr<FrameCache> cache;
  std::vector<Diagnostic> warnings{};  ///< Of its picture.
};

/// Whether a parsed plist or JSON file means to be an atlas: it has `frames` at the top.
bool is_atlas(const spec::Document& document);

/// A plist or TexturePacker JSON, known by its bytes. `premultiplied` overrides what the files say of the picture.
/// Once the library holds both files, the cost does not depend on the number of frames.
LoadedAtlas load_atlas(Library& library, const std::filesystem::path& path,
                       std::optional<bool> premultiplied = std::nullopt);

}  // namespace offstage::assets
