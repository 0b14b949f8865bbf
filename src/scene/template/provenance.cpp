#include "scene/template/provenance.hpp"

#include <algorithm>

#include "base/strings/spelling.hpp"
#include "data/table.hpp"

namespace offstage::scene {
namespace {

/// Text is in quotes. An object goes by the member that is likeliest to name it.
std::string label_of_item(const data::Datum& item) {
  using data::Datum;
  if (item.kind == Datum::Kind::string) return in_quotes(item.text);
  if (!item.has_parts()) return item.text;
  for (const std::string_view name : {"id", "slug", "key", "name", "title", "label"}) {
    const auto key = std::ranges::find(item.keys, name, data::folded_name);
    if (key == item.keys.end()) continue;
    const Datum& part = item.items[static_cast<std::size_t>(key - item.keys.begin())];
    if (!part.has_parts()) return in_quotes(part.text);
  }
  const auto text = std::ranges::find(item.items, Datum::Kind::string, &Datum::kind);
  if (text != item.items.end()) return in_quotes(text->text);
  return item.items.empty() ? item.describe() : label_of_item(item.items.front());
}

}  // namespace

std::vector<std::string> Provenance::variables_in(const spec::Value& written) const {
  NameSet names;
  if (is_on_) gather(written, names);
  return {names.begin(), names.end()};
}

void Provenance::gather(const spec::Value& written, NameSet& names) const {
  for (const Piece& piece : holds_braces(written) ? placeholders_.pieces_of(written) : std::span<const Piece>()) {
    if (piece.placeholder != nullptr && piece.placeholder->path) gather(*piece.placeholder->path, names);
    if (piece.placeholder != nullptr && piece.placeholder->expression) gather(*piece.placeholder->expression, names);
  }
  for (const spec::Value& item : written.items()) gather(item, names);
  for (const spec::Member& member : written.members()) {
    if (member.key != "children" && member.key != "nodes") gather(member.value, names);
  }
}

void Provenance::gather(const Expression& expression, NameSet& names) const {
  for (const Expression& operand : expression.operands) gather(operand, names);
  if (expression.kind != Expression::Kind::name) return;
  const bool is_of_turn = is_given_by_each(expression.word) && !lists_.empty();
  if (is_of_turn) names.insert(lists_.back().begin(), lists_.back().end());
  if (!params_.empty() && params_.back().contains(expression.word)) {
    const NameSet& behind = params_.back().at(expression.word);
    names.insert(behind.begin(), behind.end());
  } else if (!is_of_turn) {
    names.insert(expression.word);
  }
}

void Provenance::enter_each(const spec::Value& each) {
  if (!is_on_) return;
  NameSet names;
  gather(each, names);
  lists_.push_back(std::move(names));
}

void Provenance::leave_each() {
  if (is_on_) lists_.pop_back();
}

void Provenance::enter_definition(const spec::Value& use, const spec::Value& definition) {
  if (!is_on_) return;
  std::map<std::string_view, NameSet> given;
  if (const spec::Value* with = use.find("with")) {
    for (const spec::Member& argument : with->members()) gather(argument.value, given[argument.key]);
  }
  params_.push_back(std::move(given));
  const spec::Value* params = definition.find("params");
  if (params == nullptr) return;
  for (const spec::Member& param : params->members()) {
    NameSet names;
    gather(param.value, names);
    params_.back().try_emplace(param.key, std::move(names));
  }
}

void Provenance::leave_definition() {
  if (is_on_) params_.pop_back();
}

spec::Value Provenance::noted(spec::Value bound, const spec::Value& written, const data::Datum* item) const {
  if (!is_on_) return bound;
  spec::Value note = spec::Value::array({item != nullptr ? label_of_item(*item) : ""});
  for (std::string& name : variables_in(written)) note.push(std::move(name));
  bound.set(note_key, std::move(note));
  return bound;
}

void Provenance::read_note(const spec::Value& note, Origin& origin) {
  if (note.items().empty() || !std::ranges::all_of(note.items(), &spec::Value::is_string)) return;
  if (origin.item.empty()) origin.item = note.items().front().string();
  for (const spec::Value& name : note.items().subspan(1)) origin.variables.push_back(name.string());
}

}  // namespace offstage::scene
