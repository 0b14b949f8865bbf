#include "scene/template/placeholders.hpp"

#include <algorithm>

#include "base/spelling.hpp"

namespace offstage::scene {
namespace {

std::string_view first_name(std::string_view path) { return path.substr(0, path.find('.')); }
bool is_given_by_each(std::string_view name) { return name == "item" || name == "index"; }

}  // namespace

Piece take_piece(std::string_view& rest) {
  const auto take = [&](std::size_t size) {
    const std::string_view taken = rest.substr(0, size);
    rest.remove_prefix(taken.size());
    return taken;
  };
  if (rest.starts_with("{{{{")) return {.text = take(4).substr(2)};
  if (rest.starts_with("{{{")) return {.text = take(1)};
  if (!rest.starts_with("{{")) return {.text = take(rest.find("{{"))};
  const std::size_t end = rest.find("}}");
  if (end == std::string_view::npos) return {Piece::Kind::unclosed, take(end)};
  return {Piece::Kind::placeholder, trimmed(take(end + 2).substr(2, end - 2))};
}

std::string_view lone_placeholder(const spec::Value& value) {
  if (!holds_braces(value)) return {};
  std::string_view rest = value.string();
  const Piece piece = take_piece(rest);
  return piece.kind == Piece::Kind::placeholder && rest.empty() ? piece.text : std::string_view();
}

Bindings::Found Bindings::find(std::string_view path) {
  Found found{.key = first_name(path)};
  const bool names_turn = is_given_by_each(found.key);
  if (names_turn) outermost_turn_read = std::min(outermost_turn_read, turns.size());
  if (names_turn && !turns.empty()) {
    found.value = found.key == "item" ? turns.back().item : &turns.back().index;
  } else if (const data::Datum* whole = values_.find(path)) {
    return {whole};
  } else {
    found.value = values_.find(found.key);
  }
  while (found.value != nullptr && found.key.size() < path.size()) {
    path.remove_prefix(found.key.size() + 1);
    found = {found.value->find(first_name(path)), found.value, first_name(path)};
  }
  return found;
}

bool Bindings::may_know(std::string_view path) const {
  const std::string_view name = first_name(path);
  return is_given_by_each(name) || values_.find(name) != nullptr || values_.find(path) != nullptr;
}

std::string Bindings::explain(std::string_view path, const Found& found) {
  if (found.parent != nullptr) {
    const std::vector<std::string>& keys = found.parent->keys;
    const std::string hint = hints_.hint(found.key, keys.size(), [&] {
      return spelling_hint(found.key, std::vector<std::string_view>(keys.begin(), keys.end()));
    });
    return fmt::format("{}: there is no key {} in {}{}", in_quotes(path), in_quotes(found.key),
                       found.parent->describe(), hint);
  }
  if (is_given_by_each(found.key)) return fmt::format("{} is known only in a node with \"each\"", in_quotes(found.key));
  const std::string hint = hints_.hint(found.key, values_.size(), [&] {
    std::vector<std::string_view> names = values_.names();
    names.insert(names.end(), {"item", "index"});
    return spelling_hint(found.key, names);
  });
  return fmt::format("unknown variable {}{}", in_quotes(found.key),
                     hint.empty() ? "; declare it in \"variables\", or write {{{{ for a plain {{" : hint);
}

}  // namespace offstage::scene
