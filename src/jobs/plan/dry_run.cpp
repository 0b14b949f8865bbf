#include "jobs/plan/dry_run.hpp"

#include <map>
#include <unordered_set>
#include <utility>

#include "draw/digest.hpp"
#include "render/dry_run.hpp"
#include "scene/evaluate/evaluate.hpp"

namespace offstage::jobs {
namespace {

/// Adds up the textures that a TextureStore would hold.
class TextureTally final : public scene::Memory {
 public:
  draw::TextureId recall(const scene::Series& series, const animation::Instant& when) override {
    const std::pair moment(series.key, when.seconds);
    if (const auto known = ids_.find(moment); known != ids_.end()) return known->second;
    // What looks at its own past is not followed there.
    if (!open_.insert(series.key).second) return {};
    const scene::TextureDrawing drawing = series.draw(when, std::nullopt);
    open_.erase(series.key);

    const draw::TextureId id{draw::digest_of(drawing.list)};
    if (contents_.insert(id.digest).second) {
      check(drawing.list, drawing.storage.format);
      bytes_ += drawing.list.size.area() * bytes_per_pixel(drawing.storage.format);
    }
    return ids_[moment] = id;
  }

  void check(const draw::DisplayList& list, draw::PixelFormat format) const { render::dry_run(list, format, bytes_); }

 private:
  std::map<std::pair<Digest, double>, draw::TextureId> ids_;
  std::unordered_set<Digest> open_;
  std::unordered_set<Digest> contents_;
  std::int64_t bytes_ = 0;
};

}  // namespace

void dry_run(const scene::Scene& scene, std::int64_t frame, const scene::View& view) {
  TextureTally textures;
  textures.check(scene::evaluate(scene, frame, view, textures), {});
}

}  // namespace offstage::jobs
