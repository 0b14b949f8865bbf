#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/error.hpp"
#include "base/random.hpp"
#include "base/strings/hint_budget.hpp"
#include "spec/document.hpp"

namespace offstage::spec {

/// Gathers what is wrong with a document while it is read into structs, so that all of it is told at once.
/// A value that fails leaves its member as it was.
class Reader {
 public:
  explicit Reader(const Document& document) : document_(document) {}
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;
  virtual ~Reader() = default;

  template <class... Args>
  void fail(const Value& value, fmt::format_string<Args...> format, Args&&... args) {
    fail_at(value.offset(), fmt::format(format, std::forward<Args>(args)...));
  }
  void fail_at(Offset offset, std::string message);
  /// Takes over an error met in what `value` names or holds. One that is the machine's fault is thrown again.
  void fail(const Value& value, const Error& error);
  /// `expected a number, not "wide"`
  void fail_expecting(const Value& value, std::string_view expected);
  void warn(const Value& value, std::string message) { warn_at(value.offset(), std::move(message)); }
  void warn_at(Offset offset, std::string message);

  /// For hints among names that the user gave.
  HintBudget& hints() { return hints_; }

  /// Rises with each failure: compare two counts to learn whether what was read between them is sound.
  std::size_t failures() const { return errors_.size(); }
  /// Throws what has failed so far, when reading on would be unsafe or say nothing useful.
  [[noreturn]] void give_up() const;
  /// Throws if anything failed, and otherwise gives the warnings.
  std::vector<Diagnostic> finish() const;

  /// Stands for the place that is being read, so that each random value in a scene is its own.
  Seed seed() const { return seed_; }

  /// Sets the reader's seed while it lives.
  class Scope {
   public:
    Scope(Reader& reader, Seed seed) : reader_(reader), outer_(std::exchange(reader.seed_, seed)) {}
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() { reader_.seed_ = outer_; }

   private:
    Reader& reader_;
    Seed outer_;
  };

 private:
  const Document& document_;
  std::vector<Remark> errors_;
  std::vector<Remark> warnings_;
  Seed seed_;
  HintBudget hints_;
};

/// Fails each key, anywhere in `value`, that its object already has.
void refuse_repeated_keys(Reader& reader, const Value& value);

}  // namespace offstage::spec
