#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "data/datum.hpp"
#include "data/sources.hpp"

namespace offstage::data {

/// The values of a scene's variables for one picture.
class Values {
 public:
  void add(std::string name, Datum value);

  bool empty() const { return all_.items.empty(); }
  std::size_t size() const { return all_.items.size(); }
  const Datum* find(std::string_view name) const;
  std::vector<std::string_view> names() const { return {all_.keys.begin(), all_.keys.end()}; }
  Digest digest() const;

 private:
  Datum all_{.kind = Datum::Kind::object};
  std::map<std::string, std::size_t, std::less<>> places_;
};

/// What the `--vars` files give each name, and the file that gives it.
using FileValues = std::map<std::string_view, std::pair<const spec::Value*, const spec::Document*>>;

/// The variables that a scene declares. It keeps nothing of the document, and threads share it.
class Variables {
 public:
  /// None, for an input that is not a scene.
  Variables() = default;
  /// A mistake in the `variables` key is bad input.
  explicit Variables(const spec::Document& scene);

  std::vector<std::string_view> names() const;
  /// Null if there is no such variable.
  const Datum* default_of(std::string_view name) const;

  /// Each converted to its default's type. Every value that cannot be, or is required and missing, is in one Error.
  Values values(const Sources& sources = {}, std::size_t combination = 0) const;

  /// A variable, a column or any other name in `sources` as text, for an output path. Nothing if there is no such name.
  /// A bad value, a list and an object are bad input.
  std::optional<std::string> text_of(std::string_view name, const Sources& sources, std::size_t combination) const;

 private:
  struct Variable {
    std::string name;
    Datum fallback;
    Place place;
  };

  static Datum value_of(const Variable& variable, const Sources& sources, std::span<const std::size_t> rows,
                        const FileValues& files);

  std::vector<Variable> variables_;
};

}  // namespace offstage::data
