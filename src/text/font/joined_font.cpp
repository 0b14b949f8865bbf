#include "text/font/joined_font.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "base/limits.hpp"
#include "text/segments.hpp"

namespace offstage::text {
namespace {

/// A glyph's id is its subset's place, times this, and its id there.
constexpr std::uint32_t glyphs_in_a_subset = 0x10000;
static_assert(limits::font_files <= glyphs_in_a_subset);

std::size_t size_of_subset(const std::shared_ptr<const Subset>& subset) { return subset->glance().characters.size(); }

/// What a face needs in order to make up a character that it does not list.
char32_t basis_of(char32_t character) {
  if (is_fixed_space(character)) return ' ';
  if (character == U'\u2011') return U'\u2010';
  while (const char32_t base = decompose(character).first) character = base;
  return character;
}

class JoinedFace final : public Face {
 public:
  JoinedFace(Subsets subsets, Look look, const Traits& traits)
      : subsets_(std::move(subsets)), look_(std::move(look)), traits_(traits), faces_(subsets_.size()) {}

  const Traits& traits() const override { return traits_; }
  bool has(char32_t character) const override { return subset_with(character).has_value(); }

  std::vector<Glyph> shape(const Run& run) const override {
    const std::u32string_view characters = run.paragraph.substr(run.begin, run.end - run.begin);
    const std::vector<Boundary> boundaries = find_boundaries(characters, false);
    std::vector<Glyph> glyphs;
    for (std::size_t done = 0; done < characters.size();) {
      const auto [subset, length] = first_stretch(characters.substr(done), std::span(boundaries).subspan(done));
      Run part = run;
      part.begin = run.begin + done;
      part.end = part.begin + length;
      std::vector<Glyph> shaped = face_of(subset).shape(part);
      for (Glyph& glyph : shaped) {
        if (glyph.id != Glyph::missing) glyph.id += static_cast<std::uint32_t>(subset) * glyphs_in_a_subset;
      }
      if (run.right_to_left) std::ranges::reverse(shaped);
      glyphs.insert(glyphs.end(), shaped.begin(), shaped.end());
      done += length;
    }
    if (run.right_to_left) std::ranges::reverse(glyphs);
    return glyphs;
  }

  std::shared_ptr<const Artwork> artwork(std::uint32_t glyph) const override {
    return face_of(glyph / glyphs_in_a_subset).artwork(glyph % glyphs_in_a_subset);
  }

  /// Each subset keeps only the features of its own glyphs. Those in use are asked first, which spares decoding more.
  bool has_feature(std::uint32_t tag) const override {
    for (const bool in_use : {true, false}) {
      for (std::size_t i = 0; i < subsets_.size(); ++i) {
        if (is_in_use(i) == in_use && face_of(i).has_feature(tag)) return true;
      }
    }
    return false;
  }

  std::optional<std::pair<double, double>> axis_range(std::uint32_t tag) const override {
    return face_of(0).axis_range(tag);
  }

 private:
  struct Stretch {
    std::size_t subset = 0;
    std::size_t length = 0;
  };

  bool is_in_use(std::size_t subset) const {
    const std::lock_guard lock(mutex_);
    return faces_[subset] != nullptr;
  }

  const Face& face_of(std::size_t subset) const {
    const std::lock_guard lock(mutex_);
    if (!faces_[subset]) faces_[subset] = subsets_[subset]->face(look_);
    return *faces_[subset];
  }

  /// A glyph that was drawn for the character is better than one made from parts.
  std::optional<std::size_t> subset_with(char32_t character) const {
    const auto first_listing = [&](char32_t listed) -> std::optional<std::size_t> {
      for (std::size_t i = 0; i < subsets_.size(); ++i) {
        if (subsets_[i]->lists(listed) && face_of(i).has(character)) return i;
      }
      return std::nullopt;
    };
    const std::optional<std::size_t> found = first_listing(character);
    return found ? found : first_listing(basis_of(character));
  }

  /// Subsets overlap, and only letters from one of them are kerned and joined. So the one that goes furthest is taken.
  Stretch first_stretch(std::u32string_view characters, std::span<const Boundary> boundaries) const {
    // Packages hold a whole CJK font beside its slices, and it takes far longer to decode.
    constexpr std::size_t characters_in_a_slice = 4'096;
    Stretch best;
    for (std::size_t i = 0; i < subsets_.size() && best.length < characters.size(); ++i) {
      if (best.length > 0 && size_of_subset(subsets_[i]) > characters_in_a_slice) break;
      const auto is_listed = [&](char32_t each) { return subsets_[i]->lists(each) || is_invisible(each); };
      auto length = static_cast<std::size_t>(std::ranges::find_if_not(characters, is_listed) - characters.begin());
      while (length > 0 && length < characters.size() && boundaries[length] == Boundary::none) --length;
      if (length > best.length) best = {i, length};
    }
    return best.length > 0 ? best : Stretch{subset_with(characters.front()).value_or(0), 1};
  }

  Subsets subsets_;
  Look look_;
  Traits traits_;
  mutable std::mutex mutex_;
  mutable std::vector<std::shared_ptr<const Face>> faces_;  ///< Null until they are needed.
};

class JoinedFont final : public Font {
 public:
  explicit JoinedFont(Subsets subsets) : subsets_(std::move(subsets)) {
    std::ranges::stable_sort(subsets_, {}, size_of_subset);
    Hasher hasher;
    for (const auto& subset : subsets_) hasher.add(subset->digest());
    digest_ = hasher.digest();
  }

  const Traits& traits() const override { return subsets_.front()->traits(); }

  std::shared_ptr<const Face> face(const Look& look) const override {
    constexpr std::size_t max_faces = 16;
    Face::Traits traits = subsets_.front()->face(look)->traits();
    traits.digest = Hasher().add(digest_).add(traits.digest).digest();
    const std::lock_guard lock(mutex_);
    if (const auto found = faces_.find(traits.digest); found != faces_.end()) return found->second;
    if (faces_.size() == max_faces) faces_.clear();
    return faces_[traits.digest] = std::make_shared<const JoinedFace>(subsets_, look, traits);
  }

  std::shared_ptr<const Font> subset_of(std::uint32_t glyph) const override {
    return subsets_[glyph / glyphs_in_a_subset];
  }

 private:
  Subsets subsets_;  ///< The smallest first.
  Digest digest_;
  mutable std::mutex mutex_;
  mutable std::unordered_map<Digest, std::shared_ptr<const Face>> faces_;
};

}  // namespace

std::shared_ptr<const Font> join_subsets(Subsets subsets) {
  return std::make_shared<const JoinedFont>(std::move(subsets));
}

}  // namespace offstage::text
