#include "text/typesetter.hpp"

#include <utility>

#include "text/font/font_file.hpp"

namespace offstage::text {
namespace {

/// The bindings stop compiling when a struct gains a member that is not hashed.
Digest key_of(const Text& text, const Frame& frame) {
  const auto& [spans, direction, line_height, keeps_words] = text;
  const auto& [width, height, widest, align, share_above, max_lines, min_scale, scale_step, y_is_up, is_balanced] =
      frame;
  Hasher key;
  key.add(direction).add(line_height.value_or(-1)).add(width.value_or(-1)).add(height.value_or(-1));
  key.add(width ? 0 : widest).add(align).add(share_above).add(max_lines).add(min_scale).add(scale_step).add(y_is_up);
  key.add(keeps_words).add(is_balanced);
  for (const auto& [characters, faces, size, letter_spacing, language, features, is_marked] : spans) {
    key.add(characters)
        .add(faces->digest)
        .add(size)
        .add(letter_spacing)
        .add(language)
        .add(is_marked)
        .add(features.size());
    for (const auto& [tag, value] : features) key.add(tag).add(value);
  }
  return key.digest();
}

}  // namespace

std::shared_ptr<const Block> Typesetter::set(const Text& text, const Frame& frame) {
  return blocks_.get(
      key_of(text, frame), [&] { return set_block(text, frame); }, [](const Block& block) { return block.bytes(); });
}

const Fonts& Typesetter::built_in_fonts() {
  const std::lock_guard lock(mutex_);
  if (!built_in_) built_in_ = read_built_in_fonts();
  return *built_in_;
}

std::shared_ptr<const InstalledFonts> Typesetter::installed_fonts() {
  const std::lock_guard lock(listing_);
  list_again_if_changed();
  if (!installed_) installed_ = std::make_shared<const InstalledFonts>();
  return installed_;
}

bool Typesetter::look_for_font_changes() {
  const std::lock_guard lock(listing_);
  list_again_if_changed();
  return std::exchange(has_listed_again_, false);
}

void Typesetter::list_again_if_changed() {
  if (!installed_ || installed_->is_current()) return;
  installed_ = std::make_shared<const InstalledFonts>();
  has_listed_again_ = true;
}

}  // namespace offstage::text
