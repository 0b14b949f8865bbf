#pragma once

#include <string>

namespace offstage {

/// A library opened on first use, so that a command pays only for what it needs. It is never closed: drivers and
/// GLib leave threads and exit handlers behind.
class SharedLibrary {
 public:
  /// Failing is the machine's fault, and the message names the Debian `package` that holds `soname`.
  SharedLibrary(std::string soname, const std::string& package);

  template <class Function>
  Function* function(const char* name) const {
    return reinterpret_cast<Function*>(symbol(name));
  }

 private:
  void* symbol(const char* name) const;

  std::string soname_;
  void* handle_;
};

}  // namespace offstage

/// Declares a member that points to the C function `name`, in a struct whose first member is `SharedLibrary library`.
// NOLINTBEGIN(bugprone-macro-parentheses,cppcoreguidelines-macro-usage)
#define OFFSTAGE_IMPORT(name) decltype(&::name) name = library.function<decltype(::name)>(#name)
// NOLINTEND(bugprone-macro-parentheses,cppcoreguidelines-macro-usage)
