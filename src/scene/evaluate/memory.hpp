#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "animation/track.hpp"
#include "draw/display_list.hpp"
#include "draw/texture.hpp"

namespace offstage::draw {
class Meter;
}

namespace offstage::scene {

struct TextureDrawing {
  draw::DisplayList list;
  draw::Storage storage;
};

/// The pictures that a render texture, or one layer of a persisting trail, holds as time goes by.
struct Series {
  Digest key;        ///< Equal keys mean the same pictures.
  std::string name;  ///< For messages.
  std::int64_t stride = 1;
  /// Whether that frame is drawn over the one `stride` before it. Without this function, none is.
  std::function<bool(std::int64_t frame)> continues;
  /// `previous` is there if the frame continues. It may recall other pictures.
  std::function<TextureDrawing(const animation::Instant& when, std::optional<draw::TextureId> previous)> draw;
};

/// Turns a moment of a series into a texture, by drawing it or by remembering it. The texture lasts until the display
/// list that is being made has been drawn.
class Memory {
 public:
  Memory() = default;
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;
  virtual ~Memory() = default;

  /// For a series that continues, `when` is a whole frame.
  virtual draw::TextureId recall(const Series& series, const animation::Instant& when) = 0;

  draw::Meter* meter = nullptr;  ///< Takes the time of each node that is evaluated, unless it is null.
};

}  // namespace offstage::scene
