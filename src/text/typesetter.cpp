#include "text/typesetter.hpp"

#include "text/font_file.hpp"

namespace offstage::text {
namespace {

/// The bindings stop compiling when a struct gains a member that is not hashed.
Digest key_of(const Text& text, const Frame& frame) {
  const auto& [spans, direction, line_height] = text;
  const auto& [width, height, widest, align, share_above, max_lines, least_scale, scale_step, y_is_up] = frame;
  Hasher key;
  key.add(direction).add(line_height.value_or(-1)).add(width.value_or(-1)).add(height.value_or(-1));
  key.add(width ? 0 : widest).add(align).add(share_above).add(max_lines).add(least_scale).add(scale_step).add(y_is_up);
  for (const auto& [characters, faces, size, letter_spacing, language] : spans) {
    key.add(characters).add(faces->digest).add(size).add(letter_spacing).add(language);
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

const std::vector<InstalledFont>& Typesetter::installed_fonts() {
  const std::lock_guard lock(mutex_);
  if (!installed_) installed_ = list_installed_fonts();
  return *installed_;
}

}  // namespace offstage::text
