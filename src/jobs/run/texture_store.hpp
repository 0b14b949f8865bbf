#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <unordered_map>
#include <vector>

#include "render/renderer.hpp"
#include "scene/evaluate/memory.hpp"

namespace offstage::jobs {

/// The one thing that remembers between frames: the render textures and trail layers that one renderer keeps.
///
/// A picture that builds on the frame before is reached by stepping from the latest one that is held, or from its
/// start. Each held picture holds those that it showed, and the last frame holds what it showed. So whatever is held
/// can take its next step at once, rising frames cost in proportion to their number, and all else is let go.
class TextureStore final : public scene::Memory {
 public:
  /// The renderer outlives the store.
  explicit TextureStore(render::Renderer& renderer) : renderer_(renderer) {}

  /// Comes before each frame is evaluated. `subject` stands for the scene and the view. `dry_run` is called
  /// before the frame's textures take much memory, to refuse those that would pass the limit.
  void begin_frame(const Digest& subject, std::function<void()> dry_run = {});
  draw::TextureId recall(const scene::Series& series, const animation::Instant& when) override;
  /// Comes once it is drawn.
  void end_frame();

  struct Counts {
    std::int64_t evaluated = 0;  ///< Frames of textures.
    std::int64_t drawn = 0;      ///< Those of them whose pixels were not held already.
    std::int64_t bytes_held = 0;
  };
  const Counts& counts() const { return counts_; }

 private:
  class Pixels;
  struct Moment;
  using Held = std::shared_ptr<const Moment>;
  /// For each series, by time.
  using Shown = std::map<Digest, std::map<double, Held>>;

  /// One picture of a series.
  struct Moment {
    std::int64_t frame = 0;
    std::shared_ptr<const Pixels> pixels;
    mutable Shown shown;  ///< Emptied if a later picture of its series comes to hold it.
  };
  /// A display list that is being made.
  struct Draft {
    Digest series;
    Held before;  ///< An earlier picture of the same series.
    Shown shown;
    std::int64_t frame = 0;
  };

  Held find_or_draw(const scene::Series& series, const animation::Instant& when);
  Held replay(const scene::Series& series, const animation::Instant& when, std::int64_t first, Held held);
  Held latest_until(const Digest& series, double seconds);
  Held step(const scene::Series& series, const animation::Instant& when, const Held& before, bool continues);
  std::shared_ptr<const Pixels> pixels_of(const scene::TextureDrawing& drawing, const std::string& name);
  void keep_own_past(const animation::Instant& when);
  Shown close_draft();
  static void cut_behind(const Digest& series, const Moment& latest);

  render::Renderer& renderer_;
  Counts counts_;
  std::unordered_map<Digest, std::weak_ptr<const Pixels>> by_content_;
  std::unordered_map<Digest, std::map<double, std::weak_ptr<const Moment>>> by_time_;
  /// For each series that shows its own past, the most frames that it has looked back.
  std::unordered_map<Digest, std::int64_t> looks_back_;
  std::function<void()> dry_run_;  ///< Empty once it has been called.
  double pixels_painted_ = 0;      ///< For this frame.
  Digest last_subject_;
  Held last_frame_;
  std::vector<Draft> drafts_;  ///< The frame's own first, and the innermost last.
};

}  // namespace offstage::jobs
