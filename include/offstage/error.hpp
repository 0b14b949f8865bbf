#pragma once

#include <exception>
#include <string>
#include <vector>

namespace offstage {

/// Where a problem lies. Any part may be unknown: empty, or 0.
struct Place {
  std::string file;
  int line = 0;
  int column = 0;
  std::string pointer;  ///< A JSON pointer.

  friend bool operator==(const Place&, const Place&) = default;
};

struct Diagnostic {
  Place place;
  std::string message;

  /// `scene.json:7:21: /nodes/2/opacty: unknown key`
  std::string text() const;

  friend bool operator==(const Diagnostic&, const Diagnostic&) = default;
};

/// Who must act. The numbers are the program's exit statuses.
enum class Fault { input = 2, machine = 3 };

/// The one way in which offstage fails. It carries every problem that was found, not only the first.
class Error : public std::exception {
 public:
  Error(Fault fault, std::vector<Diagnostic> diagnostics);
  Error(Fault fault, std::string message);

  Fault fault() const { return fault_; }
  const std::vector<Diagnostic>& diagnostics() const { return diagnostics_; }
  /// A line for each diagnostic.
  const char* what() const noexcept override { return text_.c_str(); }

  /// The same error, with `place` given to each diagnostic that names no file.
  Error at(const Place& place) const;

 private:
  Fault fault_;
  std::vector<Diagnostic> diagnostics_;
  std::string text_;
};

}  // namespace offstage
