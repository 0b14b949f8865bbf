#include "jobs/run/texture_store.hpp"

#include <algorithm>
#include <array>
#include <unordered_set>
#include <utility>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "draw/digest.hpp"
#include "render/budget.hpp"
#include "render/dry_run.hpp"

namespace offstage::jobs {
namespace {

/// Whether the list does nothing but copy `texture`.
bool only_copies(const draw::DisplayList& list, const draw::TextureId& texture) {
  const auto* sprite = list.items.size() == 1 ? std::get_if<draw::Sprite>(&list.items.front().what) : nullptr;
  return sprite != nullptr && sprite->source.texture == texture;
}

}  // namespace

/// Keeps a texture in the renderer while it lives.
class TextureStore::Pixels {
 public:
  Pixels(TextureStore& store, const draw::TextureId& id, const scene::TextureDrawing& drawing, std::int64_t bytes)
      : store_(store), id_(id), bytes_(bytes) {
    store_.renderer_.draw_texture(id_, drawing.list, drawing.storage);
    store_.counts_.bytes_held += bytes_;
    ++store_.counts_.drawn;
  }
  Pixels(const Pixels&) = delete;
  Pixels& operator=(const Pixels&) = delete;
  ~Pixels() {
    store_.renderer_.release(id_);
    store_.counts_.bytes_held -= bytes_;
    store_.by_content_.erase(id_.digest);
  }

  const draw::TextureId& id() const { return id_; }

 private:
  TextureStore& store_;
  draw::TextureId id_;
  std::int64_t bytes_;
};

void TextureStore::begin_frame(const Digest& subject, std::function<void()> dry_run) {
  dry_run_ = std::move(dry_run);
  pixels_painted_ = 0;
  // A frame that failed leaves its drafts behind.
  drafts_.clear();
  // Another subject's last frame stays held until this one is drawn, as the two may share textures.
  drafts_.push_back({subject, subject == last_subject_ ? last_frame_ : nullptr});
}

void TextureStore::end_frame() {
  last_subject_ = drafts_.back().series;
  last_frame_ = std::make_shared<const Moment>(Moment{.shown = close_draft()});
  for (auto& [series, moments] : by_time_)
    std::erase_if(moments, [](const auto& moment) { return moment.second.expired(); });
  std::erase_if(by_time_, [](const auto& series) { return series.second.empty(); });
  std::erase_if(looks_back_, [&](const auto& series) { return !by_time_.contains(series.first); });
}

draw::TextureId TextureStore::recall(const scene::Series& series, const animation::Instant& when) {
  const auto own = std::ranges::find(drafts_.rbegin(), drafts_.rend(), series.key, &Draft::series);
  const bool is_own_past = own != drafts_.rend();
  if (is_own_past) looks_back_[series.key] = std::max(looks_back_[series.key], own->frame - when.frame);
  Held moment = find_or_draw(series, when);
  // What looks at its own past must not hold all that this past looked at, or nothing would ever be let go.
  if (!moment->shown.empty() && is_own_past) {
    moment = std::make_shared<const Moment>(Moment{moment->frame, moment->pixels});
  }
  drafts_.back().shown[series.key][when.seconds] = moment;
  return moment->pixels->id();
}

TextureStore::Held TextureStore::find_or_draw(const scene::Series& series, const animation::Instant& when) {
  for (const Draft& asker : drafts_) {
    if (&asker != &drafts_.back() && asker.series != series.key) continue;
    for (const Shown* shown : {&asker.shown, asker.before ? &asker.before->shown : &asker.shown}) {
      const auto moments = shown->find(series.key);
      if (moments != shown->end() && moments->second.contains(when.seconds)) return moments->second.at(when.seconds);
    }
  }
  Held held = latest_until(series.key, when.seconds);
  if (held && by_time_[series.key].contains(when.seconds)) return held;
  if (!series.continues) return step(series, when, held, false);

  std::int64_t first = when.frame;
  while (series.continues(first) && (!held || held->frame != first - series.stride)) {
    first -= series.stride;
    if (when.frame - first > limits::frames_replayed) {
      throw bad_input("{} persists, so frame {} needs more earlier frames drawn than the limit of {}", series.name,
                      when.frame, limits::frames_replayed);
    }
  }
  return replay(series, when, first, std::move(held));
}

TextureStore::Held TextureStore::replay(const scene::Series& series, const animation::Instant& when, std::int64_t first,
                                        Held held) {
  // The frames that are left are taken to paint as much as the lightest of the last few. A short burst at the start
  // tells little of them.
  constexpr double telling_pixels = limits::pixels_replayed / 256.0;
  std::array<double, 4> latest{};
  std::size_t steps = 0;
  for (std::int64_t frame = first; frame <= when.frame; frame += series.stride) {
    const double before = pixels_painted_;
    held = step(series, when.at_frame(frame), held, series.continues(frame));
    latest[steps++ % latest.size()] = pixels_painted_ - before;
    const std::int64_t left = (when.frame - frame) / series.stride;
    if (const double all = pixels_painted_ + std::ranges::min(latest) * static_cast<double>(left);
        all > limits::pixels_replayed && pixels_painted_ > telling_pixels) {
      throw bad_input("{} persists, so the frames before frame {} paint about {:.0f} pixels, over the limit of {}",
                      series.name, when.frame, all, limits::pixels_replayed);
    }
  }
  return held;
}

TextureStore::Held TextureStore::latest_until(const Digest& series, double seconds) {
  auto& moments = by_time_[series];
  for (auto next = moments.upper_bound(seconds); next != moments.begin();) {
    if (Held held = std::prev(next)->second.lock()) return held;
    moments.erase(std::prev(next));
  }
  return nullptr;
}

TextureStore::Held TextureStore::step(const scene::Series& series, const animation::Instant& when, const Held& before,
                                      bool continues) {
  drafts_.push_back({.series = series.key, .before = before, .frame = when.frame});
  const scene::TextureDrawing drawing =
      series.draw(when, continues ? std::optional(before->pixels->id()) : std::nullopt);
  ++counts_.evaluated;
  pixels_painted_ += render::overhead_in_pixels(drawing.list.items);
  const bool unchanged = continues && only_copies(drawing.list, before->pixels->id());
  std::shared_ptr<const Pixels> pixels = unchanged ? before->pixels : pixels_of(drawing, series.name);
  keep_own_past(when);
  Held moment = std::make_shared<const Moment>(Moment{when.frame, std::move(pixels), close_draft()});
  cut_behind(series.key, *moment);

  auto& moments = by_time_[series.key];
  std::erase_if(moments, [](const auto& other) { return other.second.expired(); });
  moments[when.seconds] = moment;
  return moment;
}

std::shared_ptr<const TextureStore::Pixels> TextureStore::pixels_of(const scene::TextureDrawing& drawing,
                                                                    const std::string& name) {
  const auto [format, dither, is_buffer] = drawing.storage;
  const Digest content = Hasher().add(draw::digest_of(drawing.list)).add(format).add(dither).add(is_buffer).digest();
  if (const auto found = by_content_.find(content); found != by_content_.end()) return found->second.lock();

  const std::int64_t bytes = drawing.list.size.area() * bytes_per_pixel(drawing.storage.format);
  constexpr std::int64_t much_memory = std::int64_t{128} << 20U;
  if (dry_run_ && counts_.bytes_held + bytes > much_memory) std::exchange(dry_run_, {})();
  if (counts_.bytes_held + bytes > limits::texture_bytes) {
    throw bad_input("with {}, the textures held take {} bytes, over the limit of {}", name, counts_.bytes_held + bytes,
                    limits::texture_bytes);
  }
  pixels_painted_ += render::dry_run(drawing.list, drawing.storage.format);
  if (pixels_painted_ > limits::pixels_replayed) {
    throw bad_input("with {}, the textures paint {:.0f} pixels or more, over the limit of {}", name, pixels_painted_,
                    limits::pixels_replayed);
  }
  auto pixels = std::make_shared<const Pixels>(*this, draw::TextureId{content}, drawing, bytes);
  by_content_[content] = pixels;
  return pixels;
}

/// Holds every frame that the next steps can look back at. Else each step would replay the series to reach them, and
/// each step of that replay would too.
void TextureStore::keep_own_past(const animation::Instant& when) {
  Draft& draft = drafts_.back();
  const auto reach = looks_back_.find(draft.series);
  if (reach == looks_back_.end() || !draft.before) return;
  const Moment& before = *draft.before;
  std::map<double, Held>& past = draft.shown[draft.series];
  past.emplace(when.at_frame(before.frame).seconds,
               std::make_shared<const Moment>(Moment{before.frame, before.pixels}));
  if (const auto earlier = before.shown.find(draft.series); earlier != before.shown.end()) {
    past.insert(earlier->second.lower_bound(when.at_frame(when.frame - reach->second).seconds), earlier->second.end());
  }
}

/// Of textures that read each other, each frame holds the other's last, and so would hold all that came before.
void TextureStore::cut_behind(const Digest& series, const Moment& latest) {
  std::vector<const Moment*> open{&latest};
  std::unordered_set<const Moment*> seen;
  std::vector<Held> earlier;
  while (!open.empty()) {
    const Moment& holder = *open.back();
    open.pop_back();
    for (const auto& [key, moments] : holder.shown) {
      for (const auto& [seconds, moment] : moments) {
        if (moment->shown.empty() || !seen.insert(moment.get()).second) continue;
        key == series ? earlier.push_back(moment) : open.push_back(moment.get());
      }
    }
  }
  for (const Held& moment : earlier) moment->shown.clear();
}

TextureStore::Shown TextureStore::close_draft() {
  Draft draft = std::move(drafts_.back());
  drafts_.pop_back();
  if (!draft.before) return std::move(draft.shown);
  // What is hidden for a while will be wanted again, so the oldest picture that was shown stays as a place to step
  // from.
  for (const auto& [series, earlier] : draft.before->shown) {
    std::map<double, Held>& now = draft.shown[series];
    if (now.size() < earlier.size()) now.insert(*earlier.begin());
  }
  return std::move(draft.shown);
}

}  // namespace offstage::jobs
