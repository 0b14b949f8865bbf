#pragma once

#include <map>
#include <set>

#include "base/error.hpp"
#include "image/svg/svg.hpp"
#include "image/svg/svg_markup.hpp"
#include "image/svg/svg_tree.hpp"

namespace offstage::image {

/// Reads what an SVG refers to, and puts it inside.
class SvgInliner {
 public:
  SvgInliner(const Svg::FileReader& read, SvgText& text, Warnings& warnings)
      : read_(read), text_(text), warnings_(warnings) {}

  /// One Error holds all that it cannot find.
  SvgMarkup inlined(ByteView file);

 private:
  /// Another SVG, whose elements are copied in for `use` and the like.
  struct Guest {
    std::string prefix;  ///< Of its ids.
    std::set<std::string> ids;
    std::int64_t weight = 0;
  };
  /// A picture that is being made whole: the SVG itself, or one that it shows.
  struct Host {
    SvgMarkup markup;
    std::string guests_text{};
    std::map<Digest, Guest> guests{};
    std::map<Digest, std::pair<std::string, Vec2>> pictures{};  ///< Their holes and sizes.
  };
  /// The file that a reference is written in.
  struct Origin {
    Host* host;
    std::filesystem::path folder{};
    int depth = 0;
    std::string prefix{};
  };
  struct Fetched {
    std::shared_ptr<const Bytes> bytes;
    Origin origin;
  };

  SvgMarkup whole_picture(ByteView file, Origin origin);
  const Guest& take_in(const SvgTree& tree, ByteView file, const Origin& origin);
  void inline_element(pugi::xml_node element, const Origin& origin);
  void inline_picture(pugi::xml_node element, pugi::xml_attribute link, const Origin& origin);
  std::string inlined_css(std::string_view css, const Origin& origin);
  std::string inlined_link(std::string_view url, const Origin& origin);
  const std::pair<std::string, Vec2>& picture_of(const Fetched& file);
  void note_families(std::string_view value);
  void add_weight(std::int64_t weight);
  Fetched fetch(std::string_view url, const Origin& origin);

  const Svg::FileReader& read_;
  SvgText& text_;
  Warnings& warnings_;
  std::vector<Diagnostic> errors_;
  std::int64_t weight_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace offstage::image
