#include "image/svg/svg_tree.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <new>
#include <optional>
#include <unordered_map>

#include "base/strings/spelling.hpp"
#include "image/codec/reading.hpp"
#include "image/svg/svg_source.hpp"

namespace offstage::image {
namespace {

/// Removes it from `text`, with any separators before it.
std::optional<double> take_svg_number(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n,+"), text.size()));
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  text.remove_prefix(end - text.begin());
  return error == std::errc() ? std::optional(number) : std::nullopt;
}

/// Nothing for a share, or `auto`.
std::optional<double> length_in_pixels(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, double>, 10> units{{{"", 1},
                                                                       {"px", 1},
                                                                       {"pt", 96.0 / 72},
                                                                       {"pc", 16},
                                                                       {"in", 96},
                                                                       {"cm", 96 / 2.54},
                                                                       {"mm", 96 / 25.4},
                                                                       {"em", 16},
                                                                       {"rem", 16},
                                                                       {"ex", 8}}};
  const std::optional<double> number = take_svg_number(text);
  const auto* const unit = std::ranges::find(units, lower_case(trimmed(text)), &decltype(units)::value_type::first);
  return number && unit != units.end() ? std::optional(*number * unit->second) : std::nullopt;
}

std::optional<Vec2> view_box_size(std::string_view text) {
  std::array<std::optional<double>, 4> numbers;
  for (std::optional<double>& number : numbers) number = take_svg_number(text);
  return numbers[3] ? std::optional(Vec2{numbers[2].value_or(0), *numbers[3]}) : std::nullopt;
}

Error too_many_elements() {
  return bad_input("with all that it repeats, the SVG has more elements than the limit of {}", limits::svg_elements);
}

bool is_among_names(const pugi::xml_node& element, std::initializer_list<std::string_view> names) {
  return std::ranges::count(names, local_name(element.name())) > 0;
}

template <class Take>
void for_each_id_in_url(std::string_view css, const Take& take) {
  for (std::size_t at = css.find("url("); at != std::string_view::npos; at = css.find("url(", at + 1)) {
    const std::string_view rest = css.substr(std::min(css.find_first_not_of(" \"'", at + 4), css.size()));
    if (rest.starts_with('#')) take(rest.substr(1, rest.find_first_of(" \"')") - 1));
  }
}

/// librsvg has such a limit too, but meets it only after seconds.
class Weigher {
 public:
  Weigher(std::span<const pugi::xml_node> elements, Warnings& warnings) : warnings_(warnings) {
    for (const pugi::xml_node& element : elements) {
      if (const pugi::xml_attribute id = element.attribute("id")) targets_.try_emplace(id.value(), Target{element});
      if (local_name(element.name()) == "style") note_rules(element.text().get());
    }
  }

  std::int64_t weight_of(const pugi::xml_node& element, int depth) {
    if (depth > limits::nesting)
      throw bad_input("with `use`, the SVG nests deeper than the limit of {}", limits::nesting);
    std::int64_t weight = 1;
    const auto add = [&](std::int64_t more) {
      weight += more;
      if (weight > limits::svg_elements) throw too_many_elements();
    };
    for (const pugi::xml_attribute& attribute : element.attributes()) {
      const std::string_view value = attribute.value();
      if (local_name(attribute.name()) == "href" && value.starts_with('#') && !is_among_names(element, {"a"}))
        add(weight_of_target(value.substr(1), is_among_names(element, {"use", "feImage"}), depth));
      for_each_id_in_url(value, [&](std::string_view id) { add(weight_of_target(id, false, depth)); });
      // A long path, and a layer, each take as long as many plain elements.
      constexpr std::int64_t bytes_of_an_element = 256;
      constexpr std::int64_t weight_of_a_layer = 5;
      if (const std::string_view key = attribute.name(); key == "d" || key == "points")
        add(std::ssize(value) / bytes_of_an_element);
      if (std::string_view(attribute.name()) == "opacity") add(weight_of_a_layer);
    }
    for (std::string_view names = element.attribute("class").value(); !names.empty() && !class_targets_.empty();) {
      const std::string_view name = names.substr(0, names.find(' '));
      for (auto [each, end] = class_targets_.equal_range(name); each != end; ++each)
        add(weight_of_target(each->second, false, depth));
      names.remove_prefix(std::min(name.size() + 1, names.size()));
    }
    for (const pugi::xml_node& child : element.children()) {
      if (child.type() == pugi::node_element &&
          !is_among_names(child, {"defs", "symbol", "pattern", "mask", "marker", "clipPath", "filter"}))
        add(weight_of(child, depth + 1));
    }
    return weight;
  }

 private:
  struct Target {
    pugi::xml_node element;
    std::optional<std::int64_t> weight{};
    bool is_open = false;
  };

  /// Only the last class of each selector is looked at.
  void note_rules(std::string_view css) {
    for (std::size_t open = 0; (open = css.find('{')) != std::string_view::npos;) {
      const std::size_t close = std::min(css.find('}', open), css.size() - 1);
      const std::string_view name = css.substr(0, open).substr(css.substr(0, open).rfind('.') + 1);
      for_each_id_in_url(css.substr(open, close - open),
                         [&](std::string_view id) { class_targets_.emplace(trimmed(name), id); });
      css.remove_prefix(close + 1);
    }
  }

  std::int64_t weight_of_target(std::string_view id, bool is_copied, int depth) {
    const auto found = targets_.find(id);
    if (found == targets_.end()) {
      if (warnings_.empty())
        warnings_.push_back(fmt::format("it refers to the id {}, which none of its elements has", in_quotes(id)));
      return 0;
    }
    Target& target = found->second;
    if (target.is_open && is_copied) throw damaged("SVG", fmt::format("the element {} uses itself", in_quotes(id)));
    if (target.is_open || is_among_names(target.element, {"linearGradient", "radialGradient"})) return 0;
    if (!target.weight) {
      target.is_open = true;
      target.weight = weight_of(target.element, depth + 1);
      target.is_open = false;
    }
    return *target.weight;
  }

  Warnings& warnings_;
  std::unordered_map<std::string_view, Target> targets_;
  std::unordered_multimap<std::string_view, std::string_view> class_targets_;
};

void gather_elements(const pugi::xml_node& element, int depth, std::vector<pugi::xml_node>& elements) {
  if (depth > limits::nesting) throw bad_input("the SVG nests deeper than the limit of {}", limits::nesting);
  elements.push_back(element);
  for (const pugi::xml_node& child : element.children()) {
    if (child.type() == pugi::node_element) gather_elements(child, depth + 1, elements);
  }
}

}  // namespace

std::string_view local_name(std::string_view name) { return name.substr(name.find(':') + 1); }

void set_attribute(pugi::xml_node element, const char* name, const std::string& value) {
  pugi::xml_attribute attribute = element.attribute(name);
  (attribute.empty() ? element.append_attribute(name) : attribute) = value.c_str();
}

SvgTree::SvgTree(ByteView file) {
  const std::string source = svg_source(file);
  // Each element has at most two.
  if (std::ranges::count(source, '<') > 2 * limits::svg_elements) throw too_many_elements();
  const pugi::xml_parse_result result = document_.load_buffer(
      source.data(), source.size(), pugi::parse_default | pugi::parse_ws_pcdata | pugi::parse_pi, pugi::encoding_utf8);
  if (result.status == pugi::status_out_of_memory) throw std::bad_alloc();
  if (!result) {
    if (source.find("svg>", std::max<std::size_t>(result.offset, 8) - 8) == std::string::npos) throw cut_off("SVG");
    const auto line =
        1 + std::count(source.begin(), source.begin() + std::min(result.offset, std::ssize(source)), '\n');
    throw damaged("SVG", fmt::format("on line {}: {}", line, lower_case(result.description())));
  }
  if (local_name(root().name()) != "svg") throw damaged("SVG", "its first element is not `svg`");
  gather_elements(root(), 0, elements_);
}

Vec2 SvgTree::fix_size() const {
  const std::optional<double> width = length_in_pixels(root().attribute("width").value());
  const std::optional<double> height = length_in_pixels(root().attribute("height").value());
  const std::optional<Vec2> view = view_box_size(root().attribute("viewBox").value());
  if (!view && !(width && height))
    throw bad_input("the SVG has no size: give it a `viewBox`, or a `width` and a `height`");
  const Vec2 shape = view.value_or(Vec2{1, 1});
  const double scale = width ? *width / shape.x : height ? *height / shape.y : 1;
  const Vec2 size{width.value_or(shape.x * scale), height.value_or(shape.y * scale)};
  if (!(std::min({size.x, size.y, shape.x, shape.y}) > 1e-6))
    throw damaged("SVG", "its size or its `viewBox` is empty");
  // A `viewBox` alone may be in fine units, such as hundredths of a millimetre.
  constexpr double finest_view = 65'536;
  const bool is_only_a_shape = !width && !height && std::max(size.x, size.y) <= finest_view;
  if (!is_only_a_shape && !(std::ceil(size.x) * std::ceil(size.y) <= static_cast<double>(limits::picture_pixels))) {
    throw bad_input("the SVG is {:g} x {:g}, over the limit of {} pixels", size.x, size.y, limits::picture_pixels);
  }
  for (const char* const key : {"x", "y", "width", "height"}) root().remove_attribute(key);
  root().append_attribute("width") = size.x;
  root().append_attribute("height") = size.y;
  if (view) return size;
  root().remove_attribute("viewBox");
  root().append_attribute("viewBox") = fmt::format("0 0 {} {}", size.x, size.y).c_str();
  return size;
}

std::int64_t SvgTree::weight(Warnings& warnings) const {
  if (std::ssize(elements_) > limits::svg_elements) throw too_many_elements();
  return std::max(std::ssize(elements_), Weigher(elements_, warnings).weight_of(root(), 0));
}

}  // namespace offstage::image
